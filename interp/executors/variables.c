// Constants, captured variables and the making of closures. None of these nodes speculates.
#include "interp/constants.h"
#include "interp/tree/execute.h"
#include "interp/values/closure.h"

// A constant never changes once it is set, so the node becomes a literal.
static Value execute_read_constant(Node *node, Frame *frame) {
  Engine *engine = frame->target->engine;
  Value value = read_constant(engine, node->named.constant);
  if (value == VALUE_FAILED) throw_failure(engine, frame, node);
  node->kind = NODE_CONSTANT;
  node->execute = execute_constant;
  return node->constant = value;
}

static Value execute_read_captured(Node *node, Frame *frame) {
  return as_closure(frame->slots[node->slot])->captures[node->captured.index];
}

ALWAYS_INLINE Value evaluate_box(Node *node, Frame *frame) {
  return node->kind == NODE_READ_CAPTURED ? execute_read_captured(node, frame)
                                          : frame->slots[node->slot];
}

ALWAYS_INLINE Value read_box(Value box) {
  Value value = as_box(box)->value;
  return value == VALUE_UNSET ? VALUE_NULL : value;
}

static Value execute_read_box(Node *node, Frame *frame) {
  return read_box(evaluate_box(node->children[0], frame));
}

static Value execute_write_box(Node *node, Frame *frame) {
  Value box = evaluate_box(node->children[0], frame);
  return set_box(box, evaluate(node->children[1], frame));
}

static Value execute_closure(Node *node, Frame *frame) {
  Closure *closure = closure_allocate(node->expression, node->child_count);
  for (uint32_t i = 0; i < node->child_count; i++)
    closure->captures[i] = evaluate(node->children[i], frame);
  return from_cell(closure);
}

Executor variable_executor(const Node *node) {
  switch (node->kind) {
  case NODE_READ_CONSTANT: return execute_read_constant;
  case NODE_READ_CAPTURED: return execute_read_captured;
  case NODE_CLOSURE: return node->child_count < MAX_OBJECT_CAPACITY ? execute_closure : NULL;
  case NODE_READ_BOX: return execute_read_box;
  case NODE_WRITE_BOX: return execute_write_box;
  default: return NULL;
  }
}

Value perform_variable(Node *node, Frame *frame, const Value *operands) {
  Engine *engine = frame->target->engine;
  switch (node->kind) {
  case NODE_WRITE_LOCAL: return frame->slots[node->slot] = operands[0];
  case NODE_SET_CONSTANT: return set_constant(engine, node->named.constant, operands[0]);
  case NODE_NEW_BOX: return box_new(node->child_count ? operands[0] : empty_box_value(engine));
  case NODE_READ_BOX: return read_box(operands[0]);
  case NODE_WRITE_BOX: return set_box(operands[0], operands[1]);
  default: return closure_new(node->expression, operands, node->child_count);
  }
}
