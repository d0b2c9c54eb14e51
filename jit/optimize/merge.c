// Joining paths: what all of them know stays known, and values that differ meet in a phi.
//
// Virtual objects stay virtual if they line up, which means that they have one shape and that
// each is matched with the same partners wherever it appears. The rest are allocated first.
#include "jit/optimize/builder.h"

// One value from each path.
typedef struct Match {
  Ref *refs;
  Ref merged;
} Match;

typedef struct Merge {
  Builder *b;
  State **states;
  int count;
  int block;
  LIST(Match) matches; // Of virtual objects.
  LIST(Match) phis;
} Merge;

Ref new_phi(Builder *b, Type type) {
  Representation representation = type.kinds == KIND_FLOAT  ? FLOAT
                                  : type.kinds == KIND_BOOL ? BOOL
                                                            : WORD;
  if (representation == BOOL) type = (Type){KIND_BOOL, 0, 1};
  // Tagging a float may box it.
  if (representation == WORD && type.kinds & KIND_FLOAT) type.kinds |= KIND_BOXED_FLOAT;
  return append(b, (Instruction){.op = OP_PHI, .representation = representation}, type);
}

void move_to_phi(Builder *b, Ref phi, Ref value) {
  Ref converted = convert(b, value, instruction_at(b, phi)->representation);
  append(b, (Instruction){.op = OP_MOVE, .a = phi, .b = converted}, (Type){0});
}

static const Virtual *virtual_on(const Merge *merge, const Ref *refs, int path) {
  return virtual_in(merge->b, merge->states[path], refs[path]);
}

// A stack slot on each path or, given `objects`, a field. NULL if it is dead on any.
static Ref *gather(const Merge *merge, const Ref *objects, int index) {
  Ref *refs = NEW_ARRAY(Ref, merge->count);
  for (int path = 0; path < merge->count; path++) {
    const State *state = merge->states[path];
    Ref ref = objects ? virtual_on(merge, objects, path)->fields[index] : state->stack.items[index];
    if (ref == NONE) return NULL;
    refs[path] = resolve_in(merge->b, state, ref);
  }
  return refs;
}

static int count_equal(const Merge *merge, const Ref *left, const Ref *right) {
  int equal = 0;
  for (int path = 0; path < merge->count; path++)
    equal += left[path] == right[path];
  return equal;
}

static bool have_one_layout(const Merge *merge, const Ref *refs) {
  const Virtual *first = virtual_on(merge, refs, 0);
  for (int path = 0; path < merge->count; path++)
    if (!have_same_layout(first, virtual_on(merge, refs, path))) return false;
  return true;
}

// Returns whether there was any to allocate.
static bool allocate_all(Merge *merge, const Ref *refs) {
  bool has_allocated = false;
  for (int path = 0; path < merge->count; path++) {
    if (!virtual_on(merge, refs, path)) continue;
    merge->b->state = *merge->states[path];
    materialize(merge->b, refs[path]);
    *merge->states[path] = merge->b->state;
    has_allocated = true;
  }
  return has_allocated;
}

// Returns false if it had to allocate, which may undo the matches made so far.
static bool line_up(Merge *merge, Ref *refs) {
  if (!refs) return true;
  if (!have_one_layout(merge, refs)) return !allocate_all(merge, refs);
  FOR_EACH (match, merge->matches) {
    int equal = count_equal(merge, match->refs, refs);
    if (equal == merge->count) return true;
    if (equal > 0) return !allocate_all(merge, refs);
  }
  LIST_ADD(merge->matches, (Match){refs, NONE});
  for (int i = 0; i < virtual_on(merge, refs, 0)->count; i++)
    if (!line_up(merge, gather(merge, refs, i))) return false;
  return true;
}

static Type joined_type(const Merge *merge, const Ref *refs) {
  Type type = {0};
  for (int path = 0; path < merge->count; path++)
    type = join_types(type, type_in(merge->b, merge->states[path], refs[path]));
  return type;
}

