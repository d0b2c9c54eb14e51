// Calls that cross between the interpreter and machine code, in both directions.
//
// Machine code has no Frame. It takes five arguments in registers, and any more and its closure in
// the engine's `extra_arguments` and `called_closure`. It returns VALUE_FAILED where the
// interpreter would throw.
//
// A compiled caller jumps through the callee's `entry_points[n]`, where n is its number of
// arguments; the last one is for a caller that passes every parameter, however many. Each leads to
// the callee's machine code, to enter_interpreter() if it has none, or first to a stub that adds
// the missing arguments. So compiling a function or throwing its code away patches no caller.
#pragma once

#include "interp/stack.h"
#include "interp/tree/execute.h"

// Points the target's entry points at machine code, or with NULL at the interpreter.
void set_entry_points(Target *target, EntryPoint code);
Value enter_interpreter(Target *target, Value a, Value b, Value c, Value d, Value e);
// Calls a target from outside the interpreter, and moves the arguments. May return VALUE_FAILED.
Value call_target(Target *target, Value *arguments, int count);
// Moves a new frame's arguments to machine code, and runs that. Throws if it fails.
Value enter_code(EntryPoint code, Frame *frame);

// An interrupt needs no test here: the signal's handler chases compiled code.
ALWAYS_INLINE bool can_call_code(const Frame *frame) {
  const Target *target = frame->target;
  return target->code && frame->depth <= target->engine->max_depth &&
         has_room_for_code(target->engine, frame);
}

ALWAYS_INLINE void hand_over_closure(const Frame *frame) {
  const Target *target = frame->target;
  if (target->has_captures) target->engine->called_closure = frame->slots[target->parameter_count];
}

// The frame stays on the stack meanwhile, so the caller empties its slots first.
ALWAYS_INLINE Value call_code(EntryPoint code, Frame *frame, Value a, Value b, Value c, Value d,
                              Value e) {
  Engine *engine = frame->target->engine;
  engine->top_frame = frame->caller;
  engine->depth = frame->depth;
  Value result = code(frame->target, a, b, c, d, e);
  if (LIKELY(result != VALUE_FAILED)) return result;
  throw_failure(frame->target->engine, frame->site ? frame->caller : NULL, frame->site);
}
