// Takes bounds checks and tag tests out of a loop, by making two versions of it.
//
// In `for (i = 0; i < n; i = i + 1) { a[i + 1] = i; }` no check can fail if n + 1 <= length(a).
// That cannot be a guard, since the loop might end early and its node would then learn nothing. So
// it is a branch, to a version without those checks or to one with them. The same branch asks
// whether the arrays that the loop takes integers from hold nothing else.
#include "interp/values/array.h"
#include "jit/translate/translate.h"

static bool is_invariant(const Builder *b, Ref ref) {
  return ref < b->loop_start || is_constant(b, ref);
}

// A constant may not outlive this try.
static Bound bound_by(const Builder *b, Ref limit, bool is_strict) {
  if (!is_constant(b, limit)) return (Bound){.limit = limit, .margin = !is_strict};
  return (Bound){.margin = as_int((Value)instruction_at(b, limit)->number) + !is_strict};
}

// Finds where a falling counter starts, or the iteration's first test that has put an invariant
// limit on it. The bound is then for an index that is the counter itself.
static bool find_limit(const Builder *b, Ref counter, Bound *bound) {
  Ref ceiling = info_of(b, counter)->ceiling;
  bool is_found = ceiling != NONE && counter >= b->loop_start;
  if (is_found) *bound = bound_by(b, ceiling, false);
  for (const Fact *fact = b->state.facts; fact && fact != b->versions->before; fact = fact->older) {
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
  if (size >= b->loop_start || known_type(b, index).low < 0 ||
      !find_limit(b, has_offset ? sum->a : index, bound))
    return false;
  bound->size = size;
  bound->margin += offset;
  return bound->margin >= -MAX_ARRAY_SIZE && bound->margin <= MAX_ARRAY_SIZE;
}

bool is_known_in_bounds(Builder *b, Ref index, Ref size) {
  Versions *versions = b->versions;
  Bound wanted;
  if (!versions || !find_bound(b, index, size, &wanted)) return false;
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

void wish_for_int(Builder *b, Ref value) {
  Versions *versions = b->versions;
  Ref array = info_of(b, value)->array;
  if (!versions || versions->are_checked || array == NONE || array >= b->loop_start ||
      value < b->loop_start || is_only(b, value, KIND_INT))
    return;
  FOR_EACH (wished, versions->int_arrays)
    if (*wished == array) return;
  ARENA_ADD(b->arena, versions->int_arrays, array);
}

void check_versions(Builder *b, Versions *versions, Label *otherwise) {
  FOR_EACH (array, versions->int_arrays)
    if (is_reachable(b) && is_only(b, *array, KIND_ARRAY))
      branch_unless(b, emit_with(b, OP_EQUAL, load_is_mixed(b, *array), false), otherwise,
                    CERTAIN - 1);
  FOR_EACH (bound, versions->bounds) {
    Ref room = emit_with_int(b, OP_SUBTRACT, bound->size, bound->margin);
    Ref limit = bound->limit == NONE ? constant_int(b, 0) : bound->limit;
    branch_unless(b, negation(b, emit(b, OP_LESS, room, limit)), otherwise, CERTAIN - 1);
  }
  versions->are_checked = true;
}
