// From a tree and its inlining plan to an optimized graph.
#pragma once

#include "jit/deopt.h"
#include "jit/graph/graph.h"

// The node that an instruction came from. It is NULL for the code's entry, and in the copies that
// peeling and versioning make of a loop.
typedef struct Provenance {
  const Call *call;
  const Node *node;
} Provenance;

// The places outside itself that a piece of compiled code refers to.
typedef struct Linkage {
  ExitBuffer *exit_buffer;
  // After each call, the code exits unless the result is below this word, without signs. The word
  // is VALUE_FAILED, which is above all values, until invalidation makes it 0. So one comparison
  // notices both an error and an invalidation.
  const Value *validity;
  bool wants_lines;        // For debug information.
  Provenance **provenance; // If not NULL, gets an array with an entry for each instruction.
} Linkage;

// A graph's exits, one after another. Code that may still run needs someone to keep them.
typedef struct Exits {
  uint8_t *bytes;
  Value *folded; // What the code has taken from objects, which may let go of it.
} Exits;

// Fills in the compilation's sizes and views, and sends EVENT_BUILT. On failure, returns NULL and
// the reason.
Graph *compile_to_graph(Profile *profile, Compilation *compilation, const Linkage *linkage,
                        Exits *exits, const char **failure);
