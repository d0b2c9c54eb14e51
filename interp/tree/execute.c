// The general executors of expressions, and the choice of a node's executor.
#include "interp/tree/execute.h"

#include "interp/constants.h"
#include "interp/executors/executors.h"
#include "interp/values/closure.h"

Value execute_constant(Node *node, Frame *frame) {
  (void)frame;
  return node->constant;
}

Value execute_read_local(Node *node, Frame *frame) {
  return frame->slots[node->slot];
}

static Value execute_read_maybe_unset(Node *node, Frame *frame) {
  return unset_to_null(frame->slots[node->slot]);
}

static Value execute_read_captured(Node *node, Frame *frame) {
  return as_closure(frame->slots[node->captured.slot])->captures[node->captured.index];
}

static Value execute_write_local(Node *node, Frame *frame) {
  return frame->slots[node->slot] = execute(node->children[0], frame);
}

// A named constant never changes once it is set, so the node turns into a literal.
static Value execute_read_constant(Node *node, Frame *frame) {
  Engine *engine = frame->target->engine;
  Value value = read_constant(engine, node->named.constant);
  if (value == VALUE_FAILED) throw_failure(engine, frame, node);
  node->kind = NODE_CONSTANT;
  node->execute = execute_constant;
  return node->constant = value;
}

static Value execute_logical(Node *node, Frame *frame) {
  return continue_logical(node, frame, execute(node->children[0], frame));
}

// Runs any operation, in any state.
static Value execute_operation(Node *node, Frame *frame) {
  enum { FEW = 8 };
  Value few[FEW] = {0};
  Value *operands = node->child_count <= FEW
                        ? few
                        : allocate_store(HOLDS_VALUES, node->child_count * sizeof(Value));
  for (uint32_t i = 0; i < node->child_count; i++) {
    operands[i] = evaluate(node->children[i], frame); // It is execute(), with two shortcuts.
    if (operands != few) remember_slot(&operands[i]); // The collector's write barrier.
  }
  return perform(node, frame, operands);
}

static Executor general_executor(const Node *node) {
  switch (node->kind) {
    LABELS_OF(OPERATION_KINDS) return execute_operation;
    LABELS_OF(STATEMENT_KINDS) return statement_executor(node);
  case NODE_CONSTANT:
  case NODE_FUNCTION: return execute_constant;
  case NODE_READ_LOCAL: return execute_read_local;
  case NODE_READ_MAYBE_UNSET: return execute_read_maybe_unset;
  case NODE_READ_CAPTURED: return execute_read_captured;
  case NODE_READ_CONSTANT: return execute_read_constant;
  case NODE_WRITE_LOCAL: return execute_write_local;
  case NODE_AND:
  case NODE_OR: return execute_logical;
  }
  abort();
}

void choose_executor(const Engine *engine, Node *node) {
  Executor fast = fast_executor(engine, node);
  node->execute = fast ? fast : general_executor(node);
}
