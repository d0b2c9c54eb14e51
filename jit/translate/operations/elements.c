// Elements: of arrays, which take a bounds check, and of objects used as tables.
#include "interp/values/array.h"
#include "jit/translate/translate.h"

enum { MAX_VIRTUAL_ELEMENTS = 9 };

static bool is_write(const Node *node) {
  return node->kind == NODE_WRITE_INDEX;
}

static Ref written_value(const Builder *b) {
  return operand(b, 2);
}

Ref translate_array_literal(Builder *b) {
  int count = (int)b->node->child_count;
  if (count <= MAX_VIRTUAL_ELEMENTS) {
    Virtual *array = new_virtual(b, SHAPE_ARRAY);
    for (; array->count < count; array->count++)
      array->fields[array->count] = operand(b, array->count);
    return array->ref;
  }
  Ref size = constant_raw(b, count);
  Ref cell = emit_call(b, constant_address(b, array_new), &size, 1, type_of_kinds(KIND_ADDRESS));
  Ref array = append(b, (Instruction){.op = OP_ADD, .a = cell, .b = constant_raw(b, TAG_CELL)},
                     type_of_kinds(KIND_ARRAY));
  for (int i = 0; i < count; i++) {
    initialize(b, OP_STORE, element_address(b, array, constant_int(b, i)), operand(b, i));
    if (count > MAX_INLINE_ELEMENTS) write_barrier(b, array, constant_int(b, i), operand(b, i));
  }
  return array;
}

Address size_address(Ref array, Case form) {
  return form == SAW_FLOAT_ARRAY ? FIELD(ALIAS_ARRAY_HEADER, array, Array, float_size)
                                 : FIELD(ALIAS_ARRAY_HEADER, array, Array, size);
}

Ref array_size(Builder *b, Ref array, Case form) {
  const Virtual *virtual = virtual_in(b, &b->state, array);
  if (virtual) return constant_int(b, form == SAW_ARRAY ? virtual->count : 0);
  return load(b, OP_LOAD, size_address(array, form), int_type(0, MAX_ARRAY_SIZE));
}

Ref load_element(Builder *b, Address address, Case form) {
  return form == SAW_FLOAT_ARRAY ? load(b, OP_LOAD_FLOAT, address, type_of_kinds(KIND_FLOAT))
                                 : load(b, OP_LOAD, address, type_of_kinds(KIND_VALUE));
}

Address element_address(Builder *b, Ref array, Ref index) {
  Address elements = FIELD(ALIAS_ARRAY_HEADER, materialize(b, array), Array, elements);
  return (Address){ALIAS_ELEMENT, load(b, OP_LOAD, elements, type_of_kinds(KIND_ADDRESS)), index,
                   0};
}

static void require_in_bounds(Builder *b, Ref array, Ref index, Case form) {
  require_kind(b, index, KIND_INT);
  if (is_reachable(b)) require(b, emit(b, OP_BELOW, index, array_size(b, array, form)));
}

void store_element(Builder *b, Ref array, Ref index, Ref value) {
  store(b, OP_STORE, element_address(b, array, index), value);
  write_barrier(b, array, index, value);
}

static Ref access_memory(Builder *b, Ref array, Ref index) {
  if (!is_write(b->node)) return load_element(b, element_address(b, array, index), SAW_ARRAY);
  store_element(b, array, index, written_value(b));
  return written_value(b);
}

static Ref access_virtual(Builder *b, const Virtual *virtual, int64_t index) {
  if (!is_write(b->node)) return virtual->fields[index];
  return change_virtual(b, virtual)->fields[index] = written_value(b);
}

static Ref access_float(Builder *b, Ref array, Ref index) {
  if (!is_write(b->node)) return load_element(b, element_address(b, array, index), SAW_FLOAT_ARRAY);
  Ref number = require_float(b, written_value(b), true);
  if (is_reachable(b)) store(b, OP_STORE_FLOAT, element_address(b, array, index), number);
  return number;
}

Ref access_array(Builder *b, Case form) {
  Ref array = operand(b, 0), index = operand(b, 1);
  require_kind(b, array, KIND_ARRAY);
  require_in_bounds(b, array, index, form);
  if (!is_reachable(b)) return NONE;
  if (form == SAW_FLOAT_ARRAY) return access_float(b, array, index);
  const Virtual *virtual = virtual_in(b, &b->state, array);
  // The bounds check on two constants has been folded, so the index has passed it.
  if (virtual && is_constant(b, index))
    return access_virtual(b, virtual, as_int((Value)instruction_at(b, index)->number));
  return access_memory(b, array, index);
}

Ref access_by_key(Builder *b, Kind key) {
  require_kind(b, operand(b, 0), KIND_OBJECT);
  require_kind(b, operand(b, 1), key);
  if (!is_reachable(b)) return NONE;
  if (!is_write(b->node)) return call_runtime(b, read_index, type_of_kinds(KIND_VALUE), 0);
  return call_runtime(b, write_index, type_of_kinds(KIND_VALUE), ALL_MUTABLE);
}

Ref access_dense_element(Builder *b, Ref elements) {
  require_in_bounds(b, elements, operand(b, 1), SAW_ARRAY);
  if (!is_reachable(b)) return NONE;
  Address address = element_address(b, elements, operand(b, 1));
  Ref element = load(b, OP_LOAD, address, type_of_kinds(KIND_ANY));
  require(b, negation(b, identical(b, element, constant_value(b, VALUE_UNSET))));
  return is_reachable(b) ? access_memory(b, elements, operand(b, 1)) : NONE;
}
