// The general path of every operation: rewrite the node if its operands are a new case, then let
// the run-time library do the work.
//
// Follow the node for `a + b`. It starts as Add(uninitialized), with the general executor.
//
//   1 + 2      perform() finds the case SAW_INT, which is new. The node rewrites to Add(int), and
//              gets a fast executor, which in effect is:
//                a = execute(left), b = execute(right);
//                return both are small integers, and so is the sum ? a + b : perform(node, a, b);
//   3 + 4      That executor adds them, and nothing here runs.
//   0.5 + 1.5  It falls back on perform(). The node rewrites to Add(int, float), and a hook throws
//              away any code that was compiled for Add(int).
//   "a" + "b"  Add(int, float, string). The interpreter has no fast path for strings, so these come
//              here every time. But the case is no longer new, and nothing is rewritten again.
#include "interp/constants.h"
#include "interp/executors/executors.h"
#include "interp/tree/call_site.h"
#include "interp/tree/cases.h"
#include "interp/tree/properties.h"
#include "interp/values/closure.h"
#include "interp/values/integer.h"
#include "interp/values/operations.h"

Rewrite begin_rewrite(Target *target, Node *node, const Value *operands, int operand_count) {
  return (Rewrite){.target = target,
                   .node = node,
                   .before = target->engine->describes_rewrites ? node_describe(node) : NULL,
                   .shapes_before = node_shape_count(node),
                   .was_uninitialized = node->state == 0,
                   .was_polymorphic = node_is_polymorphic(node),
                   .operands = operands,
                   .operand_count = operand_count};
}

void end_rewrite(const Rewrite *rewrite) {
  Engine *engine = rewrite->target->engine;
  // One fast executor can run a whole statement such as `x = a + b;`, so the node's parent and
  // grandparent choose again too.
  Node *node = rewrite->node;
  for (int level = 0; level < 3 && node; level++, node = node->parent)
    choose_executor(engine, node);
  if (engine->hooks.rewritten) engine->hooks.rewritten(rewrite);
}

void add_cases(Target *target, Node *node, unsigned cases, const Value *operands, int count) {
  if (LIKELY(!(cases & ~node->state))) return;
  Rewrite rewrite = begin_rewrite(target, node, operands, count);
  node->state |= cases;
  end_rewrite(&rewrite);
}

static void specialize(Target *target, Node *node, const Value *operands) {
  if (node->state & SAW_SETTLED) return;
  unsigned cases = node_has(node, IS_ACCESS) ? access_cases(target, node, operands)
                                             : operator_cases(node, operands);
  add_cases(target, node, cases, operands, (int)node->child_count);
}

Value perform_operation(Target *target, Node *node, const Value *operands) {
  Engine *engine = target->engine;
  engine->acting_node = node;
  if (is_known_big_case(engine, node, operands)) // Only a shortcut.
    return integer_operation(engine, node->kind, operands[0], operands[1]);
  specialize(target, node, operands);
  if (engine->hooks.performed) engine->hooks.performed(engine, node);
  if (node_has(node, IS_ACCESS)) return perform_access(engine, node, operands);
  return node->child_count == 1 ? unary_operation(engine, node->kind, operands[0])
                                : binary_operation(engine, node->kind, operands[0], operands[1]);
}

static Value perform_or_throw(Node *node, Frame *frame, const Value *operands) {
  Engine *engine = frame->target->engine;
  unsigned invalidations = engine->invalidations;
  Value result = perform_operation(frame->target, node, operands);
  if (result == VALUE_FAILED) throw_failure(engine, frame, node);
  if (node->kind == NODE_WRITE_PROPERTY || node->kind == NODE_WRITE_INDEX)
    profile_write(node, frame, operands, engine->invalidations != invalidations);
  return result;
}

Value perform(Node *node, Frame *frame, Value *operands) {
  Engine *engine = frame->target->engine;
  switch (node->kind) {
    LABELS_OF(OTHER_EXPRESSION_KINDS) LABELS_OF(STATEMENT_KINDS) break; // These are no operations.
  case NODE_READ_PROPERTY:
  case NODE_WRITE_PROPERTY:
  case NODE_READ_INDEX:
  case NODE_WRITE_INDEX: LABELS_OF(OPERATOR_KINDS) return perform_or_throw(node, frame, operands);
  case NODE_CALL: return perform_call(node, frame, operands);
  // The others have no cases to learn.
  case NODE_ARRAY: return array_literal(operands, node->child_count);
  case NODE_CLOSURE: return closure_new(node->expression, operands, node->child_count);
  case NODE_NEW_BOX: return box_new(node->child_count ? operands[0] : empty_box_value(engine));
  case NODE_READ_BOX: return unset_to_null(as_box(operands[0])->value);
  case NODE_WRITE_BOX: return set_box(operands[0], operands[1]);
  case NODE_SET_CONSTANT: return set_constant(engine, node->named.constant, operands[0]);
  }
  abort();
}
