// Trying a node's cases in turn, and calling the runtime for those with no fast path.
#include "interp/tree/execute.h"
#include "jit/translate/translate.h"

Ref operand(const Builder *b, int index) {
  int first = b->state.stack.count - (int)b->node->child_count;
  return resolve_in(b, &b->state, b->state.stack.items[first + index]);
}

void drop_operands(Builder *b) {
  b->state.stack.count -= (int)b->node->child_count;
}

bool begin_case(Builder *b, Dispatch *dispatch) {
  arrive_at(b, &dispatch->next);
  b->otherwise = --dispatch->cases_left > 0 ? &dispatch->next : NULL;
  return is_reachable(b);
}

void end_case(Builder *b, Dispatch *dispatch, Ref result) {
  if (result != NONE && is_reachable(b)) {
    drop_operands(b);
    push(b, result);
  }
  jump_to(b, &dispatch->done);
}

void end_dispatch(Builder *b, Dispatch *dispatch) {
  b->otherwise = NULL;
  // Only a node with no case at all is still on its way here.
  require(b, constant_bool(b, false));
  arrive_at(b, &dispatch->done);
}

void translate_cases(Builder *b, unsigned fast, CaseTranslator translate) {
  unsigned cases = b->node->state & fast;
  bool has_slow_path = node_is_generic(b->node) || b->node->state & SAW_PRODUCT;
  Dispatch dispatch = {.cases_left = __builtin_popcount(cases) + has_slow_path};
  for (int index = 0; index < CASE_COUNT; index++)
    if (cases & 1 << index && begin_case(b, &dispatch))
      end_case(b, &dispatch, translate(b, 1 << index));
  if (has_slow_path && begin_case(b, &dispatch)) end_case(b, &dispatch, translate_slow_path(b));
  end_dispatch(b, &dispatch);
}

Ref spill_values(Builder *b, const Ref *values, int count, int skip) {
  Ref start = emit_with(b, OP_ADD, scratch(b, skip + count), skip * (int64_t)sizeof(Value));
  for (int i = 0; i < count; i++)
    store(b, OP_STORE, (Address){ALIAS_UNTRACKED, start, NONE, i * (int32_t)sizeof(Value)},
          values[i]);
  return start;
}

Ref finish_call(Builder *b, const void *function, const Ref *arguments, int count, Type type,
                uint64_t changed_aliases) {
  Ref result =
      emit_call(b, constant_address(b, function), arguments, count, type_of_kinds(KIND_ANY));
  forget_memory(b, changed_aliases);
  drop_operands(b);
  push_call_result(b, result, type);
  return NONE;
}

Ref call_runtime(Builder *b, const void *function, Type result, uint64_t changed_aliases) {
  const Node *node = b->node;
  Ref arguments[4] = {constant_address(b, b->engine)};
  int count = 1;
  for (int i = 0; i < (int)node->child_count; i++)
    arguments[count++] = as_word(b, operand(b, i));
  return finish_call(b, function, arguments, count, result, changed_aliases);
}

Ref translate_slow_path(Builder *b) {
  Node *node = b->node;
  Ref operands[3];
  for (int i = 0; i < (int)node->child_count; i++)
    operands[i] = operand(b, i);
  // The slow path counts the operation itself.
  if (b->counter) add_to_counter(b, fixed_address(b, b->counter), -1);
  Ref arguments[] = {constant_address(b, b->scope->call->target), constant_address(b, node),
                     spill_values(b, operands, (int)node->child_count, 0)};
  Family family = node_family(node);
  bool gives_bool =
      family == FAMILY_COMPARISON || family == FAMILY_EQUALITY || family == FAMILY_NEGATION;
  bool writes = family == FAMILY_PROPERTY_WRITE || family == FAMILY_INDEX_WRITE;
  return finish_call(b, perform_operation, arguments, 3,
                     type_of_kinds(gives_bool ? KIND_BOOL : KIND_VALUE), writes ? ALL_MUTABLE : 0);
}
