// How long a loop's iterations wait for each other.
//
// The processor starts several instructions in each cycle and finishes them out of order, so a slow
// result usually costs nothing. But a loop goes no faster than a chain of dependencies that leads
// from one iteration to the next:
//
//   while (...) { x = x * x + c; }   starts in 1 cycle, but the next x is ready only after 6
//
// This sweeps through the graph and works out when each value is ready. A phi's lag is how long
// after the start of its block that is. In a loop with such a chain, some phi's lag grows with each
// sweep, and that growth is the stall of one iteration.
#include "jit/quick/quick.h"
#include "jit/sim/simulator.h"

#include <math.h>

enum {
  STARTED_PER_CYCLE = 5,
  CALL_CYCLES = 10,
  LOOP_CYCLES = 1000, // By a typical iteration, all that was begun before the loop is ready.
  SWEEPS = 3,
};

static const double cycles[FREE + 1] = {[COST_SIMPLE] = 1,
                                        [COST_MULTIPLY] = 3,
                                        [COST_FLOAT] = 3,
                                        [COST_MEMORY] = 4,
                                        [COST_DIVIDE] = 13};

typedef struct Timing {
  double ready;
  double lag, arriving; // For a phi. The second sums its moves' lags, each by its frequency.
} Timing;

static void sweep_block(const Graph *graph, int index, Timing *values, BlockTiming *blocks) {
  BlockTiming *block = &blocks[index];
  double now = blocks[block->usual_predecessor].end + (block->is_header ? LOOP_CYCLES : 0);
  block->stall = 0;
  FOR_INSTRUCTIONS (ref, graph, &graph->blocks.items[index]) {
    const Instruction *instruction = &graph->instructions.items[ref];
    Timing *value = &values[ref];
    if (instruction->op == OP_MOVE) {
      values[instruction->a].arriving +=
          block->frequency * fmax(values[instruction->b].ready - now, 0);
    } else if (instruction->op == OP_PHI) {
      double lag = value->arriving / block->frequency;
      if (block->is_header) block->stall = fmax(block->stall, lag - value->lag);
      *value = (Timing){now + lag, lag, 0};
    } else if (instruction->op == OP_CALL) {
      value->ready = now += CALL_CYCLES;
    } else {
      Cost cost = cost_of_instruction(instruction);
      if (cost != FREE) now += 1.0 / STARTED_PER_CYCLE;
      value->ready =
          cycles[cost] + fmax(fmax(now, values[instruction->a].ready),
                              fmax(values[instruction->b].ready, values[instruction->c].ready));
    }
  }
  block->end = now;
}

// Only a jump back to a loop's header leads to an earlier block.
static void link_blocks(const Graph *graph, BlockTiming *blocks) {
  for (int from = 0; from < graph->blocks.count; from++) {
    for (int i = 0; i < 2; i++) {
      int to = graph->blocks.items[from].successors[i], *usual = &blocks[to].usual_predecessor;
      if (to && to <= from)
        blocks[to].is_header = true;
      else if (to && (!*usual || blocks[from].frequency > blocks[*usual].frequency))
        *usual = from;
    }
  }
}

BlockTiming *time_blocks(const Graph *graph) {
  const double *frequencies = block_frequencies(graph);
  BlockTiming *blocks = NEW_ARRAY(BlockTiming, graph->blocks.count);
  Timing *values = NEW_ARRAY(Timing, graph->instructions.count);
  for (int i = 0; i < graph->blocks.count; i++)
    blocks[i].frequency = frequencies[i];
  link_blocks(graph, blocks);
  for (int sweep = 0; sweep < SWEEPS; sweep++)
    for (int i = 0; i < graph->blocks.count; i++)
      if (blocks[i].frequency > 0) sweep_block(graph, i, values, blocks);
  return blocks;
}
