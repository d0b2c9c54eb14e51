// The interpreter's half of deoptimization: carrying on in the middle of an expression, in a frame
// that compiled code has left.
//
// The interpreter normally keeps its place on the C stack. Here there is none, so the walk goes up
// the tree instead: each parent takes its child's value and does what it had left to do.
//
// Say that a guard fails at the `*` of `x = f() + a * b;`. The exit hands over the node `b` as
// finished, with the values [result of f(), a, b]. Multiply takes the last two and performs, which
// rewrites it. Add takes the first and the product, and WriteLocal the sum. Then the next statement
// runs as usual. Nothing runs twice, f() least of all.
#include "interp/tree/execute.h"

// A stack of the operands that are evaluated and wait for their operation.
typedef struct Pending {
  Value *values;
  int count;
} Pending;

// The operands before `child` are pending, and those after it have yet to run.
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
  if (node->kind == NODE_WRITE_LOCAL) return frame->slots[node->slot] = value;
  if (node->kind != NODE_AND && node->kind != NODE_OR)
    return finish_operation(node, frame, child, value, pending);
  return child == node->children[0] ? continue_logical(node, frame, value)
                                    : require_boolean(node, frame, value);
}

// `value` is that of the statement's expression or condition.
static Value finish_statement(Node *node, Frame *frame, Value value) {
  switch (node->kind) {
  case NODE_IF: return continue_if(node, frame, value);
  case NODE_LOOP: return continue_iteration(node, frame, value);
  case NODE_RETURN: return value;
  case NODE_EXPRESSION: return execute_next(node, frame);
  case NODE_BLOCK:
  case NODE_BREAK:
  case NODE_CONTINUE: LABELS_OF(EXPRESSION_KINDS) break;
  }
  abort(); // None of these is a statement with an expression in it.
}

// Goes up to the statement. It is not inlined, so that its values leave the stack; see stale.c.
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
  Value outcome = finish_statement(node, frame, value);
  // The loops around the statement have no C frame to return to, so they are finished here.
  for (; node && node != stop; node = node->parent) {
    if (node->kind != NODE_LOOP) continue;
    if (outcome == VALUE_CONTINUE) outcome = run_iterations(node, frame);
    if (outcome == VALUE_BREAK) outcome = execute_next(node, frame);
  }
  return outcome;
}
