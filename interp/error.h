// How a run ends early: an error, exit() or an interrupt. Programs cannot catch any of them.
//
// The runtime and compiled code pass a failure up by returning VALUE_FAILED. The interpreter
// throws instead, with longjmp, so that its nodes need no check after each child. Each way adds
// the frames that it leaves to the backtrace.
#pragma once

#include "interp/function.h"

#include <setjmp.h>
#include <stdio.h>

typedef enum Ending { ENDING_NONE, ENDING_ERROR, ENDING_EXIT, ENDING_INTERRUPT } Ending;

typedef struct NodeInTarget {
  Target *target;
  Node *node;
} NodeInTarget;

typedef struct Error {
  Ending ending;
  int status;
  const char *message;
  bool is_operator_error; // The message is completed with the position of the failing node.
  struct Backtrace *backtrace;
} Error;

// These set the engine's error, with an empty backtrace, and return VALUE_FAILED.
Value fail(Engine *engine, const char *format, ...) PRINTF_LIKE(2, 3);
Value fail_operator(Engine *engine, const char *symbol, const Value *operands, int count);
Value fail_arguments(Engine *engine, const char *builtin, const Value *arguments, int count);
Value fail_undefined_property(Engine *engine, Value receiver, Value key);
Value fail_undefined_function(Engine *engine, Value callee);
Value fail_interrupted(Engine *engine);
Value fail_by_exiting(Engine *engine, int status);

// Adds a call that the failure leaves to its backtrace.
void add_to_backtrace(Target *target, Node *node);
// Adds the interpreted frames from `frame` outwards to the backtrace, up to the first whose site is
// NULL, and jumps to the innermost catch_failure(). With no frame, only jumps.
_Noreturn void throw_failure(Engine *engine, Frame *frame, Node *node);
// Runs `action`, and turns a throw into VALUE_FAILED. Restores `top_frame`, `depth` and `pause`.
Value catch_failure(Engine *engine, Value (*action)(void *context), void *context);
// The same, but cheaper, for an engine that is the one running.
Value catch_nested_failure(Engine *engine, Value (*action)(void *context), void *context);

// The message, the position, the source line and the calls that led there.
void write_error(Engine *engine, FILE *stream);
