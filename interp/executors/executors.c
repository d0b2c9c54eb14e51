// An optimization, which a first reading can skip: the choice of a fast executor, and those for
// conditions, assignments and closures.
#include "interp/executors/executors.h"

#include "interp/values/closure.h"

static Value execute_known_logical(Node *node, Frame *frame) {
  Value left = execute(node->children[0], frame);
  if (UNLIKELY(!is_bool(left) || !(node->state & (left == VALUE_TRUE ? SAW_TRUE : SAW_FALSE))))
    return continue_logical(node, frame, left);
  if (left == from_bool(node->kind == NODE_OR)) return left;
  Value right = execute(node->children[1], frame);
  return LIKELY(is_bool(right)) ? right : require_boolean(node, frame, right);
}

static Value execute_known_if(Node *node, Frame *frame) {
  Value condition = execute(node->children[CONDITION], frame);
  if (condition == VALUE_TRUE) return take_branch(node, frame, true);
  if (LIKELY(condition == VALUE_FALSE)) return take_branch(node, frame, false);
  return continue_if(node, frame, condition);
}

static Value execute_assignment(Node *statement, Frame *frame) {
  Node *write = statement->children[0];
  frame->slots[write->slot] = evaluate_compound(write->children[0], frame);
  return execute_next(statement, frame);
}

// A box is in a variable or a capture.
ALWAYS_INLINE Value evaluate_box(Node *node, Frame *frame) {
  Value held = frame->slots[node->slot];
  return node->kind == NODE_READ_CAPTURED ? as_closure(held)->captures[node->captured.index] : held;
}

static Value execute_read_box(Node *node, Frame *frame) {
  return unset_to_null(as_box(evaluate_box(node->children[0], frame))->value);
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

// Those that act for an operator, an access or a call, and so bypass the `performed` hook.
static Executor specialized_executor(Node *node) {
  if (node_has(node, IS_STATEMENT)) {
    Executor fused = fused_operator_executor(node);
    return fused ? fused : fused_write_executor(node);
  }
  if (!node_specializes(node) || !node->state) return NULL;
  if (node->kind == NODE_CALL) return call_executor(node);
  return node_has(node, IS_ACCESS) ? access_executor(node) : operator_executor(node);
}

Executor fast_executor(const Engine *engine, Node *node) {
  Executor specialized = engine->hooks.performed ? NULL : specialized_executor(node);
  if (specialized) return specialized;
  switch (node->kind) {
  case NODE_AND:
  case NODE_OR: return engine->hooks.logical ? engine->hooks.logical : execute_known_logical;
  case NODE_IF: return execute_known_if;
  case NODE_EXPRESSION:
    return node->children[0]->kind == NODE_WRITE_LOCAL ? execute_assignment : NULL;
  case NODE_READ_BOX: return execute_read_box;
  case NODE_WRITE_BOX: return execute_write_box;
  case NODE_CLOSURE: return node->child_count < MAX_OBJECT_CAPACITY ? execute_closure : NULL;
  default: return NULL;
  }
}
