// Merging paths: what all of them know stays known, and values that differ meet in a phi.
//
//                 x                    y         p
//   first path    1                    v4        virtual [v4, 5]
//   second path   v7, from 2 to 9      v4        virtual [v4, 6]
//   merged        a phi, from 1 to 9   v4        virtual [v4, a phi]
//
// Each path then ends with a move to each phi, and a jump to the new block.
//
// Virtual objects stay virtual, as p does, if they line up: they have one layout, and each is
// matched with the same partners wherever it appears. If q were the same object as p on the first
// path only, no merged object could stand for both, so each path would first allocate its own.
// Start at merge_paths(), at the end.
#include "jit/optimize/builder.h"

#include <sys/param.h>

// Variables that hold the same values share a phi, if they are no more than this many phis apart.
enum { PHI_SEARCH_DEPTH = 16 };

// One value from each path.
typedef struct Match {
  Ref *refs;
  Ref merged;
  Type type;       // The join of their types.
  Address address; // Where they were found, if in memory.
} Match;

// A value whose type every path so far has narrowed since they split.
typedef struct Narrowing {
  Ref ref;
  Type type;
} Narrowing;

typedef struct Merge {
  Builder *b;
  State **states;
  int count;
  Fact *shared_facts;
  bool keeps_virtuals; // No path has made, changed or moved one since they split.
  LIST(Match) matches; // Of virtual objects.
  LIST(Match) phis;
  LIST(Match) loads; // Of locations that every path knows, with different values.
  LIST(Narrowing) narrowings;
} Merge;

Type unboxed_type(Type type) {
  bool is_float = type.kinds && !(type.kinds & ~KIND_ANY_FLOAT);
  return is_float ? type_of_kinds(KIND_FLOAT) : type;
}

static void set_phi_type(Builder *b, Ref phi, Type type) {
  type = unboxed_type(type);
  Representation representation = type.kinds == KIND_FLOAT  ? FLOAT
                                  : type.kinds == KIND_BOOL ? BOOL
                                                            : WORD;
  if (representation == BOOL) type = (Type){KIND_BOOL, 0, 1};
  // Tagging a float may box it.
  if (representation == WORD && type.kinds & KIND_FLOAT) type.kinds |= KIND_BOXED_FLOAT;
  b->graph->instructions.items[phi].representation = representation;
  info_of(b, phi)->type = type;
}

Ref new_phi(Builder *b, Type type) {
  Ref phi = append(b, (Instruction){.op = OP_PHI}, type);
  set_phi_type(b, phi, type);
  return phi;
}

void move_to_phi(Builder *b, Ref phi, Ref value) {
  Representation wanted = instruction_at(b, phi)->representation;
  Ref converted = wanted == FLOAT  ? as_double(b, value)
                  : wanted == BOOL ? as_condition(b, value)
                                   : as_word(b, value);
  append(b, (Instruction){.op = OP_MOVE, .a = phi, .b = converted}, (Type){0});
}

static const Virtual *virtual_on(const Merge *merge, const Ref *refs, int path) {
  return virtual_in(merge->b, merge->states[path], refs[path]);
}

