// This folder is an optimization, which a first reading can skip. With no fast executor at all,
// every program gives the same result.
//
// A fast executor serves the cases in its node's state, and hands all else to the general path in
// interp/tree/. Much of a tree interpreter's time goes to calling from node to node, so many of
// them also do the work of their children.
#pragma once

#include "interp/tree/execute.h"
#include "interp/values/integer.h"

// Each of these returns NULL where it has nothing faster than the general executor.
Executor fast_executor(const Engine *engine, Node *node);
Executor operator_executor(Node *node);
Executor access_executor(Node *node);
Executor call_executor(const Node *node);
// These two are for a statement, and include its operator or its write: they are superinstructions.
Executor fused_operator_executor(Node *statement);
Executor fused_write_executor(const Node *statement);

Value execute_read_slot(Node *node, Frame *frame);
Value execute_read_inherited(Node *node, Frame *frame);
Value read_cached_property(Node *node, Frame *frame, Value receiver);

// Reads `variable.name`, where the first entry of the cache is a plain slot.
ALWAYS_INLINE Value read_slot(Node *node, Frame *frame) {
  Value receiver = frame->slots[node->property.variable];
  if (LIKELY(has_shape(receiver, node->property.shape)))
    return as_object(receiver)->slots[node->property.slot];
  return read_cached_property(node, frame, receiver);
}

// Both do what execute() does. Most operands are variables or their properties, and reading those
// in line saves a call. The first is for a node that is known to be no variable.
ALWAYS_INLINE Value evaluate_compound(Node *node, Frame *frame) {
  return node->execute == execute_read_slot ? read_slot(node, frame) : node->execute(node, frame);
}

ALWAYS_INLINE Value evaluate(Node *node, Frame *frame) {
  return node->execute == execute_read_local ? frame->slots[node->slot]
                                             : evaluate_compound(node, frame);
}

// Whether this is arithmetic on a big integer, at a node that has nothing left to learn from it.
// Only binary operators with fast paths have that case.
static inline bool is_known_big_case(const Engine *engine, const Node *node,
                                     const Value *operands) {
  return node->state & SAW_BIG &&
         (node_family(node) == FAMILY_ARITHMETIC || node_family(node) == FAMILY_BITWISE) &&
         !is_int(operands[0] | operands[1]) && is_integer(operands[0]) && is_integer(operands[1]) &&
         !engine->hooks.performed;
}

// Goes on into one block of an `if`. The first time is a rewrite, which takes the general path.
ALWAYS_INLINE Value take_branch(Node *node, Frame *frame, bool truth) {
  Node *block = truth ? node->children[THEN] : node->children[ELSE];
  if (UNLIKELY(block->flow.count == 0)) return continue_if(node, frame, from_bool(truth));
  block->flow.count += frame->profiling;
  return execute_next(block, frame);
}
