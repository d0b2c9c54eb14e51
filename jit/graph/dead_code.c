// Removes the instructions that nothing with an effect depends on.
#include "jit/graph/passes.h"

void append_to_block(Graph *graph, int index, Ref ref) {
  Block *block = &graph->blocks.items[index];
  graph->instructions.items[ref].next = NONE;
  *(block->first ? &graph->instructions.items[block->last].next : &block->first) = ref;
  block->last = ref;
}

int count_instructions(const Graph *graph, Operation op) {
  int count = 0;
  FOR_EACH (block, graph->blocks)
    FOR_INSTRUCTIONS (ref, graph, block)
      count += op == OPERATION_COUNT || graph->instructions.items[ref].op == op;
  return count;
}

static void mark(const Graph *graph, bool *is_live, Ref ref) {
  if (ref == NONE || is_live[ref]) return;
  is_live[ref] = true;
  const Instruction *instruction = &graph->instructions.items[ref];
  mark(graph, is_live, instruction->a);
  mark(graph, is_live, instruction->b);
  mark(graph, is_live, instruction->c);
  for (int i = 0; i < instruction->list_size; i++)
    mark(graph, is_live, graph->lists.items[instruction->list + i]);
}

// A move is needed once its phi is, so marking repeats until it finds no more.
static bool mark_roots(const Graph *graph, bool *is_live) {
  bool has_marked = false;
  for (Ref ref = graph->instructions.count - 1; ref > NONE; ref--) {
    const Instruction *instruction = &graph->instructions.items[ref];
    bool is_needed = instruction->op == OP_MOVE ? is_live[instruction->a]
                                                : operations[instruction->op].purity == EFFECT;
    if (!is_needed || is_live[ref]) continue;
    mark(graph, is_live, ref);
    has_marked = true;
  }
  return has_marked;
}

void remove_dead_code(Graph *graph) {
  bool *is_live = NEW_ARRAY(bool, graph->instructions.count);
  while (mark_roots(graph, is_live)) {
  }
  for (int block = 0; block < graph->blocks.count; block++) {
    Ref ref = graph->blocks.items[block].first;
    graph->blocks.items[block].first = NONE;
    for (Ref next; ref != NONE; ref = next) {
      next = graph->instructions.items[ref].next;
      if (is_live[ref]) append_to_block(graph, block, ref);
    }
  }
}
