// Running the tree.
//
// An operation's executor evaluates the children and tries a fast path for the cases in the
// node's state. Everything else goes to perform(), which rewrites the node if the case is new and
// then lets the runtime do the work.
#pragma once

#include "interp/engine.h"

static inline Value execute(Node *node, Frame *frame) {
  return node->execute(node, frame);
}

Value execute_constant(Node *node, Frame *frame);
Value execute_read_local(Node *node, Frame *frame);
// Reads a property of a variable; see `property.shape`.
Value execute_read_slot(Node *node, Frame *frame);
Value execute_read_inherited(Node *node, Frame *frame);
Value read_cached_property(Node *node, Frame *frame, Value receiver);

ALWAYS_INLINE Value read_slot(Node *node, Frame *frame) {
  Value receiver = frame->slots[node->property.variable];
  if (LIKELY(has_shape(receiver, node->property.shape)))
    return as_object(receiver)->slots[node->property.slot];
  return read_cached_property(node, frame, receiver);
}

// Most operands are variables or their properties, and reading those here saves a call.
ALWAYS_INLINE Value evaluate_compound(Node *node, Frame *frame) {
  return node->execute == execute_read_slot ? read_slot(node, frame) : node->execute(node, frame);
}

ALWAYS_INLINE Value evaluate(Node *node, Frame *frame) {
  return node->execute == execute_read_local ? frame->slots[node->slot]
                                             : evaluate_compound(node, frame);
}

// Runs what follows a statement, or a block's own statements.
static inline Value execute_next(Node *statement, Frame *frame) {
  return execute(statement->flow.next, frame);
}

// Numbers the nodes of a parsed tree, chains its statements and gives each node an executor.
void link_tree(Target *target);

// Picks the executor for the node's present state.
void choose_executor(const Engine *engine, Node *node);
// Each returns NULL where it has nothing faster than perform().
Executor operator_executor(Node *node);
Executor fused_operator_executor(Node *statement);
Executor access_executor(Node *node);
Executor fused_write_executor(const Node *statement);
Executor variable_executor(const Node *node);
Executor call_executor(const Node *node);
Executor control_executor(const Engine *engine, Node *node);

// Acts on an operation's evaluated children, whatever they are. Throws if it fails. A call takes
// its arguments out of them.
Value perform(Node *node, Frame *frame, Value *operands);
// The same for compiled code: not for calls, and it returns VALUE_FAILED.
Value perform_operation(Target *target, Node *node, const Value *operands);
// What a property write comes to, once its node has nothing to learn.
Value write_named(Engine *engine, Value receiver, String *name, Value value);
Value perform_call(Node *node, Frame *frame, Value *operands);
Value perform_variable(Node *node, Frame *frame, const Value *operands);

// Only stacktrace() can tell an unset variable from null.
static inline Value empty_box_value(const Engine *engine) {
  return engine->inspects_frames ? VALUE_UNSET : VALUE_NULL;
}

// A change of state is bracketed by these two, which tell the hooks.
Rewrite begin_rewrite(Target *target, Node *node, const Value *operands, int operand_count);
void end_rewrite(const Rewrite *rewrite);
// Adds cases to the node's state, if any is new.
void add_cases(Target *target, Node *node, unsigned cases, const Value *operands, int count);

// Where the nodes that steer carry on once a child has given `value`.
Value continue_if(Node *node, Frame *frame, Value condition);
Value continue_logical(Node *node, Frame *frame, Value left);
Value require_boolean(Node *node, Frame *frame, Value value);
// Runs the body if the condition holds. Returns as a statement does.
Value continue_iteration(Node *loop, Frame *frame, Value condition);
// Iterates until the loop is over. Returns VALUE_BREAK or the function's result.
Value run_iterations(Node *loop, Frame *frame);

// Runs a call whose frame is filled in, in the interpreter.
static inline Value interpret(Frame *frame) {
  frame->target->calls++;
  return execute(frame->target->start, frame);
}

// Calls a target from outside the interpreter, and takes the arguments. May return VALUE_FAILED.
Value call_target(Target *target, Value *arguments, int count);
// The entry of a target that has no machine code.
Value enter_interpreter(Target *target, Value a, Value b, Value c, Value d, Value e);
// Moves a new frame's arguments to its target's machine code, and runs that. Throws if it fails.
Value enter_code(EntryPoint code, Frame *frame);
// Routes compiled code's calls to machine code, or with NULL to the interpreter.
void set_entry_points(Target *target, EntryPoint code);

// Carries on in a frame whose node `finished` has just given the last of `values`. The others are
// the operands that enclosing operations have evaluated so far, outermost first. Returns the
// function's result or, when an iteration of `stop` ends, what that iteration returns. It takes the
// values out of their array.
Value resume(Frame *frame, Node *finished, Value *values, int count, const Node *stop);
