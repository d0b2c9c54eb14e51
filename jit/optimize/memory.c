// Redundant load elimination: a load is left out if an earlier load or store shows its result.
//
// This is also what removes repeated shape checks: the second load of a shape is the first one,
// and the first check has narrowed that to a constant.
#include "interp/values/array.h"
#include "jit/optimize/builder.h"

Address fixed_address(Builder *b, const void *address) {
  return (Address){ALIAS_UNTRACKED, constant_address(b, address), NONE, 0};
}

// Properties of different names never share a location. Past the number of classes, names share
// the last one, which only makes the builder forget more than it has to.
Alias property_alias(Builder *b, const String *name) {
  int index = 0;
  while (index < b->caches.aliased_names.count && b->caches.aliased_names.items[index] != name)
    index++;
  Alias alias = ALIAS_FIRST_PROPERTY + index;
  if (index == b->caches.aliased_names.count && alias < ALIAS_COUNT - 1)
    ARENA_ADD(b->arena, b->caches.aliased_names, name);
  return alias;
}

Ref known_contents(const State *state, Address address) {
  for (int i = state->known_count - 1; i >= 0; i--) {
    const Address *known = &state->known[i].address;
    if (known->base == address.base && known->index == address.index &&
        known->offset == address.offset && known->alias == address.alias)
      return state->known[i].value;
  }
  return NONE;
}

void record_contents(Builder *b, Address address, Ref value) {
  State *state = &b->state;
  if (address.alias == ALIAS_UNTRACKED || !is_reachable(b)) return;
  if (state->known_count == MAX_KNOWN)
    memmove(state->known, state->known + 1, (size_t)--state->known_count * sizeof(Known));
  state->known[state->known_count++] = (Known){address, value};
}

void forget_memory(Builder *b, uint64_t aliases) {
  if (!is_reachable(b)) return;
  State *state = &b->state;
  int kept = 0;
  for (int i = 0; i < state->known_count; i++)
    if (!(aliases >> state->known[i].address.alias & 1)) state->known[kept++] = state->known[i];
  state->known_count = kept;
  b->loops.changed_aliases |= aliases;
}

Ref load(Builder *b, Operation op, Address address, Type type) {
  if (!is_reachable(b)) return UNREACHED;
  Ref value = known_contents(&b->state, address);
  if (value != NONE) return value;
  value = append(
      b, (Instruction){.op = op, .a = address.base, .b = address.index, .number = address.offset},
      type);
  record_contents(b, address, value);
  return value;
}

void initialize(Builder *b, Operation op, Address address, Ref value) {
  Ref stored = op == OP_STORE_FLOAT ? value : as_word(b, value);
  append(
      b,
      (Instruction){
          .op = op, .a = address.base, .b = address.index, .c = stored, .number = address.offset},
      (Type){0});
  // What is recorded is `value`, so that a later load gets a float without its tag.
  record_contents(b, address, resolved(b, value));
}

void store(Builder *b, Operation op, Address address, Ref value) {
  materialize(b, value);
  forget_memory(b, (uint64_t)1 << address.alias);
  initialize(b, op, address, value);
}

void write_barrier(Builder *b, Ref holder, Ref index, Ref value) {
  holder = resolved(b, holder);
  // An object that this code has made is young, or else held; see nursery.h.
  bool is_fresh = index == NONE && instruction_at(b, holder)->op == OP_ALLOCATE;
  Ref word = as_word(b, value);
  bool may_be_young = known_type(b, word).kinds & KIND_CELL && !is_constant(b, word);
  if (is_fresh || !may_be_young) return;
  int64_t slow_path = index == NONE ? (int64_t)remember_object : (int64_t)remember_element;
  append(b,
         (Instruction){.op = OP_BARRIER, .a = holder, .b = index, .c = word, .number = slow_path},
         (Type){0});
}

void initialize_is_mixed(Builder *b, Ref array, Ref is_mixed) {
  initialize(b, OP_STORE_32, FIELD(ALIAS_UNTRACKED, array, Array, is_mixed), is_mixed);
}

Ref loaded_shape(const Builder *b, Ref cell) {
  Ref stable = known_contents(&b->state, FIELD(ALIAS_IMMUTABLE, cell, Object, shape));
  return stable != NONE ? stable
                        : known_contents(&b->state, FIELD(ALIAS_SHAPE, cell, Object, shape));
}

void record_stable_shape(Builder *b, Ref cell, Ref shape) {
  Address place = FIELD(ALIAS_IMMUTABLE, cell, Object, shape);
  if (known_contents(&b->state, place) == NONE) record_contents(b, place, shape);
}

Ref load_shape(Builder *b, Ref cell) {
  const Virtual *virtual = virtual_of(b, cell);
  if (virtual) return constant_raw(b, virtual->shape);
  if (is_constant(b, cell) && is_only(b, cell, KIND_CELL & ~KIND_OBJECT) && is_reachable(b))
    return constant_raw(b, shape_of((Value)instruction_at(b, cell)->number));
  Ref known = loaded_shape(b, cell);
  if (known != NONE) return known;
  return load(b, OP_LOAD_32, FIELD(ALIAS_SHAPE, cell, Object, shape), raw_type(0, UINT32_MAX));
}

Ref scratch(Builder *b, int words) {
  if (is_reachable(b) && words > b->graph->scratch_words) b->graph->scratch_words = words;
  return append(b, (Instruction){.op = OP_SCRATCH}, type_of_kinds(KIND_ADDRESS));
}
