// Carrying on in the middle of an expression, for a frame that compiled code has left.
//
// The interpreter normally keeps its place on the C stack. Here there is none, so the walk goes
// up the tree instead: each parent takes its child's value and does what it had left to do.
#include "interp/tree/execute.h"

typedef struct Pending {
  Value *values;
  int count;
} Pending;

static Value finish_operation(Node *node, Frame *frame, const Node *child, Value value,
                              Pending *pending) {
  Value *operands = allocate_store(HOLDS_VALUES, node->child_count * sizeof(Value));
  uint32_t done = 0;
  while (node->children[done] != child)
    done++;
  pending->count -= (int)done;
  for (uint32_t i = 0; i < done; i++)
    store_value(&operands[i], take_value(&pending->values[(uint32_t)pending->count + i]));
  store_value(&operands[done], value);
  for (uint32_t i = done + 1; i < node->child_count; i++)
    store_value(&operands[i], execute(node->children[i], frame));
  return perform(node, frame, operands);
}

static Value finish_expression(Node *node, Frame *frame, const Node *child, Value value,
                               Pending *pending) {
  if (node->kind != NODE_AND && node->kind != NODE_OR)
    return finish_operation(node, frame, child, value, pending);
  return child == node->children[0] ? continue_logical(node, frame, value)
                                    : require_boolean(node, frame, value);
}

static Value finish_statement(Node *node, Frame *frame, Value value) {
  switch (node->kind) {
  case NODE_IF: return continue_if(node, frame, value);
  case NODE_LOOP: return continue_iteration(node, frame, value);
  case NODE_RETURN: return value;
  default: return execute_next(node, frame);
  }
}

// Apart, so that none of its values stays on the stack while the loops run; see stale.c.
__attribute__((noinline)) static Value finish_expressions(Frame *frame, Node **finished,
                                                          Value *values, int count) {
  Pending pending = {values, count - 1};
  Value value = take_value(&values[count - 1]);
  for (Node *node = (*finished)->parent; !node_has(node, IS_STATEMENT); node = node->parent) {
    value = finish_expression(node, frame, *finished, value, &pending);
    *finished = node;
  }
  return value;
}

Value resume(Frame *frame, Node *finished, Value *values, int count, const Node *stop) {
  Value value = finish_expressions(frame, &finished, values, count);
  Node *node = finished->parent;
  Value signal = finish_statement(node, frame, value);
  for (; node && node != stop; node = node->parent) {
    if (node->kind != NODE_LOOP) continue;
    if (signal == VALUE_CONTINUE) signal = run_iterations(node, frame);
    if (signal == VALUE_BREAK) signal = execute_next(node, frame);
  }
  return signal;
}
