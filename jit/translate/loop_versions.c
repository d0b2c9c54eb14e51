// Loop versioning, an optimization that a first reading can skip. It takes bounds checks and tag
// tests out of a loop:
//
//   for (i = 0; i < n; i = i + 1) { sum = sum + a[i + 1]; }
//
// A first translation only gathers conditions. At the bounds check, the path has passed `i < n`,
// and neither n nor the array's size changes in the loop. So no check can fail if n + 1 <= size,
// which is a Bound. At the addition, the element's tag is tested, which cannot fail unless the
// array is mixed. That translation is taken back, and the loop becomes
//
//   if (a is not mixed && n + 1 <= size) { the loop without checks } else { with them }
//
// This must be a branch and not a guard. The loop might end early, by a `break`, and then no node
// would learn anything from the exit, which would be taken again and again.
#include "interp/values/array.h"
#include "jit/operations/arrays.h"
#include "jit/translate/loops.h"

static bool is_invariant(const Builder *b, Ref ref) {
  return ref < b->loops.start || is_constant(b, ref);
}

// A constant goes into the margin, since its Ref may be taken back with this try.
static Bound bound_by(const Builder *b, Ref limit, bool is_strict) {
  if (!is_constant(b, limit)) return (Bound){.limit = limit, .margin = !is_strict};
  return (Bound){.margin = as_int((Value)instruction_at(b, limit)->number) + !is_strict};
}

// Finds where a falling counter starts, or the iteration's first test that has put an invariant
// limit on it. The bound is then for an index that is the counter itself.
static bool find_limit(const Builder *b, Ref counter, Bound *bound) {
  Ref ceiling = info_of(b, counter)->ceiling;
  bool is_found = ceiling != NONE && counter >= b->loops.start;
  if (is_found) *bound = bound_by(b, ceiling, false);
  for (const Fact *fact = b->state.facts; fact && fact != b->loops.versions->before;
       fact = fact->older) {
    const Instruction *test = instruction_at(b, fact->ref);
    if (fact->bucket != ABOUT_TYPE || test->op != OP_LESS || fact->type.low != fact->type.high)
      continue;
    bool is_strict = fact->type.low; // Else it is `limit < counter` that was false.
    Ref limit = is_strict ? test->b : test->a;
    if ((is_strict ? test->a : test->b) != counter || !is_invariant(b, limit) ||
        !is_only(b, limit, KIND_INT))
      continue;
    *bound = bound_by(b, limit, is_strict);
    is_found = true;
  }
  return is_found;
}

// What would keep this index below this size in every iteration.
static bool find_bound(const Builder *b, Ref index, Ref size, Bound *bound) {
  const Instruction *sum = instruction_at(b, index);
  bool is_exact =
      sum->op == OP_CHECKED_ADD || (sum->op == OP_ADD && !may_overflow(b, OP_ADD, sum->a, sum->b));
  bool has_offset = is_exact && is_constant(b, sum->b);
  int64_t offset = has_offset ? as_int((Value)instruction_at(b, sum->b)->number) : 0;
  if (size >= b->loops.start || known_type(b, index).low < 0 ||
      !find_limit(b, has_offset ? sum->a : index, bound))
    return false;
  bound->size = size;
  bound->margin += offset;
  return bound->margin >= -MAX_ARRAY_SIZE && bound->margin <= MAX_ARRAY_SIZE;
}

bool is_known_in_bounds(Builder *b, Ref index, Ref size) {
  Versions *versions = b->loops.versions;
  Bound wanted;
  if (!versions || !is_reachable(b) || !find_bound(b, index, size, &wanted)) return false;
  if (wanted.limit == size && wanted.margin <= 0) return true;
  FOR_EACH (bound, versions->bounds) {
    if (bound->limit != wanted.limit || bound->size != size) continue;
    if (versions->are_checked) return wanted.margin <= bound->margin;
    bound->margin = MAX(bound->margin, wanted.margin);
    return false;
  }
  if (!versions->are_checked) ARENA_ADD(b->arena, versions->bounds, wanted);
  return false;
}

void note_int_guard(Builder *b, Ref value) {
  Versions *versions = b->loops.versions;
  Ref array = info_of(b, value)->array;
  if (!versions || versions->are_checked || !is_reachable(b) || array == NONE ||
      array >= b->loops.start || value < b->loops.start || is_only(b, value, KIND_INT))
    return;
  FOR_EACH (listed, versions->int_arrays)
    if (*listed == array) return;
  ARENA_ADD(b->arena, versions->int_arrays, array);
}

void check_versions(Builder *b, Versions *versions, Label *otherwise) {
  FOR_EACH (array, versions->int_arrays)
    if (is_only(b, *array, KIND_ARRAY))
      branch_unless(b, emit_with(b, OP_EQUAL, load_is_mixed(b, *array), false), otherwise,
                    CERTAIN - 1);
  FOR_EACH (bound, versions->bounds) {
    Ref room = emit_with_int(b, OP_SUBTRACT, bound->size, bound->margin);
    Ref limit = bound->limit == NONE ? constant_int(b, 0) : bound->limit;
    branch_unless(b, negation(b, emit(b, OP_LESS, room, limit)), otherwise, CERTAIN - 1);
  }
  versions->are_checked = true;
}
