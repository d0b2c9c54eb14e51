// Properties. A shape check fixes where a property is, so the access is one load or store. A write
// checks that the field allows its value, so a read knows the kind of what it gets.
//
// The check also fixes which prototype holds an inherited property. A prototype is a constant, and
// what has never been overwritten in a constant is a constant too. That is how a method call comes
// to be one shape check and a known callee.
#include "interp/tree/execute.h"
#include "interp/tree/shape_cache.h"
#include "interp/values/objects/prototype.h"
#include "jit/translate/translate.h"

// Past this many, a megamorphic node is quicker without its groups.
enum { MAX_MEGAMORPHIC_GROUPS = 2 };

static bool belongs_to(const Group *group, const ShapeEntry *entry, bool writes) {
  Location model = group->entry.location, location = entry->location;
  return group->entry.next_shape == entry->next_shape && group->entry.holder == entry->holder &&
         model.slot == location.slot && model.spilled == location.spilled &&
         model.is_unboxed == location.is_unboxed &&
         (!writes || group->kinds == location.field->kinds);
}

static void add_to_group(Group *group, const ShapeEntry *entry) {
  const Field *field = entry->location.field;
  group->shapes[group->count++] = entry->shape;
  group->kinds |= field->kinds;
  group->is_overwritten |= field->is_overwritten;
  group->has_several_fields |= field != group->entry.location.field;
}

// Holds on to the prototypes meanwhile. One that has been collected has no children left to serve.
int find_groups(Builder *b, Group *groups) {
  const Node *node = b->node;
  int count = 0;
  for (int i = 0; i < node_shape_count(node); i++) {
    const ShapeEntry *entry = &node->property.cache->entries[i];
    if (entry->holder && !prototype_object(entry->holder)) continue;
    if (entry->holder) fold_value(b, from_cell(prototype_object(entry->holder)));
    Group *group = groups;
    while (group < groups + count && !belongs_to(group, entry, node->kind == NODE_WRITE_PROPERTY))
      group++;
    if (group == groups + count) groups[count++] = (Group){.entry = *entry};
    add_to_group(group, entry);
  }
  return count;
}

static bool has_shape_in(const Group *group, ShapeId shape) {
  for (int i = 0; i < group->count; i++)
    if (group->shapes[i] == shape) return true;
  return false;
}

ShapeId known_shape(Builder *b, Ref ref) {
  const Virtual *virtual = virtual_in(b, &b->state, ref);
  Ref shape = virtual ? constant_raw(b, virtual->shape)
                      : recall(&b->state, FIELD(ALIAS_SHAPE, ref, Object, shape));
  if (shape == NONE) return 0;
  Type type = known_type(b, shape);
  return type.low == type.high && type.low >= SHAPE_EMPTY_OBJECT ? (ShapeId)type.low : 0;
}

// Shapes made around the same time have close numbers, so one bit test usually covers a group,
// and no branch depends on which of them it was.
static void require_shape_among(Builder *b, Ref shape, const Group *group) {
  enum { WORD_BITS = 64 };
  ShapeId first = group->shapes[0] / WORD_BITS * WORD_BITS;
  Ref any = constant_bool(b, false);
  uint64_t mask = 0;
  for (int i = 0; i < group->count; i++) {
    any = emit(b, OP_EITHER, any, emit_with(b, OP_EQUAL, shape, group->shapes[i]));
    if (group->shapes[i] - first < WORD_BITS) mask |= (uint64_t)1 << (group->shapes[i] - first);
  }
  if (group->count < 2 || __builtin_popcountll(mask) < group->count || is_constant(b, any))
    return require(b, any);
  Ref bit = first ? emit_with(b, OP_SUBTRACT, shape, first) : shape;
  require(b, emit_with(b, OP_BELOW, bit, WORD_BITS));
  Ref shifted = emit(b, OP_SHIFT_RIGHT_UNSIGNED, constant_raw(b, (int64_t)mask), bit);
  require(b, negation(b, emit_with(b, OP_EQUAL, emit_with(b, OP_AND, shifted, 1), 0)));
}

static Address field_address(Builder *b, Ref object, Location location, Alias alias) {
  if (location.spilled < 0) return FIELD(alias, object, Object, slots[location.slot]);
  Ref spill = load(b, OP_LOAD, FIELD(ALIAS_HIDDEN, object, Object, slots[location.slot]),
                   type_of_kinds(KIND_ADDRESS));
  return (Address){alias, spill, NONE, location.spilled * (int32_t)sizeof(Value)};
}

