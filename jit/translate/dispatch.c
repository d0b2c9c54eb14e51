// Trying a node's cases in turn, and calling the runtime for those with no fast path.
//
// An Add that has met small integers and floats becomes
//
//         unless both are integers and the sum fits, go to next;  result = the sum;  go to done
//   next: guard that both are floats;  result = their sum
//   done: a phi of the results
//
// One that has met only integers has just a last case, and so only guards and no branch.
#include "interp/tree/execute.h"
#include "jit/translate/instrumentation.h"

Ref operand(const Builder *b, int index) {
  return peek(b, (int)b->node->child_count - 1 - index);
}

void drop_operands(Builder *b) {
  if (is_reachable(b)) b->state.stack.count -= (int)b->node->child_count;
}

void set_result(Builder *b, Ref result) {
  drop_operands(b);
  push(b, result);
}

bool next_case(Builder *b, Dispatch *dispatch) {
  if (dispatch->begun) jump_to(b, &dispatch->done); // The case before this one has its result.
  arrive_at(b, &dispatch->next);
  dispatch->otherwise = ++dispatch->begun < dispatch->count ? &dispatch->next : OR_EXIT;
  return is_reachable(b);
}

void end_dispatch(Builder *b, Dispatch *dispatch) {
  if (!dispatch->count) require(b, constant_bool(b, false), OR_EXIT);
  arrive_at(b, &dispatch->done);
}

void translate_cases(Builder *b, const FastPath *paths) {
  unsigned state = b->node->state;
  bool has_slow_path = node_is_generic(b->node) || state & SAW_PRODUCT;
  Dispatch dispatch = {.count = has_slow_path};
  for (const FastPath *path = paths; path->which; path++)
    dispatch.count += (state & path->which) != 0;
  for (const FastPath *path = paths; path->which; path++)
    if (state & path->which && next_case(b, &dispatch))
      path->translate(b, path->which, dispatch.otherwise);
  if (has_slow_path && next_case(b, &dispatch)) translate_slow_path(b);
  end_dispatch(b, &dispatch);
}

Ref spill_values(Builder *b, const Ref *values, int count, int skip) {
  Ref start = emit_with(b, OP_ADD, scratch(b, skip + count), skip * (int64_t)sizeof(Value));
  for (int i = 0; i < count; i++)
    store(b, OP_STORE, (Address){ALIAS_UNTRACKED, start, NONE, i * (int32_t)sizeof(Value)},
          values[i]);
  return start;
}

void finish_call(Builder *b, const void *function, const Ref *arguments, int count, Type type,
                 uint64_t changed_aliases) {
  Ref result =
      emit_call(b, constant_address(b, function), arguments, count, type_of_kinds(KIND_ANY));
  forget_memory(b, changed_aliases);
  set_call_result(b, result, type);
}

void call_runtime(Builder *b, const void *function, Type result, uint64_t changed_aliases) {
  const Node *node = b->node;
  Ref arguments[4] = {constant_address(b, b->engine)};
  int count = 1;
  for (int i = 0; i < (int)node->child_count; i++)
    arguments[count++] = as_word(b, operand(b, i));
  finish_call(b, function, arguments, count, result, changed_aliases);
}

void translate_slow_path(Builder *b) {
  Node *node = b->node;
  Ref operands[3];
  for (int i = 0; i < (int)node->child_count; i++)
    operands[i] = operand(b, i);
  uncount_operation(b); // The slow path counts it itself.
  Ref arguments[] = {constant_address(b, b->scope->call->target), constant_address(b, node),
                     spill_values(b, operands, (int)node->child_count, 0)};
  Family family = node_family(node);
  bool gives_bool =
      family == FAMILY_COMPARISON || family == FAMILY_EQUALITY || family == FAMILY_NEGATION;
  bool writes = family == FAMILY_PROPERTY_WRITE || family == FAMILY_INDEX_WRITE;
  finish_call(b, perform_operation, arguments, 3,
              type_of_kinds(gives_bool ? KIND_BOOL : KIND_VALUE), writes ? ALL_MUTABLE : 0);
}
