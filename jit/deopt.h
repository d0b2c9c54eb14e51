// Deoptimization: leaving compiled code for the interpreter, in the middle of an expression.
//
// There are two ways to get here. A guard fails, because a node has met a new case. The node then
// rewrites itself in the interpreter, and that invalidates all the code that contains it; see
// invalidate_for_rewrite(). Or a call returns into code that was invalidated meanwhile, which is
// lazy deoptimization; see set_call_result().
//
// Either way, the machine code only stores its live values in an ExitBuffer. An Exit, written at
// compile time by translate/exits.c, says how to make frames of them: which inlined calls were
// under way, where each had got to, and which objects had not been allocated. Nothing runs twice.
#pragma once

#include "profile/events.h"

enum { MAX_EXIT_VALUES = 2048 };

// Where a value comes from, and what the index that goes with it means.
typedef enum Origin {
  FROM_WORD, // These three are stored by the code, at the index.
  FROM_FLOAT,
  FROM_BOOL,
  FROM_CONSTANT,    // Follows.
  FROM_NEW_OBJECT,  // Its shape, capacity, site and unboxed fields follow, then that many values.
  FROM_SAME_OBJECT, // One of the new objects so far.
  ORIGIN_COUNT
} Origin;

// Exits are many and seldom taken, so their frames are packed as LEB128 numbers, seven bits a byte:
//
//   frame = {slot + 1, value}, 0, count of pending operands, {value}     outermost first
//   value = index * ORIGIN_COUNT + origin, and whatever follows that origin
//
// A variable that is left out is dead or, in a loop's own frame, still in place. The collector does
// not look into exits: their compilation's plan keeps alive all that they refer to.
enum { MORE_BYTES = 128 }; // Set in each byte of a number but its last.

typedef struct Exit {
  Compilation *compilation;
  const Call *call; // The innermost.
  Node *finished;   // The node whose value is the innermost frame's last.
  uint16_t result;  // For DEOPT_INVALIDATED: which stored value the call has returned.
  DeoptCause cause : 6;
  bool has_acted : 1;  // `finished` is a call that has returned. Else its parent was about to act.
  bool is_counted : 1; // A listener has counted the operation already.
  uint8_t times_taken;
  uint8_t frames[];
} Exit;

// What compiled code stores at an exit. For a loop, the first value is the interpreter's frame.
typedef struct ExitBuffer {
  Exit *exit;
  Value values[MAX_EXIT_VALUES];
  Tier tier; // Each tier has a buffer of its own, so that a trace can name it.
} ExitBuffer;

ExitBuffer *exit_buffer_new(Tier tier);

// Finishes the call or the loop's iteration in the interpreter, and returns what the compiled
// code should return. The code drops its own frame before it jumps here, or the collector would
// find dead values there for as long as the interpreter runs.
Value deoptimize(ExitBuffer *buffer);
