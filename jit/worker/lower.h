// Restates a graph through libgccjit's interface.
#pragma once

#include "jit/graph/graph.h"

#include <libgccjit.h>

// Adds the graph to the context as an exported function. `path` is NULL without debug information.
void lower_graph(gcc_jit_context *context, const Graph *graph, const char *name, const char *path);
