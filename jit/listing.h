// Shows machine code to people, and which part of the graph each instruction is for.
#pragma once

#include "jit/compile.h"
#include "jit/quick/quick.h"

// GCC says where its instructions come from only in a table of source lines. So for a listing, it
// is told that the source is a file of this name, whose line numbers are the graph's Refs.
#define GRAPH_AS_FILE "trifle-graph"

typedef struct Bytes {
  const void *start;
  size_t size;
} Bytes;

// A line of a graph's text. A block's heading has no Ref.
typedef struct GraphRow {
  Ref ref;
  Provenance origin;
} GraphRow;

// What VIEW_LISTING keeps of a compilation, so that its code can be read once the run is over.
// The arrays are in malloc memory, where they take nothing from the program's --max-heap.
typedef struct Listing {
  const char *graph_text;
  GraphRow *rows; // The plan keeps what they point to alive.
  int row_count, ref_count;
  Bytes quick;
  CodeMarks marks;
  Bytes library;          // Which holds GCC's code, among that of its batch.
  bool has_refs_as_lines; // Not if a debugger is to get the real ones.
} Listing;

typedef struct MachineRow {
  const char *text; // Its address in hex, a space and the instruction.
  Ref ref;          // NONE if it serves no one instruction of the graph, or that is not known.
} MachineRow;

typedef struct MachineRows {
  LIST(MachineRow) rows;
  const char *error; // Why there are none.
} MachineRows;

// A copy in malloc memory, which is empty if there is none.
Bytes keep_bytes(const void *start, size_t size);
// Also moves the marks out of the heap.
void keep_quick_code(Listing *listing, QuickCode code);
// For a compilation with a listing. No rows and no error if the tier has made no code for it.
MachineRows list_machine_code(const Compilation *compilation, Tier tier);

// Its instructions in the assembler's syntax, or a line that says why there are none.
const char *list_instructions(QuickCode code);
