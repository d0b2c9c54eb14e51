// Properties and elements. A shape check fixes where a property is, so the access is one load or
// store; an element takes a bounds check as well.
#include "interp/values/array.h"
#include "jit/translate/translate.h"

enum { MAX_VIRTUAL_ELEMENTS = 9 };

static Type any_value(void) {
  return type_of_kinds(KIND_ANY & ~KIND_UNSET);
}

static bool is_write(const Node *node) {
  return node->kind == NODE_WRITE_PROPERTY || node->kind == NODE_WRITE_INDEX;
}

static Ref written_value(const Builder *b) {
  return operand(b, (int)b->node->child_count - 1);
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
  if (!is_write(b->node)) return load(b, OP_LOAD, address, any_value());
  store(b, OP_STORE, address, written_value(b));
  return written_value(b);
}

static Ref access_virtual(Builder *b, const Virtual *virtual, int64_t index) {
  if (!is_write(b->node)) return virtual->fields[index];
  return change_virtual(b, virtual)->fields[index] = written_value(b);
}

static Ref access_array(Builder *b) {
  Ref array = operand(b, 0), index = operand(b, 1);
  require_kind(b, array, KIND_ARRAY);
  require_in_bounds(b, array, index);
  if (!is_reachable(b)) return NONE;
  const Virtual *virtual = virtual_in(b, &b->state, array);
  if (virtual && is_constant(b, index))
    return access_virtual(b, virtual, instruction_at(b, index)->number / 2);
  return access_memory(b, element_address(b, array, index));
}

static Ref access_by_string(Builder *b) {
  require_kind(b, operand(b, 0), KIND_OBJECT);
  require_kind(b, operand(b, 1), KIND_STRING);
  if (!is_reachable(b)) return NONE;
  return is_write(b->node) ? call_runtime(b, write_index, any_value(), ALL_MUTABLE)
                           : call_runtime(b, read_index, any_value(), 0);
}

static Address property_address(Builder *b, Ref object, Location location, Alias alias) {
  if (location.spilled < 0) return FIELD(alias, object, Object, slots[location.slot]);
  Ref spill = load(b, OP_LOAD, FIELD(ALIAS_HIDDEN, object, Object, slots[location.slot]),
                   type_of_kinds(KIND_INT));
  return (Address){alias, spill, NONE, location.spilled * (int64_t)sizeof(Value)};
}

static Ref access_dense_element(Builder *b, Ref object, Location location) {
  Ref elements = load(b, OP_LOAD, property_address(b, object, location, ALIAS_HIDDEN),
                      type_of_kinds(KIND_ARRAY));
  require_in_bounds(b, elements, operand(b, 1));
  if (!is_reachable(b)) return NONE;
  Address address = element_address(b, elements, operand(b, 1));
  Ref element = load(b, OP_LOAD, address, type_of_kinds(KIND_ANY));
  require(b, negation(b, identical(b, element, constant_value(b, VALUE_UNSET))));
  return is_reachable(b) ? access_memory(b, address) : NONE;
}

static Ref add_property(Builder *b, Ref object, const ShapeEntry *entry, Alias alias) {
  int slot = entry->location.slot;
  const Virtual *virtual = virtual_in(b, &b->state, object);
  if (virtual) {
    require(b, constant_bool(b, slot < virtual->capacity));
    if (!is_reachable(b)) return NONE;
    Virtual *grown = change_virtual(b, virtual);
    grown->shape = entry->next_shape;
    grown->aliases[grown->count] = alias;
    return grown->fields[grown->count++] = written_value(b);
  }
  Ref upper_half = load(b, OP_LOAD_32, FIELD(ALIAS_IMMUTABLE, object, Object, capacity),
                        int_type(0, UINT32_MAX));
  require(b,
          emit(b, OP_LESS, constant_word(b, slot), emit_with(b, OP_AND, upper_half, UINT16_MAX)));
  if (!is_reachable(b)) return NONE;
  store(b, OP_STORE_32, FIELD(ALIAS_SHAPE, object, Object, shape),
        constant_word(b, entry->next_shape));
  return access_memory(b, property_address(b, object, entry->location, alias));
}