static Alias field_alias(Builder *b, const Group *group) {
  return group->is_overwritten ? property_alias(b, b->node->property.name) : ALIAS_IMMUTABLE;
}

static Ref read_from(Builder *b, Ref object, const Group *group) {
  Location location = group->entry.location;
  const Prototype *holder = group->entry.holder;
  if (holder) object = fold_value(b, from_cell(prototype_object(holder)));
  const Virtual *virtual = virtual_in(b, &b->state, object);
  if (virtual) return virtual->fields[location.slot];
  Value constant = constant_cell(b, object, KIND_OBJECT);
  if (constant && !group->is_overwritten && !group->has_several_fields &&
      (holder || has_shape_in(group, shape_of(constant))))
    return fold_value(b, read_field(as_object(constant), location));
  Address address = field_address(b, object, location, field_alias(b, group));
  if (location.is_unboxed) return load(b, OP_LOAD_FLOAT, address, type_of_kinds(KIND_FLOAT));
  return group->kinds == KIND_NULL ? constant_value(b, VALUE_NULL)
                                   : load(b, OP_LOAD, address, type_of_kinds(group->kinds));
}

// Returns the value as the field stores it.
static Ref require_allowed(Builder *b, Ref value, const Group *group) {
  if (group->entry.location.is_unboxed) return require_float(b, value);
  if (group->kinds == KIND_VALUE || is_only(b, value, group->kinds)) return value;
  // A plain double has no kind of cell in its type, but may get a box when it is tagged.
  if (group->kinds & KIND_BOXED_FLOAT && instruction_at(b, value)->representation == FLOAT)
    value = as_word(b, value);
  if (group->kinds & KIND_NULL) {
    Ref is_allowed = identical(b, value, constant_value(b, VALUE_NULL));
    if (group->kinds & KIND_CELL)
      is_allowed = emit(b, OP_EITHER, is_allowed, test_kind(b, value, KIND_CELL));
    require(b, is_allowed);
    narrow(b, value, type_of_kinds(group->kinds));
  } else {
    require_kind(b, value, group->kinds);
  }
  return value;
}

static void require_room(Builder *b, Ref object, int slot) {
  const Virtual *virtual = virtual_in(b, &b->state, object);
  if (virtual) return require(b, constant_bool(b, slot < virtual->capacity));
  Ref upper_half = load(b, OP_LOAD_32, FIELD(ALIAS_IMMUTABLE, object, Object, capacity),
                        raw_type(0, UINT32_MAX));
  require(b, emit(b, OP_LESS, constant_raw(b, slot), emit_with(b, OP_AND, upper_half, UINT16_MAX)));
}

static void write_virtual(Builder *b, Virtual *object, const Group *group, Ref value) {
  Location location = group->entry.location;
  object->fields[location.slot] = value;
  if (!group->entry.next_shape) return;
  object->shape = group->entry.next_shape;
  object->unboxed |= (uint32_t)location.is_unboxed << object->count;
  object->aliases[object->count++] = field_alias(b, group);
}

static Ref write_to(Builder *b, const Group *group) {
  const ShapeEntry *entry = &group->entry;
  if (entry->next_shape) require_room(b, operand(b, 0), entry->location.slot);
  Ref value = is_reachable(b) ? require_allowed(b, operand(b, 1), group) : NONE;
  if (!is_reachable(b)) return NONE;
  Ref object = operand(b, 0);
  const Virtual *virtual = virtual_in(b, &b->state, object);
  if (virtual) {
    write_virtual(b, change_virtual(b, virtual), group, value);
    return value;
  }
  Operation op = entry->location.is_unboxed ? OP_STORE_FLOAT : OP_STORE;
  Address address = field_address(b, object, entry->location, field_alias(b, group));
  if (!entry->next_shape) {
    store(b, op, address, value);
  } else {
    initialize(b, op, address, value);
    store(b, OP_STORE_32, FIELD(ALIAS_SHAPE, object, Object, shape),
          constant_raw(b, entry->next_shape));
  }
  if (op == OP_STORE && entry->location.spilled < 0) write_barrier(b, object, NONE, value);
  if (op == OP_STORE && entry->location.spilled >= 0 &&
      !is_only(b, value, KIND_INT | KIND_CONSTANT)) {
    Ref slot = emit_with(b, OP_ADD, address.base, address.offset);
    emit_call(b, constant_address(b, remember_slot), &slot, 1, raw_type(INT64_MIN, INT64_MAX));
  }
  return value;
}

