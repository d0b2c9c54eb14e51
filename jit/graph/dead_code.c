// Dead code elimination: marks what the instructions with an effect depend on, and drops the rest.
#include "jit/graph/passes.h"

typedef struct Marking {
  const Graph *graph;
  bool *is_live;
  Ref *moves; // For a phi, one of its moves; for a move, the next one to the same phi.
  Ref *pending;
  int pending_count;
} Marking;

int count_instructions(const Graph *graph, Operation op) {
  int count = 0;
  FOR_EACH (block, graph->blocks)
    FOR_INSTRUCTIONS (ref, graph, block)
      count += op == OPERATION_COUNT || graph->instructions.items[ref].op == op;
  return count;
}

static void mark(Marking *marking, Ref ref) {
  if (marking->is_live[ref]) return;
  marking->is_live[ref] = true;
  marking->pending[marking->pending_count++] = ref;
}

// A move is needed once its phi is.
static void mark_inputs(Marking *marking, Ref ref) {
  const Instruction *instruction = &marking->graph->instructions.items[ref];
  mark(marking, instruction->a);
  mark(marking, instruction->b);
  mark(marking, instruction->c);
  mark(marking, marking->moves[ref]);
  for (int i = 0; i < instruction->list_size; i++)
    mark(marking, marking->graph->lists.items[instruction->list + i]);
}

static void mark_effects(Marking *marking, const Block *block) {
  FOR_INSTRUCTIONS (ref, marking->graph, block) {
    const Instruction *instruction = &marking->graph->instructions.items[ref];
    if (operations[instruction->op].purity == EFFECT) mark(marking, ref);
    if (instruction->op != OP_MOVE) continue;
    marking->moves[ref] = marking->moves[instruction->a];
    marking->moves[instruction->a] = ref;
  }
}

void remove_dead_code(Graph *graph, Arena *arena) {
  int count = graph->instructions.count;
  Marking marking = {graph, ARENA_ZEROED(arena, bool, count), ARENA_ZEROED(arena, Ref, count),
                     ARENA_TAKE(arena, Ref, count), 0};
  marking.is_live[NONE] = true;
  FOR_EACH (block, graph->blocks)
    mark_effects(&marking, block);
  while (marking.pending_count)
    mark_inputs(&marking, marking.pending[--marking.pending_count]);

  for (int block = 0; block < graph->blocks.count; block++) {
    Ref ref = graph->blocks.items[block].first;
    graph->blocks.items[block].first = NONE;
    for (Ref next; ref != NONE; ref = next) {
      next = graph->instructions.items[ref].next;
      if (marking.is_live[ref]) append_to_block(graph, block, ref);
    }
  }
}
