// Copies a graph out of its arena, without the gaps that the passes have left.
//
// The copy may be kept for as long as its code, so its arrays are of the exact size, and the
// collector need not scan them. Instructions are numbered in the order of their blocks, each
// constant just before its first use.
#include "jit/graph/passes.h"

typedef struct Numbering {
  const Graph *graph;
  Ref *new_refs, *old_refs;
  int32_t *new_blocks;
  int32_t *list_ends; // By where an old list starts, where the new one ends. Guards share lists.
  int instruction_count, block_count, list_count;
} Numbering;

static void number(Numbering *numbering, Ref ref) {
  if (ref == NONE || numbering->new_refs[ref]) return;
  numbering->new_refs[ref] = numbering->instruction_count;
  numbering->old_refs[numbering->instruction_count++] = ref;
}

static void number_block(Numbering *numbering, const Block *block) {
  const Graph *graph = numbering->graph;
  FOR_INSTRUCTIONS (ref, graph, block) {
    const Instruction *instruction = &graph->instructions.items[ref];
    // A move's phi may be in a later block, and is numbered there.
    if (instruction->op != OP_MOVE) number(numbering, instruction->a);
    number(numbering, instruction->b);
    number(numbering, instruction->c);
    if (instruction->list_size && !numbering->list_ends[instruction->list]) {
      numbering->list_ends[instruction->list] = numbering->list_count += instruction->list_size;
      for (int i = 0; i < instruction->list_size; i++)
        number(numbering, graph->lists.items[instruction->list + i]);
    }
    number(numbering, ref);
  }
}

static Instruction copy_instruction(const Numbering *numbering, Ref old, Ref *lists) {
  const Ref *new_refs = numbering->new_refs, *old_lists = numbering->graph->lists.items;
  Instruction copy = numbering->graph->instructions.items[old];
  copy.a = new_refs[copy.a];
  copy.b = new_refs[copy.b];
  copy.c = new_refs[copy.c];
  copy.next = copy.op == OP_CONSTANT ? NONE : new_refs[copy.next];
  int32_t list = copy.list_size ? numbering->list_ends[copy.list] - copy.list_size : 0;
  for (int i = 0; i < copy.list_size; i++)
    lists[list + i] = new_refs[old_lists[copy.list + i]];
  copy.list = list;
  return copy;
}

static Block copy_block(const Numbering *numbering, const Block *old) {
  return (Block){.first = numbering->new_refs[old->first],
                 .last = numbering->new_refs[old->last],
                 .successors = {numbering->new_blocks[old->successors[0]],
                                numbering->new_blocks[old->successors[1]]}};
}

#define ALLOCATE_EXACTLY(list, size)                                     \
  ((list).items = allocate_plain((size_t)(size) * sizeof *(list).items), \
   (list).count = (list).capacity = (size))

Graph *compact_graph(const Graph *graph, Arena *arena, Ref **old_refs) {
  Numbering numbering = {.graph = graph,
                         .new_refs = ARENA_ZEROED(arena, Ref, graph->instructions.count),
                         .old_refs = ARENA_TAKE(arena, Ref, graph->instructions.count),
                         .new_blocks = ARENA_TAKE(arena, int32_t, graph->blocks.count),
                         .list_ends = ARENA_ZEROED(arena, int32_t, graph->lists.count),
                         .instruction_count = 1};
  numbering.old_refs[NONE] = NONE;
  for (int i = 0; i < graph->blocks.count; i++) {
    if (!graph->blocks.items[i].first) continue;
    numbering.new_blocks[i] = numbering.block_count++;
    number_block(&numbering, &graph->blocks.items[i]);
  }

  Graph *copy = NEW(Graph);
  *copy = *graph;
  ALLOCATE_EXACTLY(copy->instructions, numbering.instruction_count);
  ALLOCATE_EXACTLY(copy->blocks, numbering.block_count);
  ALLOCATE_EXACTLY(copy->lists, numbering.list_count);
  for (Ref ref = 0; ref < numbering.instruction_count; ref++)
    copy->instructions.items[ref] =
        copy_instruction(&numbering, numbering.old_refs[ref], copy->lists.items);
  for (int i = 0; i < graph->blocks.count; i++)
    if (graph->blocks.items[i].first)
      copy->blocks.items[numbering.new_blocks[i]] = copy_block(&numbering, &graph->blocks.items[i]);
  *old_refs = numbering.old_refs;
  return copy;
}
