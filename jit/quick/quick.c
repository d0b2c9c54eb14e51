// The pipeline. The graph is optimized already, so it needs only registers and instructions.
#include "jit/quick/passes.h"

#include <stdlib.h>

#define obstack_chunk_alloc malloc // NOLINT: obstack.h asks for these names
#define obstack_chunk_free free    // NOLINT
enum { ARENA_CHUNK_SIZE = 96 << 10 };

// Nothing runs between its filling and its emptying, so one serves all code, and no collection can
// miss what it holds.
static Value takeover_buffer[MAX_TAKEOVER_VALUES];

const void *report_heat(Heat *heat) {
  if (!heat->successor && heat->countdown < 0) heat->ring(heat);
  return heat->successor;
}

static const void *takeover_successor;

// Runs once the quick code's frame is gone. What that left on the stack would show through the gaps
// of the successor's frame, and keep garbage alive for as long as the loop runs.
static Value take_over(intptr_t block) {
  wipe_stack(DEEP_WIPE);
  return ((Value(*)(intptr_t))takeover_successor)(block);
}

const void *report_loop_heat(Heat *heat) {
  takeover_successor = report_heat(heat);
  return takeover_successor ? take_over : NULL;
}

QuickCode quick_compile(Graph *graph, Heat *heat) {
  Quick q = {.graph = graph, .heat = heat};
  graph->takeover_buffer = (uintptr_t)takeover_buffer;
  obstack_begin(&q.arena, ARENA_CHUNK_SIZE);
  order_blocks(&q);
  fold_operands(&q);
  find_live_ranges(&q);
  assign_places(&q);
  size_t total_size;
  QuickCode code = emit_code(&q, &total_size);
  code.entry = place_code(code.entry, total_size);
  obstack_free(&q.arena, NULL);
  return code;
}
