// Elements: of arrays, which take a bounds check, and of objects used as tables.
#include "interp/objects/storage.h"
#include "jit/operations/arrays.h"
#include "jit/translate/loops.h"

static bool is_write(const Node *node) {
  return node->kind == NODE_WRITE_INDEX;
}

// NONE for a read.
static Ref written_value(const Builder *b) {
  return is_write(b->node) ? operand(b, 2) : NONE;
}

Ref tag_array(Builder *b, Ref cell) {
  return append(b, (Instruction){.op = OP_ADD, .a = cell, .b = constant_raw(b, TAG_CELL)},
                type_of_kinds(KIND_ARRAY));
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
  Ref array = tag_array(b, cell);
  bool is_mixed = false;
  for (int i = 0; i < count; i++)
    is_mixed |= !is_only(b, operand(b, i), KIND_INT);
  initialize_is_mixed(b, array, constant_raw(b, is_mixed));
  for (int i = 0; i < count; i++) {
    initialize(b, OP_STORE, element_address(b, array, constant_int(b, i)), operand(b, i));
    if (count > MAX_INLINE_ELEMENTS) write_barrier(b, array, constant_int(b, i), operand(b, i));
  }
  return array;
}

Case virtual_form(const Virtual *array) {
  return array->unboxed ? SAW_FLOAT_ARRAY : SAW_ARRAY;
}

static Address size_address(Ref array, Case form) {
  return form == SAW_FLOAT_ARRAY ? FIELD(ALIAS_ARRAY_HEADER, array, Array, float_size)
                                 : FIELD(ALIAS_ARRAY_HEADER, array, Array, size);
}

Ref array_size(Builder *b, Ref array, Case form) {
  const Virtual *virtual = virtual_of(b, array);
  if (virtual) return constant_int(b, form == virtual_form(virtual) ? virtual->count : 0);
  return load(b, form == SAW_FLOAT_ARRAY ? OP_LOAD_32 : OP_LOAD, size_address(array, form),
              int_type(0, MAX_ARRAY_SIZE));
}

void resize_array(Builder *b, Ref array, Ref size, Case form) {
  store(b, form == SAW_FLOAT_ARRAY ? OP_STORE_32 : OP_STORE, size_address(array, form), size);
}

