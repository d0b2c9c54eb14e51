// Running the tree.
//
// Each node points at its executor. The general executors, in execute.c and statements.c, can run
// any program. Once a node has specialized, it may get a fast executor from interp/executors/,
// which handles only the cases in its state, and hands all others to perform().
#pragma once

#include "interp/engine.h"

#include <stdlib.h>

static inline Value execute(Node *node, Frame *frame) {
  return node->execute(node, frame);
}

// Runs what follows a statement, or a block's own statements.
static inline Value execute_next(Node *statement, Frame *frame) {
  return execute(statement->flow.next, frame);
}

// Runs a call whose frame is filled in, and counts it.
static inline Value interpret(Frame *frame) {
  frame->target->calls++;
  return execute(frame->target->start, frame);
}

// What a new box holds. Only stacktrace() can tell an unset variable from null.
static inline Value empty_box_value(const Engine *engine) {
  return engine->inspects_frames ? VALUE_UNSET : VALUE_NULL;
}

static inline Value unset_to_null(Value value) {
  return value == VALUE_UNSET ? VALUE_NULL : value;
}

// link.c: prepares a parsed tree to run.
void link_tree(Target *target);

// execute.c: picks the executor for the node's present state.
void choose_executor(const Engine *engine, Node *node);
Value execute_constant(Node *node, Frame *frame);
Value execute_read_local(Node *node, Frame *frame);

// perform.c: acts on an operation's evaluated children, whatever they are. Throws if it fails. A
// call moves its arguments out of `operands`.
Value perform(Node *node, Frame *frame, Value *operands);
// The same for an operator or an access. Compiled code calls it too, so it returns VALUE_FAILED.
Value perform_operation(Target *target, Node *node, const Value *operands);
// Adds cases to the node's state, if any is new.
void add_cases(Target *target, Node *node, unsigned cases, const Value *operands, int count);
// Any other change to a node's state goes between these two.
Rewrite begin_rewrite(Target *target, Node *node, const Value *operands, int operand_count);
void end_rewrite(const Rewrite *rewrite);

// statements.c
Executor statement_executor(const Node *node);
// The rest of the work of `if`, of `&&` or `||`, and of one iteration, given the condition's value.
Value continue_if(Node *node, Frame *frame, Value condition);
Value continue_logical(Node *node, Frame *frame, Value left);
Value continue_iteration(Node *loop, Frame *frame, Value condition);
// Iterates until the loop is over. Returns VALUE_BREAK or the function's result.
Value run_iterations(Node *loop, Frame *frame);
// Returns the value, or throws a type error.
Value require_boolean(Node *node, Frame *frame, Value value);

// resume.c: carries on in a frame whose node `finished` has just given the last of `values`. The
// others are the operands that enclosing operations have evaluated so far, outermost first. They
// are moved out of their array. Returns the function's result or, when an iteration of the loop
// `stop` ends, what that iteration returns.
Value resume(Frame *frame, Node *finished, Value *values, int count, const Node *stop);
