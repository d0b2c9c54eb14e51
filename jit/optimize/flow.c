// Blocks, branches and labels.
//
// A jump to a label leaves its block open, and saves the state. Only when every path has arrived
// is it known what each must still do, such as allocating an object or feeding a phi.
#include "jit/optimize/builder.h"

#include <assert.h>

void push(Builder *b, Ref ref) {
  if (!is_reachable(b)) return;
  assert(ref != UNREACHED);
  ARENA_ADD(b->arena, b->state.stack, ref);
}

Ref peek(const Builder *b, int depth) {
  if (!is_reachable(b)) return UNREACHED;
  return resolved(b, b->state.stack.items[b->state.stack.count - 1 - depth]);
}

Ref pop(Builder *b) {
  Ref top = peek(b, 0);
  if (is_reachable(b)) b->state.stack.count--;
  return top;
}

int new_block(Builder *b) {
  ARENA_ADD(b->arena, b->graph->blocks, (Block){0});
  return b->graph->blocks.count - 1;
}

void end_block(Builder *b, Instruction last) {
  append(b, last, (Type){0});
  b->state.block = NO_BLOCK;
}

void end_with_jump(Builder *b, int block) {
  if (is_reachable(b)) b->graph->blocks.items[b->state.block].successors[0] = block;
  end_block(b, (Instruction){.op = OP_JUMP});
}

// All but the facts, which the present path must take on with adopt_facts().
static void copy_values(Builder *b, State *to, const State *from) {
  to->block = from->block;
  ARENA_RESERVE(b->arena, to->stack, from->stack.count + 1);
  to->stack.count = from->stack.count;
  memcpy(to->stack.items, from->stack.items, (size_t)from->stack.count * sizeof(Ref));
  to->virtuals = from->virtuals;
  to->known_count = from->known_count;
  memcpy(to->known, from->known, (size_t)from->known_count * sizeof(Known));
}

void update_saved_state(Builder *b, State *saved) {
  copy_values(b, saved, &b->state);
  saved->facts = b->state.facts;
}

State *save_state(Builder *b) {
  State *saved = b->caches.spare_states ? b->caches.spare_states : ARENA_ZEROED(b->arena, State, 1);
  b->caches.spare_states = saved->next;
  saved->next = NULL;
  update_saved_state(b, saved);
  return saved;
}

void restore_state(Builder *b, const State *saved) {
  copy_values(b, &b->state, saved);
  adopt_facts(b, saved->facts);
}

void release_state(Builder *b, State *saved) {
  saved->next = b->caches.spare_states;
  b->caches.spare_states = saved;
}

void forward_paths(Label *from, Label *to) {
  if (!from->first) return;
  *(to->last ? &to->last->next : &to->first) = from->first;
  to->last = from->last;
  *from = (Label){0};
}

void rewind_label(Builder *b, Label *label, Label earlier) {
  for (State *state = earlier.last ? earlier.last->next : label->first, *next; state;
       state = next) {
    next = state->next;
    release_state(b, state);
  }
  if (earlier.last) earlier.last->next = NULL;
  *label = earlier;
}

void jump_to(Builder *b, Label *label) {
  if (!is_reachable(b)) return;
  State *saved = save_state(b);
  forward_paths(&(Label){saved, saved}, label);
  b->state.block = NO_BLOCK;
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

  Fact *before = b->state.facts;
  b->state.block = if_false;
  assume(b, condition, false);
  jump_to(b, label);
  adopt_facts(b, before);
  b->state.block = if_true;
  assume(b, condition, true);
}

void arrive_at(Builder *b, Label *label) {
  if (!label->first) return;
  b->caches.shared_exit = (Instruction){0};
  jump_to(b, label);
  if (label->first == label->last)
    restore_state(b, label->first);
  else
    merge_paths(b, label);
  rewind_label(b, label, (Label){0});
}