// A stack slot on each path or, given `objects`, a field. NULL if it is dead on any.
static Ref *gather(const Merge *merge, const Ref *objects, int index) {
  Ref *refs = ARENA_TAKE(merge->b->arena, Ref, merge->count);
  for (int path = 0; path < merge->count; path++) {
    const State *state = merge->states[path];
    Ref ref = objects ? virtual_on(merge, objects, path)->fields[index] : state->stack.items[index];
    if (ref == DEAD_SLOT) return NULL;
    refs[path] = resolved_in(merge->b, state, ref);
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
    restore_state(merge->b, merge->states[path]);
    materialize(merge->b, refs[path]);
    update_saved_state(merge->b, merge->states[path]);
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
  ARENA_ADD(merge->b->arena, merge->matches, (Match){.refs = refs});
  for (int i = 0; i < virtual_on(merge, refs, 0)->count; i++)
    if (!line_up(merge, gather(merge, refs, i))) return false;
  return true;
}

static bool holds_virtual(const Merge *merge, int slot) {
  for (int path = 0; path < merge->count; path++) {
    const State *state = merge->states[path];
    if (instruction_at(merge->b, state->stack.items[slot])->op == OP_VIRTUAL) return true;
  }
  return false;
}

// The first slot from this one on that is live, or the stack's height. A function with thousands of
// variables has long runs of dead ones.
static int skip_dead_slots(const State *state, int slot) {
  enum { RUN = 128 };
  static const Ref dead[RUN] = {DEAD_SLOT};
  const Ref *stack = state->stack.items;
  while (slot + RUN <= state->stack.count && !memcmp(stack + slot, dead, sizeof dead))
    slot += RUN;
  while (slot < state->stack.count && stack[slot] == DEAD_SLOT)
    slot++;
  return slot;
}

static bool is_same_on_all_paths(const Merge *merge, int slot) {
  for (int path = 1; path < merge->count; path++)
    if (merge->states[path]->stack.items[slot] != merge->states[0]->stack.items[slot]) return false;
  return true;
}

static bool can_keep_virtuals(const Merge *merge) {
  const State *first = merge->states[0];
  for (int path = 1; path < merge->count; path++)
    if (merge->states[path]->virtuals != first->virtuals) return false;
  for (int slot = 0; first->virtuals && (slot = skip_dead_slots(first, slot)) < first->stack.count;
       slot++)
    if (!is_same_on_all_paths(merge, slot) && holds_virtual(merge, slot)) return false;
  return true;
}

static void line_up_stacks(Merge *merge) {
  const State *first = merge->states[0];
  for (int slot = 0; (slot = skip_dead_slots(first, slot)) < first->stack.count; slot++) {
    if (!holds_virtual(merge, slot) || line_up(merge, gather(merge, NULL, slot))) continue;
    merge->matches.count = 0;
    slot = -1;
  }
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

static bool are_all_same(const Merge *merge, const Ref *refs) {
  for (int path = 1; path < merge->count; path++)
    if (refs[path] != refs[0]) return false;
  return true;
}

// A new phi gets its type later, from join_path_types().
static Ref merge_values(Merge *merge, Ref *refs) {
  if (!refs) return DEAD_SLOT;
  if (virtual_on(merge, refs, 0)) {
    FOR_EACH (match, merge->matches)
      if (count_equal(merge, match->refs, refs) == merge->count) return merge_objects(merge, match);
  }
  if (are_all_same(merge, refs)) return refs[0];
  for (int i = MAX(0, merge->phis.count - PHI_SEARCH_DEPTH); i < merge->phis.count; i++)
    if (count_equal(merge, merge->phis.items[i].refs, refs) == merge->count)
      return merge->phis.items[i].merged;
  Ref phi = new_phi(merge->b, (Type){0});
  ARENA_ADD(merge->b->arena, merge->phis, (Match){.refs = refs, .merged = phi});
  return phi;
}

// Most slots are the same on every path.
static Ref merge_slot(Merge *merge, int slot) {
  Ref first = merge->states[0]->stack.items[slot];
  bool is_plain = merge->keeps_virtuals || instruction_at(merge->b, first)->op != OP_VIRTUAL;
  return is_plain && is_same_on_all_paths(merge, slot)
             ? first
             : merge_values(merge, gather(merge, NULL, slot));
}

// Paths mostly know the same locations in the same order.
static Ref contents_like(const State *state, const Known *known, int index) {
  bool is_alike = index < state->known_count && !memcmp(&state->known[index], known, sizeof *known);
  return is_alike ? known->value : known_contents(state, known->address);
}

// A location stays known if every path has the same value there. So does one where each path has
// narrowed its own load to the same constant, as a shape check does; see keep_joined_types().
static void merge_memory(Merge *merge) {
  Builder *b = merge->b;
  const State *first = merge->states[0];
  Ref *refs = ARENA_TAKE(b->arena, Ref, merge->count);
  for (int i = 0; i < first->known_count; i++) {
    const Known *known = &first->known[i];
    int path = 0;
    while (path < merge->count && (refs[path] = contents_like(merge->states[path], known, i)))
      path++;
    if (path < merge->count) continue;
    if (are_all_same(merge, refs)) {
      record_contents(b, known->address, known->value);
      continue;
    }
    ARENA_ADD(b->arena, merge->loads, (Match){.refs = refs, .address = known->address});
    refs = ARENA_TAKE(b->arena, Ref, merge->count);
  }
}

// Compares each path with the one before it. Those split recently, so the search is short.
static Fact *find_shared_facts(const Merge *merge) {
  Fact *oldest = merge->states[0]->facts;
  for (int path = 1; oldest && path < merge->count; path++) {
    Fact *shared = shared_facts(merge->states[path - 1]->facts, merge->states[path]->facts);
    if (!shared || shared->depth < oldest->depth) oldest = shared;
  }
  return oldest;
}

static void list_narrowings(Merge *merge) {
  Builder *b = merge->b;
  for (const Fact *fact = b->state.facts; fact != merge->shared_facts; fact = fact->older)
    if (info_of(b, fact->ref)->fact == fact)
      ARENA_ADD(b->arena, merge->narrowings, (Narrowing){fact->ref, fact->type});
}

static void join_narrowings(Merge *merge) {
  int kept = 0, shared_depth = merge->shared_facts ? merge->shared_facts->depth : 0;
  FOR_EACH (narrowing, merge->narrowings) {
    const Fact *fact = info_of(merge->b, narrowing->ref)->fact;
    if (fact && fact->depth > shared_depth)
      merge->narrowings.items[kept++] =
          (Narrowing){narrowing->ref, join_types(narrowing->type, fact->type)};
  }
  merge->narrowings.count = kept;
}

// adopt_facts() takes time, so all that needs a path's types is done in one visit.
static void join_path_types(Merge *merge, int path) {
  Builder *b = merge->b;
  adopt_facts(b, merge->states[path]->facts);
  FOR_EACH (phi, merge->phis)
    phi->type = join_types(phi->type, known_type(b, phi->refs[path]));
  FOR_EACH (load, merge->loads)
    load->type = join_types(load->type, known_type(b, load->refs[path]));
  if (path == 0)
    list_narrowings(merge);
  else
    join_narrowings(merge);
}

static void leave_path(Merge *merge, int path, int block) {
  Builder *b = merge->b;
  b->state.block = merge->states[path]->block;
  if (merge->phis.count) adopt_facts(b, merge->states[path]->facts);
  FOR_EACH (phi, merge->phis)
    move_to_phi(b, phi->merged, phi->refs[path]);
  end_with_jump(b, block);
}

static void keep_joined_types(Merge *merge) {
  Builder *b = merge->b;
  adopt_facts(b, merge->shared_facts);
  FOR_EACH (narrowing, merge->narrowings)
    narrow(b, narrowing->ref, narrowing->type);
  FOR_EACH (load, merge->loads)
    if (!(load->type.kinds & ~KIND_RANGED) && load->type.low == load->type.high)
      record_contents(b, load->address, constant_number(b, load->type.kinds, load->type.low));
}

static void list_states(Merge *merge, const Label *label) {
  for (const State *state = label->first; state; state = state->next)
    merge->count++;
  State **states = merge->states = ARENA_TAKE(merge->b->arena, State *, merge->count);
  for (State *state = label->first; state; state = state->next)
    *states++ = state;
}

void merge_paths(Builder *b, const Label *label) {
  Merge merge = {.b = b};
  list_states(&merge, label);
  merge.keeps_virtuals = can_keep_virtuals(&merge);
  if (!merge.keeps_virtuals) line_up_stacks(&merge);

  int block = b->state.block = new_block(b), height = label->first->stack.count;
  b->state.virtuals = merge.keeps_virtuals ? label->first->virtuals : NULL;
  b->state.known_count = 0;
  ARENA_RESERVE(b->arena, b->state.stack, height);
  b->state.stack.count = height;
  memset(b->state.stack.items, DEAD_SLOT, (size_t)height * sizeof(Ref));
  for (int slot = 0; (slot = skip_dead_slots(label->first, slot)) < height; slot++)
    b->state.stack.items[slot] = merge_slot(&merge, slot);
  merge_memory(&merge);

  merge.shared_facts = find_shared_facts(&merge);
  for (int path = 0; path < merge.count; path++)
    join_path_types(&merge, path);
  FOR_EACH (phi, merge.phis)
    set_phi_type(b, phi->merged, phi->type);
  for (int path = merge.count - 1; path >= 0; path--)
    leave_path(&merge, path, block);
  b->state.block = block;
  keep_joined_types(&merge);
}
