// Shape checks: sorting a node's inline cache into cases, and testing for them.
//
// The builder's ranges remember a check for one shape. A method that several classes inherit checks
// for any of several, again at each property, so this file remembers such sets too. A shape that no
// object has ever left is stable, and is remembered even across calls.
#include "jit/operations/shapes.h"
#include "interp/objects/prototype.h"
#include "interp/tree/dependents.h"

// Past this many, a megamorphic node is quicker without its groups.
enum { MAX_MEGAMORPHIC_GROUPS = 2 };
enum { MAX_TABLE_SIZE = 1024 }; // For a set of shapes.

bool includes_shape(const ShapeSet *set, ShapeId shape) {
  for (int i = 0; i < set->count; i++)
    if (set->items[i] == shape) return true;
  return false;
}

// The set is filed with what is known about memory, so it lasts as long as a load would.
static Address place_of_set(Ref shape) {
  return (Address){ALIAS_IMMUTABLE, shape, NONE, 0};
}

static void record_set(Builder *b, Ref shape, const ShapeSet *set) {
  ShapeSet *copy = ARENA_TAKE(b->arena, ShapeSet, 1);
  *copy = *set;
  record_contents(b, place_of_set(shape), constant_address(b, copy));
}

ShapeSet known_shapes(const Builder *b, Ref ref) {
  const Virtual *virtual = virtual_of(b, ref);
  if (virtual) return (ShapeSet){1, {virtual->shape}};
  Ref shape = loaded_shape(b, ref);
  if (shape == NONE) return (ShapeSet){0};
  Type type = known_type(b, shape);
  if (type.low == type.high) return (ShapeSet){1, {(ShapeId)type.low}};
  Ref set = known_contents(&b->state, place_of_set(shape));
  return set == NONE ? (ShapeSet){0} : *(const ShapeSet *)instruction_at(b, set)->number;
}

// A node with an entry for a prototype's own shape rewrites when that changes, and so needs no
// check. A megamorphic node can borrow such an entry.
static ShapeSet receiver_shapes(const Builder *b) {
  const Node *node = b->node;
  Value constant = constant_cell(b, operand(b, 0), KIND_OBJECT);
  if (constant && node->property.name && shape_owner(b->engine, shape_of(constant))) {
    bool is_watched = node_is_megamorphic(node);
    for (int i = 0; i < node_shape_count(node); i++)
      is_watched |= node->property.cache->entries[i].shape == shape_of(constant);
    if (is_watched) return (ShapeSet){1, {shape_of(constant)}};
  }
  return known_shapes(b, operand(b, 0));
}

static bool belongs_to(const ShapeGroup *group, const ShapeEntry *entry, bool writes) {
  Location model = group->entry.location, location = entry->location;
  return group->entry.next_shape == entry->next_shape && group->entry.holder == entry->holder &&
         model.slot == location.slot && model.spilled == location.spilled &&
         model.is_unboxed == location.is_unboxed &&
         (!writes || group->kinds == location.field->kinds);
}

// Holds on to a prototype from here on. One that has been collected has no children left to serve.
static bool add_entry(Builder *b, ShapeCases *cases, const ShapeEntry *entry) {
  if (entry->holder && !prototype_object(entry->holder)) return false;
  if (entry->holder) fold_value(b, from_cell(prototype_object(entry->holder)));
  ShapeGroup *group = cases->groups, *end = group + cases->count;
  while (group < end && !belongs_to(group, entry, b->node->kind == NODE_WRITE_PROPERTY))
    group++;
  if (group == end) cases->groups[cases->count++] = (ShapeGroup){.entry = *entry};
  const Field *field = entry->location.field;
  group->shapes.items[group->shapes.count++] = entry->shape;
  group->kinds |= field->kinds;
  group->is_overwritten |= field->is_overwritten;
  group->has_several_fields |= field != group->entry.location.field;
  return true;
}

// Returns how many entries it has added.
static int add_cached_entries(Builder *b, ShapeCases *cases, const ShapeSet *possible) {
  int added = 0;
  for (int i = 0; i < node_shape_count(b->node); i++) {
    const ShapeEntry *entry = &b->node->property.cache->entries[i];
    if (!possible->count || includes_shape(possible, entry->shape))
      added += add_entry(b, cases, entry);
  }
  return added;
}

// In a method that many classes inherit, a node is megamorphic. But where that method is inlined,
// the receiver's shape is often known.
static int add_borrowed_entries(Builder *b, ShapeCases *cases, const ShapeSet *possible) {
  int added = 0;
  ShapeEntry entry;
  for (int i = 0; i < possible->count; i++) {
    if (!find_uncached_entry(b->engine, b->node, possible->items[i], &entry)) continue;
    if (!b->trial) depend_on_uncached_entry(b->scope->call->target, b->node, &entry);
    added += add_entry(b, cases, &entry);
  }
  return added;
}

