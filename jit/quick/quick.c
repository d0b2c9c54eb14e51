// The pipeline. The graph is optimized already, so it needs only registers and instructions.
#include "jit/quick/passes.h"

#include "interp/tree/stale.h"

#include <setjmp.h>
#include <stdlib.h>

enum { ARENA_CHUNK_SIZE = 96 << 10 };

// Carries a running loop's values from quick code to GCC's. Nothing runs in between, so one buffer
// serves all code, and the collector need not know of it.
static Value takeover_buffer[MAX_TAKEOVER_VALUES];

const void *report_heat(Heat *heat) {
  if (!heat->successor && heat->countdown < 0) heat->report(heat);
  return heat->successor;
}

// The new frame lies where the old one was, and its gaps would keep that one's values alive.
Value enter_successor(int64_t header, const Heat *heat) {
  wipe_stack(DEEP_WIPE);
  WIPE_NEXT_FRAME(SHALLOW_WIPE / sizeof(Value));
  return ((Value(*)(int64_t))heat->successor)(header);
}

// Left to itself, an obstack ends the process when it gets no memory.
static void *new_chunk(void *on_failure, long size) {
  void *chunk = malloc((size_t)size);
  if (!chunk) longjmp(*(jmp_buf *)on_failure, 1);
  return chunk;
}

static void free_chunk(void *on_failure, void *chunk) {
  (void)on_failure;
  free(chunk);
}

static QuickCode run_passes(Quick *q) {
  jmp_buf on_failure;
  if (setjmp(on_failure)) return (QuickCode){0};
  obstack_specify_allocation_with_arg(&q->arena, ARENA_CHUNK_SIZE, 0, new_chunk, free_chunk,
                                      &on_failure);
  order_blocks(q);
  fold_operands(q);
  find_live_ranges(q);
  assign_places(q);
  return emit_code(q);
}

QuickCode quick_compile(Graph *graph, Heat *heat, CodeMarks *marks) {
  Quick q = {.graph = graph, .heat = heat, .marks = marks};
  graph->takeover_buffer = (uintptr_t)takeover_buffer;
  QuickCode code = run_passes(&q);
  obstack_free(&q.arena, NULL);
  return code;
}

static void *collected_chunk(long size) {
  return allocate((size_t)size);
}

static void leave_chunk(void *chunk) {
  (void)chunk;
}

double *block_frequencies(const Graph *graph) {
  Quick q = {.graph = (Graph *)graph};
  obstack_specify_allocation(&q.arena, 0, 0, collected_chunk, leave_chunk);
  order_blocks(&q);
  double *frequencies = NEW_ARRAY(double, graph->blocks.count);
  for (int i = 0; i < graph->blocks.count; i++)
    frequencies[i] = q.blocks[i].frequency;
  return frequencies;
}
