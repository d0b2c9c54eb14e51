// Block layout: the usual path falls through, and rare code is out of the way.
//
// It builds traces: a block is followed by its likelier successor, unless some other block leads
// there more often.
#include "jit/quick/passes.h"

static const float cold_frequency = 0.002F;

typedef struct Placement {
  Quick *q;
  float *best_edge; // By block: the frequency of its busiest way in, not counting a loop's end.
  bool *is_placed;
  int *blocks, count;
} Placement;

bool is_real_move(const Quick *q, const Instruction *instruction) {
  if (instruction->op != OP_MOVE) return false;
  Place to = q->values[instruction->a].place;
  return to != NOWHERE && to != q->values[instruction->b].place;
}

static bool only_jumps(const Quick *q, int index) {
  const BlockFacts *block = &q->blocks[index];
  if (index == 0 || block->iterations > 0 || block->end - block->start > 2 ||
      successor_count(q, index) != 1 || enters_outermost_loop(q, index))
    return false;
  FOR_INSTRUCTIONS (ref, q->graph, block_of(q, index))
    if (is_real_move(q, instruction_of(q, ref))) return false;
  return true;
}

int successor_of(const Quick *q, int block, int index) {
  return q->blocks[block_of(q, block)->successors[index]].destination;
}

static float edge_frequency(const Quick *q, int block, int index) {
  return q->blocks[block].frequency * successor_share(q, block, index);
}

// Jump threading: a block that only jumps stands for its destination, a later block or a header.
static void skip_empty_blocks(Placement *p) {
  Quick *q = p->q;
  for (int rank = 0; rank < q->block_count; rank++)
    q->blocks[q->order[rank]].destination = q->order[rank];
  for (int rank = q->block_count - 1; rank >= 0; rank--) {
    int block = q->order[rank];
    p->is_placed[block] = only_jumps(q, block);
    if (p->is_placed[block]) q->blocks[block].destination = successor_of(q, block, 0);
  }
}

static void find_best_edges(Placement *p, int block) {
  for (int i = 0; i < successor_count(p->q, block); i++) {
    int successor = successor_of(p->q, block, i);
    float frequency = edge_frequency(p->q, block, i);
    if (p->q->blocks[successor].rank > p->q->blocks[block].rank &&
        frequency > p->best_edge[successor])
      p->best_edge[successor] = frequency;
  }
}

// -1 where the trace ends.
static int next_in_trace(const Placement *p, int block) {
  int best = -1;
  float best_frequency = 0;
  for (int i = 0; i < successor_count(p->q, block); i++) {
    int successor = successor_of(p->q, block, i);
    float frequency = edge_frequency(p->q, block, i);
    if (p->is_placed[successor] || frequency < p->best_edge[successor]) continue;
    if (best < 0 || frequency > best_frequency) {
      best = successor;
      best_frequency = frequency;
    }
  }
  return best;
}

static bool leads_to(const Quick *q, int block, int other) {
  return successor_count(q, block) == 1 && successor_of(q, block, 0) == other;
}

// Loop rotation. A trace that ends by jumping back to a loop's test gets that test at its end
// instead. Then the test is the iteration's only jump.
static void rotate_loop(Placement *p, int start) {
  int last = p->blocks[p->count - 1];
  for (int i = p->count - 2; i >= start; i--) {
    int header = p->blocks[i];
    if (!leads_to(p->q, last, header)) continue;
    if (successor_count(p->q, header) != 2 || p->q->blocks[header].iterations < 2) return;
    memmove(&p->blocks[i], &p->blocks[i + 1], (size_t)(p->count - 1 - i) * sizeof(int));
    p->blocks[p->count - 1] = header;
    return;
  }
}

static void place_trace(Placement *p, int block) {
  int start = p->count;
  for (; block >= 0; block = next_in_trace(p, block)) {
    p->is_placed[block] = true;
    p->blocks[p->count++] = block;
  }
  rotate_loop(p, start);
}

int lay_out_blocks(Quick *q, int *layout) {
  int count = q->graph->blocks.count;
  Placement p = {q, QUICK_NEW(q, float, count), QUICK_NEW(q, bool, count), layout, 0};
  skip_empty_blocks(&p);
  for (int rank = 0; rank < q->block_count; rank++)
    if (!p.is_placed[q->order[rank]]) find_best_edges(&p, q->order[rank]);
  for (int takes_cold = 0; takes_cold <= 1; takes_cold++) {
    for (int rank = 0; rank < q->block_count; rank++) {
      int block = q->order[rank];
      if (!p.is_placed[block] && (takes_cold || q->blocks[block].frequency > cold_frequency))
        place_trace(&p, block);
    }
  }
  return p.count;
}
