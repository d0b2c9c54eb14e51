// From a tree and its inlining plan to an optimized graph.
#pragma once

#include "jit/deopt.h"
#include "jit/graph/graph.h"

// The node that an instruction came from. It is NULL for the code's entry, and for a peeled loop's
// first iteration.
typedef struct Provenance {
  const Call *call;
  const Node *node;
} Provenance;

// The places outside itself that a piece of compiled code refers to.
typedef struct Linkage {
  ExitBuffer *exit_buffer;
  // After a call, a result from here up makes the code exit. It is VALUE_FAILED while the code is
  // valid and 0 afterwards, so that one comparison notices both an error and an invalidation.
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
