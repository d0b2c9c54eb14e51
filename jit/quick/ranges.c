// Liveness analysis: where each value must be kept, and what it would cost to keep it on the stack.
//
// In SSA form this needs no fixed point. A value is live from each of its uses back along every
// path to its one definition, so a walk up the predecessors finds all of its intervals.
#include "jit/quick/passes.h"

// The last use of a value in one block.
typedef struct LastUse {
  struct LastUse *next;
  int block, position;
} LastUse;

typedef struct Liveness {
  Quick *q;
  LastUse **uses;     // By Ref.
  Ref *seen_in;       // By block: the last value found live in it,
  Interval **current; // and its interval there.
} Liveness;

static void note_use(Liveness *l, Ref ref, int block, int position, float frequency) {
  const Instruction *instruction = instruction_of(l->q, ref);
  if (ref == NONE || instruction->op == OP_CONSTANT) return;
  if (l->q->values[ref].is_folded) {
    if (instruction->op == OP_OVERFLOWED) return; // It reads the processor's flags.
    note_use(l, instruction->a, block, position, frequency);
    return note_use(l, instruction->b, block, position, frequency);
  }
  l->q->values[ref].weight += frequency;
  LastUse *last = l->uses[ref];
  if (!last || last->block != block) {
    l->uses[ref] = QUICK_NEW(l->q, LastUse, 1);
    *l->uses[ref] = (LastUse){last, block, position};
  }
  l->uses[ref]->position = position;
}

static void note_operands(Liveness *l, const Instruction *user, int block, int position) {
  float frequency = l->q->blocks[block].frequency;
  if (user->op != OP_OVERFLOWED) note_use(l, user->a, block, position, frequency);
  note_use(l, user->b, block, position, frequency);
  note_use(l, user->c, block, position, frequency);
  // An exit is so rare that it does not matter where its values are.
  for (int i = 0; i < user->list_size; i++) {
    Ref ref = listed(l->q, user, i);
    if (truth_at_exit(l->q, user, ref) < 0)
      note_use(l, ref, block, position, user->op == OP_CALL ? frequency : 0);
  }
}

static void number_block(Liveness *l, int index) {
  Quick *q = l->q;
  BlockFacts *block = &q->blocks[index];
  block->start = q->position_count++;
  bool has_moves = false;
  FOR_INSTRUCTIONS (ref, q->graph, block_of(q, index)) {
    const Instruction *instruction = instruction_of(q, ref);
    has_moves |= instruction->op == OP_MOVE;
    q->values[ref].position = has_own_code(q, ref) ? q->position_count++ : block->start;
    q->values[ref].weight += block->frequency;
    if (has_own_code(q, ref)) note_operands(l, instruction, index, q->values[ref].position);
  }
  block->end = q->position_count;
  // The moves all happen at once, at the jump.
  for (Ref ref = has_moves ? block_of(q, index)->first : NONE; ref != NONE;
       ref = instruction_of(q, ref)->next)
    if (instruction_of(q, ref)->op == OP_MOVE)
      note_use(l, instruction_of(q, ref)->b, index, block->end - 1, block->frequency);
}

static void note_live_in(Liveness *l, int block, Ref ref) {
  LiveIn *each = QUICK_NEW(l->q, LiveIn, 1);
  *each = (LiveIn){l->q->blocks[block].live_in, ref};
  l->q->blocks[block].live_in = each;
}

// Makes the value live in the block up to `to`, and on all the ways there.
static void keep_until(Liveness *l, Ref ref, int index, int to) {
  if (l->seen_in[index] == ref) {
    if (l->current[index]->to < to) l->current[index]->to = to;
    return;
  }
  ValueFacts *value = &l->q->values[ref];
  const BlockFacts *block = &l->q->blocks[index];
  Interval *interval = QUICK_NEW(l->q, Interval, 1);
  *interval =
      (Interval){value->intervals, index == value->block ? value->position : block->start, to};
  value->intervals = l->current[index] = interval;
  l->seen_in[index] = ref;
  if (is_outermost_loop(block) && interval->from == block->start) note_live_in(l, index, ref);
  if (index == value->block) return;
  for (const Edge *edge = block->predecessors; edge; edge = edge->next)
    keep_until(l, ref, edge->from, l->q->blocks[edge->from].end);
}

// Tells the top tier, through the graph, what a running loop will hand over to it.
static void note_takeover(Graph *graph, Block *header, const LiveIn *live_in) {
  int count = 0;
  for (const LiveIn *each = live_in; each; each = each->next)
    count++;
  if (count > MAX_TAKEOVER_VALUES) return;
  header->is_takeover = true;
  header->live = graph->lists.count;
  header->live_count = count;
  for (const LiveIn *each = live_in; each; each = each->next)
    LIST_ADD(graph->lists, each->ref);
}

void find_live_ranges(Quick *q) {
  Graph *graph = q->graph;
  Liveness l = {q, QUICK_NEW(q, LastUse *, graph->instructions.count),
                QUICK_NEW(q, Ref, graph->blocks.count),
                QUICK_NEW(q, Interval *, graph->blocks.count)};
  for (int rank = 0; rank < q->block_count; rank++)
    number_block(&l, q->order[rank]);
  for (Ref ref = 0; ref < graph->instructions.count; ref++)
    for (const LastUse *use = l.uses[ref]; use; use = use->next)
      keep_until(&l, ref, use->block, use->position);
  for (int index = 0; q->heat && index < graph->blocks.count; index++)
    if (is_outermost_loop(&q->blocks[index]))
      note_takeover(graph, &graph->blocks.items[index], q->blocks[index].live_in);
}
