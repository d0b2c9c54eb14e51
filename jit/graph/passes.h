// The passes over a finished graph. Most optimization happens earlier, as it is built.
#pragma once

#include "jit/graph/arena.h"
#include "jit/graph/graph.h"

void remove_dead_code(Graph *graph, Arena *arena);
void convert_to_selects(Graph *graph, Arena *arena);

// A copy in the heap with only the blocks and instructions that are in use, numbered anew.
// `*old_refs` gets an array that says which instruction each one was.
Graph *compact_graph(const Graph *graph, Arena *arena, Ref **old_refs);

// The first rule of graph.h that the graph breaks, or NULL.
const char *verify_graph(const Graph *graph);

// Counts the instructions in blocks: all of them for OPERATION_COUNT, else those of one kind.
int count_instructions(const Graph *graph, Operation op);

// Links an instruction in at the end of the block with this index.
static inline void append_to_block(Graph *graph, int index, Ref ref) {
  Block *block = &graph->blocks.items[index];
  graph->instructions.items[ref].next = NONE;
  *(block->first ? &graph->instructions.items[block->last].next : &block->first) = ref;
  block->last = ref;
}

static inline int count_successors(const Graph *graph, const Block *block) {
  Operation last = graph->instructions.items[block->last].op;
  return last == OP_BRANCH ? 2 : last == OP_JUMP;
}
