// Deoptimization: leaving compiled code for the interpreter.
//
// Each way out has a static descriptor. The machine code only stores the values that are live,
// and the descriptor says how to make frames of them: which inlined calls were under way, where
// each had got to, and which objects had not been allocated. Nothing is run again.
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

// Exits are many and seldom taken, so their frames are packed, as numbers of seven bits a byte:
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
  bool has_acted : 1;  // It is about `finished` itself. Else that one's parent was about to act.
  bool is_counted : 1; // The interpreter will count the operation a second time.
  uint8_t times_taken;
  uint8_t frames[];
} Exit;

// What compiled code stores at an exit. For a loop, the first value is the interpreter's frame.
typedef struct ExitBuffer {
  Exit *exit;
  Value values[MAX_EXIT_VALUES];
  Tier tier; // Each has a buffer of its own.
} ExitBuffer;

ExitBuffer *exit_buffer_new(Tier tier);

// Finishes the call or the loop's iteration in the interpreter, and returns what the compiled
// code should return. The code jumps here with its own frame gone, which would else keep stale
// values alive for as long as the interpreter runs.
Value deoptimize(ExitBuffer *buffer);