Ref array_capacity(Builder *b, Ref array) {
  Ref upper_half = load(b, OP_LOAD_32, FIELD(ALIAS_ARRAY_HEADER, array, Object, capacity),
                        raw_type(0, UINT32_MAX));
  return tag_int(b, emit_with(b, OP_AND, upper_half, INT32_MAX));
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

static void require_in_bounds(Builder *b, Ref array, Ref index, Case form, Label *otherwise) {
  require_kind(b, index, KIND_INT, otherwise);
  Ref size = array_size(b, array, form);
  if (is_known_in_bounds(b, index, size))
    narrow_range(b, index, 0, (int64_t)from_int(MAX_ARRAY_SIZE));
  else
    require(b, emit(b, OP_BELOW, index, size), otherwise);
}

Ref load_is_mixed(Builder *b, Ref array) {
  return load(b, OP_LOAD_32, FIELD(ALIAS_MIXED, array, Array, is_mixed), raw_type(0, 1));
}

static bool holds_only_ints(const Builder *b, Ref array) {
  Ref is_mixed = known_contents(&b->state, FIELD(ALIAS_MIXED, array, Array, is_mixed));
  return is_mixed != NONE && !known_type(b, is_mixed).high;
}

// An array stays mixed, so that is recorded as something that never changes.
static void mark_as_mixed(Builder *b, Ref array) {
  Address flag = FIELD(ALIAS_IMMUTABLE, array, Array, is_mixed);
  if (known_contents(&b->state, flag) == NONE)
    initialize(b, OP_STORE_32, flag, constant_raw(b, true));
  forget_memory(b, 1 << ALIAS_MIXED);
}

// Like note_element_store(). Calling an array mixed is always safe, and quicker than finding out.
static void note_element(Builder *b, Ref array, Ref index, Ref element) {
  Label is_int = {0};
  if (!is_write(b->node) || !b->node->property.writes_non_ints)
    branch_unless(b, negation(b, test_kind(b, element, KIND_INT)), &is_int,
                  is_write(b->node) ? 1 : CERTAIN * 2 / 3);
  mark_as_mixed(b, array);
  write_barrier(b, array, index, element);
  arrive_at(b, &is_int);
}

static void store_element(Builder *b, Ref array, Ref index, Ref value, Case form) {
  Address address = element_address(b, array, index);
  if (form == SAW_FLOAT_ARRAY) return store(b, OP_STORE_FLOAT, address, as_double(b, value));
  store(b, OP_STORE, address, value);
  if (!is_only(b, value, KIND_INT)) note_element(b, resolved(b, array), index, resolved(b, value));
}

void append_element(Builder *b, Ref array, Ref size, Ref value, Case form) {
  store_element(b, array, size, value, form);
  resize_array(b, array, emit_with_int(b, OP_ADD, size, 1), form);
}

static Ref read_element(Builder *b, Ref array, Ref index, Case form) {
  Ref element = load_element(b, element_address(b, array, index), form);
  if (form == SAW_FLOAT_ARRAY) return element;
  if (holds_only_ints(b, array)) narrow(b, element, type_of_kinds(KIND_INT));
  if (b->loops.versions && array == operand(b, 0)) info_of(b, element)->array = array;
  return element;
}

// The index is in bounds. `value` is what to write, or NONE for a read.
static Ref access_element(Builder *b, Ref array, Ref index, Ref value, Case form) {
  const Virtual *virtual = virtual_of(b, array);
  if (virtual && is_constant(b, index)) {
    int64_t field = as_int((Value)instruction_at(b, index)->number);
    if (value == NONE) return virtual->fields[field];
    return change_virtual(b, virtual)->fields[field] = value;
  }
  if (value == NONE) return read_element(b, array, index, form);
  store_element(b, array, index, value, form);
  return value;
}

Ref access_array(Builder *b, Case form, Label *otherwise) {
  Ref array = operand(b, 0), index = operand(b, 1), value = written_value(b);
  require_kind(b, array, KIND_ARRAY, otherwise);
  require_in_bounds(b, array, index, form, otherwise);
  if (value != NONE && form == SAW_FLOAT_ARRAY) value = require_float(b, value, otherwise);
  return access_element(b, array, index, value, form);
}

static Ref is_present(Builder *b, Ref elements, Ref index) {
  Ref element = load(b, OP_LOAD, element_address(b, elements, index), type_of_kinds(KIND_ANY));
  return negation(b, identical(b, element, constant_value(b, VALUE_UNSET)));
}

// The first half of one of the Locations in the object's shape: `slot`, with `spilled` above it.
static Ref load_location(Builder *b, Ref object, size_t offset) {
  Ref shapes = load(b, OP_LOAD, fixed_address(b, &b->engine->shapes->all.items),
                    type_of_kinds(KIND_ADDRESS));
  Ref shape =
      emit(b, OP_ADD, shapes, emit_with(b, OP_MULTIPLY, load_shape(b, object), sizeof(Shape)));
  return load(b, OP_LOAD_32, (Address){ALIAS_UNTRACKED, shape, NONE, (int32_t)offset},
              raw_type(0, UINT32_MAX));
}

// For an object of any shape. Leaves for `slow` unless one of its own slots has them.
static Ref find_elements(Builder *b, Ref object, Label *slow) {
  const int64_t not_spilled = (int64_t)UINT16_MAX << 16;
  Ref slot = emit_with(b, OP_XOR, load_location(b, object, offsetof(Shape, elements)), not_spilled);
  branch_unless(b, emit_with(b, OP_LESS, slot, MAX_OBJECT_CAPACITY), slow, NEARLY_ALWAYS);
  Address address = FIELD(ALIAS_UNTRACKED, object, Object, slots);
  address.index = tag_int(b, slot);
  return load(b, OP_LOAD, address, type_of_kinds(KIND_ARRAY));
}

// Adds the key after the last, if object_add_computed() would do no more than that: the elements
// have room and no holes, and there is no dictionary in which the key might be.
static Ref add_next_key(Builder *b, Ref object, Ref elements, Ref key, Label *slow) {
  Ref size = array_size(b, elements, SAW_ARRAY);
  Address count_address = FIELD(ALIAS_ARRAY_HEADER, elements, Elements, count);
  Ref count = load(b, OP_LOAD, count_address, raw_type(0, MAX_ARRAY_SIZE));
  Ref dictionary_slot =
      emit_with(b, OP_AND, load_location(b, object, offsetof(Shape, dictionary)), UINT16_MAX);
  branch_unless(b, emit(b, OP_EQUAL, key, size), slow, NEARLY_ALWAYS);
  branch_unless(b, emit(b, OP_EQUAL, tag_int(b, count), size), slow, NEARLY_ALWAYS);
  branch_unless(b, emit(b, OP_LESS, size, array_capacity(b, elements)), slow, NEARLY_ALWAYS);
  branch_unless(b, emit_with(b, OP_EQUAL, dictionary_slot, UINT16_MAX), slow, NEARLY_ALWAYS);
  store(b, OP_STORE, count_address, emit_with(b, OP_ADD, count, 1));
  append_element(b, elements, size, written_value(b), SAW_ARRAY);
  return written_value(b);
}

// The node has stopped recording shapes, so nothing here is a guard. What is not a dense key that
// is there, or the next one, falls through.
static void try_dense_key(Builder *b, Label *done) {
  Label outside = {0}, slow = {0};
  Ref object = materialize(b, operand(b, 0)), key = operand(b, 1);
  if (is_write(b->node)) materialize(b, written_value(b));
  Ref elements = find_elements(b, object, &slow);
  branch_unless(b, emit(b, OP_BELOW, key, array_size(b, elements, SAW_ARRAY)),
                is_write(b->node) ? &outside : &slow, CERTAIN / 2);
  branch_unless(b, is_present(b, elements, key), &slow, NEARLY_ALWAYS);
  set_result(b, access_element(b, elements, key, written_value(b), SAW_ARRAY));
  jump_to(b, done);
  arrive_at(b, &outside);
  set_result(b, add_next_key(b, object, elements, key, &slow));
  jump_to(b, done);
  arrive_at(b, &slow);
}

void access_by_key(Builder *b, Kind key, Label *otherwise) {
  require_kind(b, operand(b, 0), KIND_OBJECT, otherwise);
  require_kind(b, operand(b, 1), key, otherwise);
  Label done = {0};
  if (key == KIND_INT) try_dense_key(b, &done);
  if (is_write(b->node))
    call_runtime(b, write_index, type_of_kinds(KIND_VALUE), ALL_MUTABLE);
  else
    call_runtime(b, read_index, type_of_kinds(KIND_VALUE), 0);
  arrive_at(b, &done);
}

Ref access_dense_element(Builder *b, Ref elements, Label *otherwise) {
  require_in_bounds(b, elements, operand(b, 1), SAW_ARRAY, otherwise);
  require(b, is_present(b, elements, operand(b, 1)), otherwise);
  return access_element(b, elements, operand(b, 1), written_value(b), SAW_ARRAY);
}
