// The quick back end: a graph to machine code, at once and in the engine's own process.
#pragma once

#include "jit/graph/graph.h"

// The tier-up counter, by which quick code tells that it has stayed hot and hands over to the top
// tier. The code holds its address, so it must not move or be freed before the code is.
typedef struct Heat {
  // Each call and each loop iteration takes one off. When it is below zero at a call, or at an
  // iteration of an outermost loop, the code calls `report`, which usually sets it again.
  int64_t countdown;
  // Iterations are first counted in a register, the fuel. They are taken off the countdown once
  // there are this many, and when the call returns.
  int32_t full_fuel;
  void (*report)(struct Heat *heat); // May allocate, but must not throw or run guest code.
  // The top tier's code for the same graph. Once it is set, and `countdown` is left below zero,
  // calls and running loops move over to it.
  const void *successor;
} Heat;

typedef struct QuickCode {
  void *entry;
  size_t size;
} QuickCode;

// From this offset on, the code does the work of this instruction; or of none, such as its entry.
typedef struct CodeMark {
  int offset;
  Ref ref;
} CodeMark;

typedef LIST(CodeMark) CodeMarks;

// With no `heat`, the code counts nothing. With one, this also notes in the graph where the top
// tier's code must be able to take over. The entry is NULL, with errno set, if there is no memory.
// `marks` is NULL unless someone wants to read the code.
QuickCode quick_compile(Graph *graph, Heat *heat, CodeMarks *marks);
// For code that no call is running any more.
void quick_free(QuickCode code);
// Safe in a signal handler.
bool quick_contains(const void *address);

// How often each block runs for each entry, by the branches' odds.
double *block_frequencies(const Graph *graph);
