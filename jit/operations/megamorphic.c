// Megamorphic property nodes, which have met more shapes than they can cache. Such a node learns
// nothing more, so its code never exits. It probes the engine's table; see lookups.h.
#include "interp/objects/lookups.h"
#include "interp/tree/properties.h"
#include "interp/tree/shape_cache.h"
#include "jit/operations/shapes.h"

enum { LOOKUP_SIZE_BITS = 4 };
_Static_assert(sizeof(CachedLookup) == 1 << LOOKUP_SIZE_BITS, "a shift finds an entry");

// The shapes that the node did cache show which forms of lookup are worth code.
static bool has_met(const Node *node, LookupForm form) {
  const ShapeCache *cache = node->property.cache;
  if (!cache->count)
    return form == (node->parent->kind == NODE_CALL && node->parent->children[0] == node
                        ? LOOKUP_INHERITED
                        : 0);
  for (int i = 0; i < cache->count; i++)
    if (lookup_form(cache->entries[i].location, cache->entries[i].holder) == form) return true;
  return false;
}

// The table's entry for the receiver's shape.
typedef struct Probe {
  uint32_t selector;
  Ref entry;
  Ref key; // With the shape taken out, if it is the same.
} Probe;

static Probe probe_table(Builder *b, uint32_t selector, Label *missed) {
  materialize(b, operand(b, 0));
  branch_unless(b, test_kind(b, operand(b, 0), KIND_CELL), missed, NEARLY_ALWAYS);
  Ref shape = load_shape(b, operand(b, 0));
  Ref index = emit_with(b, OP_AND, emit_with(b, OP_ADD, shape, lookup_index(selector, 0)),
                        LOOKUP_COUNT - 1);
  Ref entry = emit(b, OP_ADD, constant_address(b, cached_lookups(b->engine)),
                   emit_with(b, OP_SHIFT_LEFT, index, LOOKUP_SIZE_BITS));
  Address key = {ALIAS_UNTRACKED, entry, NONE, offsetof(CachedLookup, key)};
  return (Probe){selector, entry,
                 emit(b, OP_XOR, load(b, OP_LOAD, key, type_of_kinds(KIND_RAW)), shape)};
}

// Returns the property's address.
static Ref expect_hit(Builder *b, Probe probe, LookupForm form, Label *otherwise) {
  branch_unless(b, emit_with(b, OP_EQUAL, probe.key, (int64_t)lookup_key(probe.selector, form, 0)),
                otherwise, NEARLY_ALWAYS);
  Address place = {ALIAS_UNTRACKED, probe.entry, NONE, offsetof(CachedLookup, place)};
  if (form & LOOKUP_INHERITED) return load(b, OP_LOAD, place, type_of_kinds(KIND_ADDRESS));
  return emit(b, OP_ADD, operand(b, 0), load(b, OP_LOAD, place, raw_type(0, MAX_SMALL_CELL)));
}

static void read_megamorphically(Builder *b) {
  uint32_t selector = node_selector(b->engine, b->node);
  Label missed = {0}, done = {0};
  Probe probe = probe_table(b, selector, &missed);
  for (LookupForm form = 0; form < LOOKUP_FORM_COUNT; form++) {
    if (!has_met(b->node, form)) continue;
    Label other_form = {0};
    Address field = {ALIAS_UNTRACKED, expect_hit(b, probe, form, &other_form), NONE, 0};
    set_result(b, form & LOOKUP_UNBOXED ? load(b, OP_LOAD_FLOAT, field, type_of_kinds(KIND_FLOAT))
                                        : load(b, OP_LOAD, field, type_of_kinds(KIND_VALUE)));
    jump_to(b, &done);
    arrive_at(b, &other_form);
  }
  arrive_at(b, &missed);
  Ref arguments[] = {constant_address(b, b->engine), as_word(b, operand(b, 0)),
                     constant_address(b, b->node->property.name), constant_raw(b, selector)};
  finish_call(b, read_megamorphic, arguments, 4, type_of_kinds(KIND_VALUE), 0);
  arrive_at(b, &done);
}

static Value write_and_cache(Engine *engine, Value receiver, String *name, Value value,
                             uint32_t selector, unsigned kinds) {
  Value result = write_named(engine, receiver, name, value);
  if (kinds && result != VALUE_FAILED) cache_overwrite(engine, receiver, name, selector, kinds);
  return result;
}

// The first field that the node has overwritten stands for the others. NULL if it only adds.
static const Field *model_field(const Node *node) {
  for (int i = 0; i < node_shape_count(node); i++)
    if (!node->property.cache->entries[i].next_shape)
      return node->property.cache->entries[i].location.field;
  return NULL;
}

static Ref overwrite_through_table(Builder *b, const Field *model, uint32_t selector,
                                   Label *missed) {
  Probe probe = probe_table(b, selector, missed);
  Ref value = require_allowed(b, operand(b, 1), model->kinds, model->is_unboxed, missed);
  Ref stored = model->is_unboxed ? value : as_word(b, value);
  Address field = {property_alias(b, b->node->property.name),
                   expect_hit(b, probe, model->is_unboxed ? LOOKUP_UNBOXED : 0, missed), NONE, 0};
  store(b, model->is_unboxed ? OP_STORE_FLOAT : OP_STORE, field, stored);
  if (!model->is_unboxed) write_barrier(b, operand(b, 0), NONE, stored);
  return operand(b, 1);
}

static void write_megamorphically(Builder *b) {
  String *name = b->node->property.name;
  const Field *model = model_field(b->node);
  uint32_t selector = model ? write_selector_of(b->engine, name, model->kinds) : 0;
  Label missed = {0}, done = {0};
  if (model) {
    set_result(b, overwrite_through_table(b, model, selector, &missed));
    jump_to(b, &done);
  }
  arrive_at(b, &missed);
  Ref arguments[] = {constant_address(b, b->engine), as_word(b, operand(b, 0)),
                     constant_address(b, name),      as_word(b, operand(b, 1)),
                     constant_raw(b, selector),      constant_raw(b, model ? model->kinds : 0)};
  finish_call(b, write_and_cache, arguments, 6, type_of_kinds(KIND_VALUE),
              SHAPE_ALIASES | (uint64_t)1 << property_alias(b, name));
  arrive_at(b, &done);
}

void access_megamorphically(Builder *b) {
  return b->node->kind == NODE_READ_PROPERTY ? read_megamorphically(b) : write_megamorphically(b);
}
