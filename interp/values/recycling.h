// Reuses whole blocks of short-lived cells; see recycling.c. Only heap.c uses this.
#pragma once

#include "interp/values/heap.h"

enum { BLOCK_SIZE = 4096 }; // The collector's.

void start_recycling(void);
// A chain of cells, zeroed if they are scanned, or NULL if the heap cannot grow.
void *take_cells(size_t granules, bool is_scanned);
// Collects, and returns the bytes of empty blocks that are kept back. Looking for those takes a
// pass over all that is live, so it pays only in a heap that is mostly garbage.
size_t collect_and_recycle(bool is_mostly_garbage);
