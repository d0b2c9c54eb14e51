// Puts the blocks in reverse postorder, finds the loops, and estimates how often each block runs.
//
// The estimates come from the branches' profiles, by Wu and Larus's method. One trip through a loop
// shows what share of the flow returns to its header, and a share of 0.9 means ten iterations.
#include "jit/quick/passes.h"

#include <math.h>

// Every loop ends, and nested estimates must not overflow.
static const float max_return_share = 0.99F, max_frequency = 1e12F;

int successor_count(const Quick *q, int block) {
  Operation last = instruction_of(q, block_of(q, block)->last)->op;
  return last == OP_BRANCH ? 2 : last == OP_JUMP;
}

float successor_share(const Quick *q, int block, int index) {
  const Instruction *last = instruction_of(q, block_of(q, block)->last);
  if (last->op != OP_BRANCH) return 1;
  return (float)(index == 0 ? last->number : CERTAIN - last->number) / CERTAIN;
}

bool enters_outermost_loop(const Quick *q, int block) {
  if (successor_count(q, block) != 1) return false;
  const BlockFacts *successor = &q->blocks[block_of(q, block)->successors[0]];
  return is_outermost_loop(successor) && successor->rank > q->blocks[block].rank;
}

// Fills `order` from its end. The rarer successor is visited first, so that it comes later.
static void visit(Quick *q, int block, int *unfilled) {
  int count = successor_count(q, block), rarer = count == 2 && successor_share(q, block, 0) >= 0.5F;
  for (int i = 0; i < count; i++) {
    int successor = block_of(q, block)->successors[i ^ rarer];
    Edge *edge = QUICK_NEW(q, Edge, 1);
    *edge = (Edge){q->blocks[successor].predecessors, block};
    q->blocks[successor].predecessors = edge;
    if (!edge->next) visit(q, successor, unfilled);
  }
  q->order[--*unfilled] = block;
}

// The rank of the last block that jumps back to this one, or -1 if it heads no loop.
static int last_latch(const Quick *q, const BlockFacts *header) {
  int last = -1;
  for (const Edge *edge = header->predecessors; edge; edge = edge->next) {
    int rank = q->blocks[edge->from].rank;
    if (rank >= header->rank && rank > last) last = rank;
  }
  return last;
}

// Sends a flow of 1 through the blocks of these ranks. Returns how much comes back to the first.
static float spread_flow(Quick *q, int first, int last) {
  float returning = 0;
  for (int rank = first; rank <= last; rank++)
    q->blocks[q->order[rank]].frequency = rank == first;
  for (int rank = first; rank <= last; rank++) {
    int index = q->order[rank];
    BlockFacts *block = &q->blocks[index];
    if (block->iterations > 0)
      block->frequency = fminf(block->frequency * block->iterations, max_frequency);
    for (int i = 0; i < successor_count(q, index); i++) {
      BlockFacts *successor = &q->blocks[block_of(q, index)->successors[i]];
      float flow = block->frequency * successor_share(q, index, i);
      if (successor->rank == first) returning += flow;
      if (successor->rank > rank) successor->frequency += flow;
    }
  }
  return returning;
}

static void estimate_frequencies(Quick *q) {
  for (int rank = q->block_count - 1; rank >= 0; rank--) { // Inner loops first.
    BlockFacts *header = &q->blocks[q->order[rank]];
    int last = last_latch(q, header);
    if (last < 0) continue;
    header->iterations = 1 / (1 - fminf(spread_flow(q, rank, last), max_return_share));
    q->has_loops = true;
  }
  spread_flow(q, 0, q->block_count - 1);
}

// A loop's body is all that leads back to its header without passing through it.
static void mark_body(Quick *q, const BlockFacts *header, const BlockFacts *block) {
  for (const Edge *edge = block->predecessors; edge; edge = edge->next) {
    BlockFacts *before = &q->blocks[edge->from];
    if (before->rank <= header->rank || before->is_in_outer_loop) continue;
    before->is_in_outer_loop = true;
    mark_body(q, header, before);
  }
}

void order_blocks(Quick *q) {
  int unfilled = q->graph->blocks.count;
  q->blocks = QUICK_NEW(q, BlockFacts, unfilled);
  q->order = QUICK_NEW(q, int, unfilled);
  visit(q, 0, &unfilled);
  q->order += unfilled;
  q->block_count = q->graph->blocks.count - unfilled;
  for (int rank = 0; rank < q->block_count; rank++)
    q->blocks[q->order[rank]].rank = rank;
  estimate_frequencies(q);
  for (int rank = 0; rank < q->block_count; rank++) {
    const BlockFacts *block = &q->blocks[q->order[rank]];
    if (is_outermost_loop(block)) mark_body(q, block, block);
  }
}