void find_shape_cases(Builder *b, ShapeCases *cases) {
  ShapeSet possible = receiver_shapes(b);
  bool is_megamorphic = node_is_megamorphic(b->node);
  cases->count = 0;
  int added = is_megamorphic && possible.count ? add_borrowed_entries(b, cases, &possible)
                                               : add_cached_entries(b, cases, &possible);
  if (is_megamorphic && cases->count > MAX_MEGAMORPHIC_GROUPS) added = cases->count = 0;
  // An access that fails for another reason than its shape goes on to the next case too.
  cases->is_complete = added > 0 && added == possible.count &&
                       (cases->count == 1 || b->node->kind == NODE_READ_PROPERTY);
  if (b->node->state != SAW_SHAPE || cases->count < 2) return;
  // All cases need these, and what comes before them is still known after them.
  require_kind(b, operand(b, 0), KIND_CELL, OR_EXIT);
  load_shape(b, operand(b, 0));
}

static bool fill_table(ShapeId *table, size_t size, const ShapeSet *set) {
  for (size_t i = 0; i < size; i++)
    table[i] = set->items[0];
  for (int i = 1; i < set->count; i++) {
    ShapeId *place = &table[set->items[i] % size];
    if (*place % size == set->items[i] % size) return false;
    *place = set->items[i];
  }
  return true;
}

static Ref is_any_of(Builder *b, Ref shape, const ShapeSet *set) {
  if (!set->count) return constant_bool(b, false);
  Ref any = emit_with(b, OP_EQUAL, shape, set->items[0]);
  for (int i = 1; i < set->count; i++)
    any = emit(b, OP_EITHER, any, emit_with(b, OP_EQUAL, shape, set->items[i]));
  return any;
}

// A perfect hash table takes one comparison, and no branch depends on which shape it was.
static Ref is_in_table(Builder *b, Ref shape, const ShapeSet *set) {
  size_t size = 2;
  while (size <= MAX_TABLE_SIZE && !fill_table(ARENA_TAKE(b->arena, ShapeId, size), size, set))
    size *= 2;
  if (size > MAX_TABLE_SIZE) return is_any_of(b, shape, set);
  ShapeId *table = allocate_plain(size * sizeof(ShapeId));
  fill_table(table, size, set);
  LIST_ADD(b->folded, (Value)table);
  Address place = {ALIAS_UNTRACKED, constant_address(b, table),
                   emit_with(b, OP_AND, shape, (int64_t)size - 1), 0};
  return emit(b, OP_EQUAL, load(b, OP_LOAD_32, place, raw_type(0, UINT32_MAX)), shape);
}

static Ref is_shape_among(Builder *b, Ref shape, const ShapeSet *set) {
  Type type = known_type(b, shape);
  ShapeSet possible = {0};
  for (int i = 0; i < set->count; i++)
    if (set->items[i] >= type.low && set->items[i] <= type.high)
      possible.items[possible.count++] = set->items[i];
  return (possible.count < 2 ? is_any_of : is_in_table)(b, shape, &possible);
}

static bool are_stable(const Builder *b, const ShapeSet *set) {
  for (int i = 0; i < set->count; i++)
    if (!has_stable_shape(b->engine, b->node, set->items[i])) return false;
  for (int i = 0; i < set->count && !b->trial; i++)
    rely_on_shape(b->scope->call->target, b->node, set->items[i]);
  return true;
}

void require_shape_case(Builder *b, const ShapeCases *cases, int index, Label *otherwise) {
  Ref object = operand(b, 0);
  const ShapeSet *set = &cases->groups[index].shapes;
  bool is_implied = cases->is_complete && index == cases->count - 1;
  if (!is_implied || cases->count > 1) {
    require_kind(b, object, KIND_CELL, otherwise);
    if (!is_reachable(b)) return;
    Ref shape = load_shape(b, object);
    if (!is_implied) require(b, is_shape_among(b, shape, set), otherwise);
    if (!is_reachable(b)) return;
    if (set->count > 1)
      record_set(b, shape, set);
    else
      narrow_range(b, shape, set->items[0], set->items[0]);
  }
  Ref shape = loaded_shape(b, object);
  if (shape != NONE && are_stable(b, set)) record_stable_shape(b, object, shape);
  narrow(b, object, type_of_kinds(KIND_OBJECT));
}
