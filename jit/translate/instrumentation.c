// Counters for listeners, and exits for stress tests. A first reading can skip this file.
#include "jit/translate/instrumentation.h"

void add_to_counter(Builder *b, Address counter, int amount) {
  initialize(b, OP_COUNT_UP, counter, constant_raw(b, amount));
}

// The builder's `counter` tells an exit that the interpreter is about to count the node again.
void count_operation(Builder *b) {
  if (!b->profile->instruments.counts_operations) return;
  b->counter = operation_counter(b->profile, b->node);
  add_to_counter(b, fixed_address(b, b->counter), 1);
}

void uncount_operation(Builder *b) {
  if (b->counter) add_to_counter(b, fixed_address(b, b->counter), -1);
}

static void tally(Builder *b, Ref original, int32_t offset) {
  add_to_counter(b, (Address){ALIAS_UNTRACKED, original, NONE, offset}, 1);
}

void count_direct_call(Builder *b, const Target *target) {
  if (b->profile->instruments.counts_calls)
    tally(b, constant_address(b, target->original), offsetof(Target, tally.direct));
}

void count_indirect_call(Builder *b, Ref target) {
  if (!b->profile->instruments.counts_calls) return;
  Address original = {ALIAS_UNTRACKED, target, NONE, offsetof(Target, original)};
  tally(b, load(b, OP_LOAD, original, type_of_kinds(KIND_ADDRESS)),
        offsetof(Target, tally.indirect));
}

void count_inlined_call(Builder *b, const Target *target) {
  if (b->profile->instruments.counts_calls)
    tally(b, constant_address(b, target->original), offsetof(Target, tally.inlined));
  count_call_in_gcc(b, target);
  count_progress(b);
}

void count_call_in_gcc(Builder *b, const Target *target) {
  if (b->profile->instruments.counts_calls)
    initialize(b, OP_COUNT_IN_GCC, fixed_address(b, &target->original->tally.in_gcc_code),
               constant_raw(b, 1));
}

// One addition serves a whole block, or a chain of inlined calls would be slowed by one for each.
void count_progress(Builder *b) {
  if (!b->profile->instruments.counts_progress || !is_reachable(b)) return;
  Address counter = fixed_address(b, &b->compilation->details.progress);
  FOR_INSTRUCTIONS (ref, b->graph, &b->graph->blocks.items[b->state.block]) {
    Instruction earlier = *instruction_at(b, ref);
    if (earlier.op != OP_COUNT_UP || earlier.a != counter.base) continue;
    Ref amount = constant_raw(b, instruction_at(b, earlier.c)->number + 1);
    b->graph->instructions.items[ref].c = amount;
    return;
  }
  add_to_counter(b, counter, 1);
}

// Says no at irregular intervals, which grow so that a long run still gets somewhere.
static Value survives_stress(Profile *profile) {
  enum { SPREAD = 23, SLOWDOWN = 16 };
  if (profile->instruments.stress_countdown-- > 0) return true;
  profile->instruments.stress_exits++;
  profile->instruments.stress_countdown =
      profile->instruments.stress_exits * 7 % SPREAD + profile->instruments.stress_exits / SLOWDOWN;
  return false;
}

void stress_exit(Builder *b, Node *finished) {
  if (!b->profile->tiering.stress_deopt) return;
  Ref profile = constant_address(b, b->profile);
  Ref answer = emit_call(b, constant_address(b, survives_stress), &profile, 1, raw_type(0, 1));
  exit_unless(b, emit_with(b, OP_EQUAL, answer, true), DEOPT_STRESS, finished);
}
