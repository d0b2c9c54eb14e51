// Deoptimization: leaving compiled code for the interpreter.
//
// Each way out has a static descriptor. The machine code only stores the values that are live,
// and the descriptor says how to make frames of them: which inlined calls were under way, where
// each had got to, and which objects had not been allocated. Nothing is run again.
#pragma once

#include "profile/events.h"

enum { MAX_EXIT_VALUES = 2048 };

typedef enum Origin {
  FROM_NOWHERE, // Dead or, in a loop's own frame, still in place.
  FROM_CONSTANT,
  FROM_WORD, // The next three are stored by the code.
  FROM_FLOAT,
  FROM_BOOL,
  FROM_OBJECT, // Is rebuilt.
} Origin;

typedef struct ExitValue {
  Origin origin;
  Value number; // The constant, or an index into the stored values or the objects.
} ExitValue;

typedef LIST(ExitValue) ExitValues;

typedef struct ExitObject {
  ShapeId shape;
  int capacity, site;
  uint32_t unboxed; // A bit for each field that is a plain double.
  ExitValues fields;
} ExitObject;

typedef struct ExitFrame {
  const Call *call;
  ExitValues values; // Its variables, then its pending operands.
} ExitFrame;

typedef struct Exit {
  DeoptCause cause;
  Compilation *compilation;
  Node *node;             // The one that was about to act or, after a call, has acted.
  Node *finished;         // The one whose value is the innermost frame's last.
  uint64_t *counter;      // Raised already for an operation that the interpreter will count again.
  LIST(ExitFrame) frames; // Outermost first.
  LIST(ExitObject) objects;
} Exit;

// What compiled code stores at an exit. For a loop, the first value is the interpreter's frame.
typedef struct ExitBuffer {
  const Exit *exit;
  Value values[MAX_EXIT_VALUES];
  Tier tier; // Each has a buffer of its own.
} ExitBuffer;

ExitBuffer *exit_buffer_new(Tier tier);

// Finishes the call or the loop's iteration in the interpreter, and returns what the compiled
// code should return. The code jumps here with its own frame gone, which would else keep stale
// values alive for as long as the interpreter runs.
Value deoptimize(ExitBuffer *buffer);
