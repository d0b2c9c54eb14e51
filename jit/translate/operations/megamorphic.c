// Property nodes that have met more shapes than they can cache. Such a node learns nothing more, so
// its code never exits. A read probes the engine's table of lookups; see lookups.h.
#include "interp/tree/shape_cache.h"
#include "interp/values/objects/lookups.h"
#include "jit/translate/translate.h"

enum { USUALLY = CERTAIN * 49 / 50, LOOKUP_SIZE_BITS = 4 };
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

static Ref load_found(Builder *b, Ref lookup, LookupForm form) {
  Address place = {ALIAS_UNTRACKED, lookup, NONE, offsetof(CachedLookup, place)};
  Ref address =
      form & LOOKUP_INHERITED
          ? load(b, OP_LOAD, place, type_of_kinds(KIND_ADDRESS))
          : emit(b, OP_ADD, operand(b, 0), load(b, OP_LOAD, place, raw_type(0, MAX_SMALL_CELL)));
  Address field = {ALIAS_UNTRACKED, address, NONE, 0};
  return form & LOOKUP_UNBOXED ? load(b, OP_LOAD_FLOAT, field, type_of_kinds(KIND_FLOAT))
                               : load(b, OP_LOAD, field, type_of_kinds(KIND_VALUE));
}

static void probe_table(Builder *b, uint32_t selector, Dispatch *paths, Label *missed) {
  Ref shape = load_shape(b, operand(b, 0));
  Ref index = emit_with(b, OP_AND, emit_with(b, OP_ADD, shape, lookup_index(selector, 0)),
                        LOOKUP_COUNT - 1);
  Ref lookup = emit(b, OP_ADD, constant_address(b, cached_lookups(b->engine)),
                    emit_with(b, OP_SHIFT_LEFT, index, LOOKUP_SIZE_BITS));
  Address key = {ALIAS_UNTRACKED, lookup, NONE, offsetof(CachedLookup, key)};
  Ref rest = emit(b, OP_XOR, load(b, OP_LOAD, key, type_of_kinds(KIND_RAW)), shape);
  for (LookupForm form = 0; form < LOOKUP_FORM_COUNT; form++) {
    if (!has_met(b->node, form)) continue;
    Label other_form = {0};
    branch_unless(b, emit_with(b, OP_EQUAL, rest, (int64_t)lookup_key(selector, form, 0)),
                  &other_form, USUALLY);
    end_case(b, paths, load_found(b, lookup, form));
    arrive_at(b, &other_form);
  }
  jump_to(b, missed);
}

Ref read_megamorphically(Builder *b) {
  uint32_t selector = node_selector(b->engine, b->node);
  Dispatch paths = {0};
  Label missed = {0};
  materialize(b, operand(b, 0));
  branch_unless(b, test_kind(b, operand(b, 0), KIND_CELL), &missed, USUALLY);
  if (is_reachable(b)) probe_table(b, selector, &paths, &missed);
  arrive_at(b, &missed);
  if (is_reachable(b)) {
    Ref arguments[] = {constant_address(b, b->engine), as_word(b, operand(b, 0)),
                       constant_address(b, b->node->property.name), constant_raw(b, selector)};
    finish_call(b, read_megamorphic, arguments, 4, type_of_kinds(KIND_VALUE), 0);
  }
  arrive_at(b, &paths.done);
  return NONE;
}
