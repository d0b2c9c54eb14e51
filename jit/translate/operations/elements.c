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
  Ref size = constant_word(b, count);
  Ref cell = emit_call(b, constant_address(b, array_new), &size, 1, type_of_kinds(KIND_INT));
  Ref array = append(b, (Instruction){.op = OP_ADD, .a = cell, .b = constant_word(b, TAG_CELL)},
                     type_of_kinds(KIND_ARRAY));
  for (int i = 0; i < count; i++)
    initialize(b, OP_STORE, element_address(b, array, constant_value(b, from_int(i))),
               operand(b, i));
  return array;
}

Ref array_size(Builder *b, Ref array) {
  const Virtual *virtual = virtual_in(b, &b->state, array);
  if (virtual) return constant_value(b, from_int(virtual->count));
  return load(b, OP_LOAD, FIELD(ALIAS_ARRAY_HEADER, array, Array, size),
              int_type(0, (int64_t)from_int(MAX_ARRAY_SIZE)));
}

Address element_address(Builder *b, Ref array, Ref index) {
  Address elements = FIELD(ALIAS_ARRAY_HEADER, materialize(b, array), Array, elements);
  return (Address){ALIAS_ELEMENT, load(b, OP_LOAD, elements, type_of_kinds(KIND_INT)), index, 0};
}

static void require_in_bounds(Builder *b, Ref array, Ref index) {
  require_kind(b, index, KIND_INT);
  if (is_reachable(b)) require(b, emit(b, OP_BELOW, index, array_size(b, array)));
}

static Ref access_memory(Builder *b, Address address) {
  if (!is_write(b->node)) return load(b, OP_LOAD, address, type_of_kinds(KIND_VALUE));
  store(b, OP_STORE, address, written_value(b));
  return written_value(b);
}

static Ref access_virtual(Builder *b, const Virtual *virtual, int64_t index) {
  if (!is_write(b->node)) return virtual->fields[index];
  return change_virtual(b, virtual)->fields[index] = written_value(b);
}

Ref access_array(Builder *b) {
  Ref array = operand(b, 0), index = operand(b, 1);
  require_kind(b, array, KIND_ARRAY);
  require_in_bounds(b, array, index);
  if (!is_reachable(b)) return NONE;
  const Virtual *virtual = virtual_in(b, &b->state, array);
  if (virtual && is_constant(b, index))
    return access_virtual(b, virtual, instruction_at(b, index)->number / 2);
  return access_memory(b, element_address(b, array, index));
}

Ref access_by_key(Builder *b, Kind key) {
  require_kind(b, operand(b, 0), KIND_OBJECT);
  require_kind(b, operand(b, 1), key);
  if (!is_reachable(b)) return NONE;
  if (!is_write(b->node)) return call_runtime(b, read_index, type_of_kinds(KIND_VALUE), 0);
  return call_runtime(b, write_index, type_of_kinds(KIND_VALUE), ALL_MUTABLE);
}

Ref access_dense_element(Builder *b, Ref elements) {
  require_in_bounds(b, elements, operand(b, 1));
  if (!is_reachable(b)) return NONE;
  Address address = element_address(b, elements, operand(b, 1));
  Ref element = load(b, OP_LOAD, address, type_of_kinds(KIND_ANY));
  require(b, negation(b, identical(b, element, constant_value(b, VALUE_UNSET))));
  return is_reachable(b) ? access_memory(b, address) : NONE;
}
