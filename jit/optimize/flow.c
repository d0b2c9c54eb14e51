// Blocks, branches and labels.
//
// A jump to a label leaves its block open, and saves the state. Only when every path has arrived
// is it known what each must still do, such as allocating an object or feeding a phi.
#include "jit/optimize/builder.h"

void push(Builder *b, Ref ref) {
  LIST_ADD(b->state.stack, ref);
}

Ref pop(Builder *b) {
  return resolve_in(b, &b->state, b->state.stack.items[--b->state.stack.count]);
}

int new_block(Builder *b) {
  LIST_ADD(b->graph->blocks, (Block){0});
  return b->graph->blocks.count - 1;
}

void end_block(Builder *b, Instruction last) {
  append(b, last, (Type){0});
  b->state.block = UNREACHABLE;
}

void end_with_jump(Builder *b, int block) {
  if (is_reachable(b)) b->graph->blocks.items[b->state.block].successors[0] = block;
  end_block(b, (Instruction){.op = OP_JUMP});
}

static State *copy_state(const State *state) {
  State *copy = NEW(State);
  *copy = *state;
  copy->stack.items = NEW_ARRAY(Ref, state->stack.capacity + 1);
  for (int i = 0; i < state->stack.count; i++)
    copy->stack.items[i] = state->stack.items[i];
  return copy;
}

void jump_to(Builder *b, Label *label) {
  if (is_reachable(b)) LIST_ADD(*label, copy_state(&b->state));
  b->state.block = UNREACHABLE;
}

void branch_unless(Builder *b, Ref condition, Label *label, int share) {
  if (!is_reachable(b)) return;
  condition = as_condition(b, condition);
  if (is_constant(b, condition)) {
    if (!instruction_at(b, condition)->number) jump_to(b, label);
    return;
  }
  int if_true = new_block(b), if_false = new_block(b);
  Block *block = &b->graph->blocks.items[b->state.block];
  block->successors[0] = if_true;
  block->successors[1] = if_false;
  end_block(b, (Instruction){.op = OP_BRANCH, .a = condition, .number = share});

  const Fact *before = b->state.facts;
  b->state.block = if_false;
  assume(b, condition, false);
  jump_to(b, label);
  b->state.facts = before;
  b->state.block = if_true;
  assume(b, condition, true);
}

void arrive_at(Builder *b, Label *label) {
  if (!label->count) return;
  b->shared_exit = (Instruction){0};
  jump_to(b, label);
  if (label->count == 1)
    b->state = *label->items[0];
  else
    merge_states(b, label->items, label->count);
  *label = (Label){0};
}
