// The passes over a finished graph. Most optimization happens earlier, as it is built.
#pragma once

#include "jit/graph/graph.h"

void remove_dead_code(Graph *graph);
void convert_to_selects(Graph *graph);

// Counts the instructions in blocks: all of them for OPERATION_COUNT, else those of one kind.
int count_instructions(const Graph *graph, Operation op);

// Links an instruction in at the end of the block with this index.
void append_to_block(Graph *graph, int index, Ref ref);
