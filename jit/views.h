// Shows a finished graph to people.
#pragma once

#include "jit/optimize/builder.h"

// Gives each instruction its source line, and the compilation the views that listeners want.
void describe_graph(const Builder *b, Graph *graph, const Ref *old_refs);