// A node that caches a prototype's own shape rewrites when that changes, so it needs no check.
ShapeId watched_shape(const Builder *b, Ref object) {
  Value constant = constant_cell(b, object, KIND_OBJECT);
  if (!constant || !b->node->property.name || !shape_owner(b->engine, shape_of(constant))) return 0;
  for (int i = 0; i < node_shape_count(b->node); i++)
    if (b->node->property.cache->entries[i].shape == shape_of(constant)) return shape_of(constant);
  return 0;
}

Ref access_by_shape(Builder *b, const Group *group, ShapeId known) {
  Ref object = operand(b, 0);
  require_kind(b, object, KIND_CELL);
  if (is_reachable(b))
    require_shape_among(b, known ? constant_raw(b, known) : load_shape(b, object), group);
  if (!is_reachable(b)) return NONE;
  narrow(b, object, type_of_kinds(KIND_OBJECT));
  if (b->node->kind == NODE_READ_PROPERTY) return read_from(b, object, group);
  if (b->node->kind == NODE_WRITE_PROPERTY) return write_to(b, group);
  Address elements = field_address(b, object, group->entry.location, ALIAS_HIDDEN);
  return access_dense_element(b, load(b, OP_LOAD, elements, type_of_kinds(KIND_ARRAY)));
}

static Ref access_generically(Builder *b) {
  if (!node_is_megamorphic(b->node)) return translate_slow_path(b);
  if (b->node->kind == NODE_READ_PROPERTY) return read_megamorphically(b);
  return call_runtime(b, write_named, type_of_kinds(KIND_VALUE), ALL_MUTABLE);
}

// In a method that many classes inherit, a node is megamorphic. But where that method is inlined,
// the receiver's shape is often known.
static int choose_megamorphic_groups(Builder *b, Group *groups, int count, ShapeId *known) {
  Value constant = constant_cell(b, operand(b, 0), KIND_OBJECT);
  bool is_prototype = constant && shape_owner(b->engine, shape_of(constant));
  ShapeId shape = is_prototype ? shape_of(constant) : known_shape(b, operand(b, 0));
  ShapeEntry entry;
  if (!shape || !lend_entry(b->scope->call->target, b->node, shape, &entry))
    return count > MAX_MEGAMORPHIC_GROUPS ? 0 : count;
  if (entry.holder) fold_value(b, from_cell(prototype_object(entry.holder)));
  groups[0] = (Group){.entry = entry};
  add_to_group(groups, &entry);
  *known = shape;
  return 1;
}

void translate_access(Builder *b) {
  unsigned state = b->node->state;
  Group groups[MAX_CACHED_SHAPES];
  int group_count = find_groups(b, groups);
  ShapeId known = watched_shape(b, operand(b, 0));
  if (node_is_megamorphic(b->node))
    group_count = choose_megamorphic_groups(b, groups, group_count, &known);
  Dispatch dispatch = {
      .cases_left = group_count + __builtin_popcount(state & (SAW_ARRAY | SAW_FLOAT_ARRAY |
                                                              SAW_STRING | SAW_INT | SAW_GENERIC))};
  for (Case form = SAW_ARRAY; form <= SAW_FLOAT_ARRAY; form <<= 1)
    if (state & form && begin_case(b, &dispatch)) end_case(b, &dispatch, access_array(b, form));
  for (int i = 0; i < group_count; i++)
    if (begin_case(b, &dispatch)) end_case(b, &dispatch, access_by_shape(b, &groups[i], known));
  if (state & SAW_STRING && begin_case(b, &dispatch))
    end_case(b, &dispatch, access_by_key(b, KIND_STRING));
  if (state & SAW_INT && begin_case(b, &dispatch))
    end_case(b, &dispatch, access_by_key(b, KIND_INT));
  if (state & SAW_GENERIC && begin_case(b, &dispatch))
    end_case(b, &dispatch, access_generically(b));
  end_dispatch(b, &dispatch);
}