static Ref merge_values(Merge *merge, Ref *refs);

static Ref merge_objects(Merge *merge, Match *match) {
  if (match->merged != NONE) return match->merged;
  const Virtual *first = virtual_on(merge, match->refs, 0);
  Virtual *merged = new_virtual(merge->b, first->shape);
  Virtual model = *first;
  model.ref = match->merged = merged->ref;
  model.older = merged->older;
  *merged = model;
  for (int i = 0; i < merged->count; i++)
    merged->fields[i] = merge_values(merge, gather(merge, match->refs, i));
  return merged->ref;
}

static Ref merge_values(Merge *merge, Ref *refs) {
  if (!refs) return NONE;
  FOR_EACH (match, merge->matches)
    if (count_equal(merge, match->refs, refs) == merge->count) return merge_objects(merge, match);
  FOR_EACH (phi, merge->phis)
    if (count_equal(merge, phi->refs, refs) == merge->count) return phi->merged;
  int path = 1;
  while (path < merge->count && refs[path] == refs[0])
    path++;
  if (path == merge->count) return refs[0];
  Ref phi = new_phi(merge->b, joined_type(merge, refs));
  LIST_ADD(merge->phis, (Match){refs, phi});
  return phi;
}

static const Fact *shared_part(const Fact *left, const Fact *right) {
  while (left && right && left != right) {
    if (left->depth >= right->depth)
      left = left->older;
    else
      right = right->older;
  }
  return left == right ? left : NULL;
}

static void merge_facts(Merge *merge) {
  State *merged = &merge->b->state;
  const State *first = merge->states[0];
  merged->facts = first->facts;
  merged->computed = first->computed;
  for (int path = 1; path < merge->count; path++) {
    merged->facts = shared_part(merged->facts, merge->states[path]->facts);
    merged->computed = shared_part(merged->computed, merge->states[path]->computed);
  }
  Ref *refs = NEW_ARRAY(Ref, merge->count);
  for (const Fact *fact = first->facts, *end = merged->facts; fact != end; fact = fact->older) {
    for (int path = 0; path < merge->count; path++)
      refs[path] = fact->ref;
    narrow(merge->b, fact->ref, joined_type(merge, refs));
  }
}

// A location stays known if every path has the same value there, or has narrowed its own load to
// the same constant, as a shape check does.
static void merge_memory(Merge *merge) {
  const State *first = merge->states[0];
  for (int i = 0; i < first->known_count; i++) {
    Known known = first->known[i];
    Type type = {0};
    bool is_same = true;
    int path = 0;
    for (Ref value; path < merge->count && (value = recall(merge->states[path], known.address));
         path++) {
      type = join_types(type, type_in(merge->b, merge->states[path], value));
      is_same &= value == known.value;
    }
    if (path < merge->count) continue;
    if (is_same)
      remember(merge->b, known.address, known.value);
    else if (type.kinds == KIND_INT && type.low == type.high)
      remember(merge->b, known.address, constant_word(merge->b, type.low));
  }
}

void merge_states(Builder *b, State **states, int count) {
  Merge merge = {.b = b, .states = states, .count = count, .block = new_block(b)};
  int height = states[0]->stack.count;
  for (int slot = 0; slot < height; slot++) {
    if (line_up(&merge, gather(&merge, NULL, slot))) continue;
    merge.matches.count = 0;
    slot = -1;
  }

  b->state = (State){.block = merge.block};
  merge_facts(&merge);
  merge_memory(&merge);
  for (int slot = 0; slot < height; slot++)
    push(b, merge_values(&merge, gather(&merge, NULL, slot)));
  State merged = b->state;

  for (int path = 0; path < count; path++) {
    b->state = *states[path];
    FOR_EACH (phi, merge.phis)
      move_to_phi(b, phi->merged, phi->refs[path]);
    end_with_jump(b, merge.block);
  }
  b->state = merged;
}