static bool act_alike(const ShapeEntry *left, const ShapeEntry *right) {
  return left->next_shape == right->next_shape && left->location.slot == right->location.slot &&
         left->location.spilled == right->location.spilled;
}

// Whether the shape is that of any entry that acts like `model`. Shapes made around the same time
// have close numbers, so one bit test usually does, and no branch depends on which it was.
static void require_shape_among(Builder *b, Ref shape, const ShapeCache *cache,
                                const ShapeEntry *model) {
  enum { WORD_BITS = 64 };
  Ref any = constant_bool(b, false);
  uint64_t mask = 0;
  int count = 0;
  for (const ShapeEntry *entry = model; entry < cache->entries + cache->count; entry++) {
    if (!act_alike(entry, model)) continue;
    any = emit(b, OP_EITHER, any, emit_with(b, OP_EQUAL, shape, entry->shape));
    if (entry->shape / WORD_BITS != model->shape / WORD_BITS) count = -MAX_CACHED_SHAPES;
    mask |= (uint64_t)1 << entry->shape % WORD_BITS;
    count++;
  }
  if (count < 2 || is_constant(b, any)) return require(b, any);
  Ref bit = emit_with(b, OP_SUBTRACT, shape, model->shape / WORD_BITS * WORD_BITS);
  require(b, emit_with(b, OP_BELOW, bit, WORD_BITS));
  Ref shifted = emit(b, OP_SHIFT_RIGHT_UNSIGNED, constant_word(b, (int64_t)mask), bit);
  require(b, negation(b, emit_with(b, OP_EQUAL, emit_with(b, OP_AND, shifted, 1), 0)));
}

static Ref access_by_shape(Builder *b, const ShapeEntry *entry) {
  Ref object = operand(b, 0);
  const Node *node = b->node;
  require_kind(b, object, KIND_CELL);
  if (is_reachable(b)) require_shape_among(b, load_shape(b, object), node->property.cache, entry);
  if (!is_reachable(b)) return NONE;
  narrow(b, object, type_of_kinds(KIND_OBJECT));
  if (!node->property.name) return access_dense_element(b, object, entry->location);
  Alias alias = property_alias(b, node->property.name);
  if (entry->next_shape) return add_property(b, object, entry, alias);
  const Virtual *virtual = virtual_in(b, &b->state, object);
  if (virtual) return access_virtual(b, virtual, entry->location.slot);
  return access_memory(b, property_address(b, object, entry->location, alias));
}

// A read whose cache is full can learn nothing more, so it goes straight to the lookup.
static Ref access_generically(Builder *b) {
  const Node *node = b->node;
  bool is_full = node->state & SAW_SHAPE && node->property.cache->count == MAX_CACHED_SHAPES;
  if (is_full && node->kind == NODE_READ_PROPERTY)
    return call_runtime(b, read_property, any_value(), 0);
  return translate_slow_path(b);
}

void translate_access(Builder *b) {
  const Node *node = b->node;
  const ShapeEntry *groups[MAX_CACHED_SHAPES];
  int group_count = 0;
  for (int i = 0; node->state & SAW_SHAPE && i < node->property.cache->count; i++) {
    const ShapeEntry *entry = &node->property.cache->entries[i];
    int group = 0;
    while (group < group_count && !act_alike(groups[group], entry))
      group++;
    if (group == group_count) groups[group_count++] = entry;
  }
  Dispatch dispatch = {
      .cases_left =
          group_count + __builtin_popcount(node->state & (SAW_ARRAY | SAW_STRING | SAW_GENERIC))};
  if (node->state & SAW_ARRAY && begin_case(b, &dispatch)) end_case(b, &dispatch, access_array(b));
  for (int group = 0; group < group_count; group++)
    if (begin_case(b, &dispatch)) end_case(b, &dispatch, access_by_shape(b, groups[group]));
  if (node->state & SAW_STRING && begin_case(b, &dispatch))
    end_case(b, &dispatch, access_by_string(b));
  if (node->state & SAW_GENERIC && begin_case(b, &dispatch))
    end_case(b, &dispatch, access_generically(b));
  end_dispatch(b, &dispatch);
}
