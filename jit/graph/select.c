// If-conversion: turns a small branch that goes both ways into conditional moves.
//
// A mispredicted branch costs as much as dozens of instructions. So where the profile saw both
// arms often and they only compute, both run, and a select picks each result.
#include "jit/graph/passes.h"

enum { MAX_ARM_SIZE = 6, MAX_SELECTS = 2, MIN_SHARE = CERTAIN / 5 };

static Instruction *at(const Graph *graph, Ref ref) {
  return &graph->instructions.items[ref];
}

static bool is_count(Operation op) {
  return op == OP_COUNT_UP || op == OP_COUNT_IN_GCC;
}

static bool is_cheap_arm(const Graph *graph, const Block *arm) {
  int size = 0, moves = 0;
  FOR_INSTRUCTIONS (ref, graph, arm) {
    const Instruction *instruction = at(graph, ref);
    if (instruction->op == OP_JUMP) return size <= MAX_ARM_SIZE && moves <= MAX_SELECTS;
    if (instruction->op == OP_MOVE && at(graph, instruction->a)->representation != FLOAT)
      moves++;
    else if (operations[instruction->op].purity == PURE)
      size++;
    else if (!is_count(instruction->op) || at(graph, instruction->a)->op != OP_CONSTANT)
      return false;
  }
  return false;
}

static Ref moved_value(const Graph *graph, const Block *arm, Ref phi) {
  FOR_INSTRUCTIONS (ref, graph, arm)
    if (at(graph, ref)->op == OP_MOVE && at(graph, ref)->a == phi) return at(graph, ref)->b;
  return NONE;
}

// The block that a branch's arms are being moved into.
typedef struct Flattening {
  Graph *graph;
  Arena *arena;
  int block;
  Instruction branch;
} Flattening;

static Ref add_instruction(const Flattening *f, Instruction instruction) {
  ARENA_ADD(f->arena, f->graph->instructions, instruction);
  return f->graph->instructions.count - 1;
}

static Ref add_select(const Flattening *f, Ref if_true, Ref if_false) {
  Ref select =
      add_instruction(f, (Instruction){.op = OP_SELECT,
                                       .representation = at(f->graph, if_true)->representation,
                                       .a = f->branch.a,
                                       .b = if_true,
                                       .c = if_false});
  append_to_block(f->graph, f->block, select);
  return select;
}

// Leaves the arm with only its moves and its jump. A listener's counter in the arm that is not
// taken gets 0 added.
static void take_computations(const Flattening *f, int arm, bool truth) {
  Graph *graph = f->graph;
  Ref ref = graph->blocks.items[arm].first;
  graph->blocks.items[arm].first = NONE;
  for (Instruction instruction; ref != NONE; ref = instruction.next) {
    instruction = *at(graph, ref);
    if (is_count(instruction.op)) {
      Ref zero = add_instruction(f, (Instruction){.op = OP_CONSTANT});
      Ref amount = add_select(f, truth ? instruction.c : zero, truth ? zero : instruction.c);
      at(graph, ref)->c = amount;
    }
    bool stays = instruction.op == OP_MOVE || instruction.op == OP_JUMP;
    append_to_block(graph, stays ? arm : f->block, ref);
  }
}

static void remove_last(Graph *graph, int index) {
  Block *block = &graph->blocks.items[index];
  Ref previous = NONE;
  FOR_INSTRUCTIONS (ref, graph, block)
    if (ref != block->last) previous = ref;
  block->last = previous;
  if (previous == NONE) block->first = NONE;
}

static void flatten(const Flattening *f, int if_true, int if_false) {
  Graph *graph = f->graph;
  Block *blocks = graph->blocks.items;
  remove_last(graph, f->block);
  take_computations(f, if_true, true);
  take_computations(f, if_false, false);
  for (Ref ref = blocks[if_true].first, next; ref != NONE; ref = next) {
    Instruction instruction = *at(graph, ref);
    next = instruction.next;
    if (instruction.op == OP_MOVE) {
      Ref other = moved_value(graph, &blocks[if_false], instruction.a);
      Ref select = add_select(f, instruction.b, other);
      at(graph, ref)->b = select;
    }
    append_to_block(graph, f->block, ref);
  }
  blocks[f->block].successors[0] = blocks[if_true].successors[0];
  blocks[f->block].successors[1] = 0;
  blocks[if_true] = blocks[if_false] = (Block){0};
}

void convert_to_selects(Graph *graph, Arena *arena) {
  for (int index = 0; index < graph->blocks.count; index++) {
    const Block *block = &graph->blocks.items[index];
    if (!block->first || at(graph, block->last)->op != OP_BRANCH) continue;
    int64_t share = at(graph, block->last)->number;
    Block *if_true = &graph->blocks.items[block->successors[0]];
    Block *if_false = &graph->blocks.items[block->successors[1]];
    if (share >= MIN_SHARE && share <= CERTAIN - MIN_SHARE && is_cheap_arm(graph, if_true) &&
        is_cheap_arm(graph, if_false) && if_true->successors[0] == if_false->successors[0])
      flatten(&(Flattening){graph, arena, index, *at(graph, block->last)}, block->successors[0],
              block->successors[1]);
  }
}
