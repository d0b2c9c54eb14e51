// Turns a small branch that goes both ways into conditional moves.
//
// A mispredicted branch costs as much as dozens of instructions. So where the profile saw both
// arms often and they only compute, both run, and a select picks each result.
#include "jit/graph/passes.h"

enum { MAX_ARM_SIZE = 6, MAX_SELECTS = 2, MIN_SHARE = CERTAIN / 5 };

static Instruction *at(const Graph *graph, Ref ref) {
  return &graph->instructions.items[ref];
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
    else if (instruction->op != OP_COUNT_UP || at(graph, instruction->a)->op != OP_CONSTANT)
      return false;
  }
  return false;
}

static Ref moved_value(const Graph *graph, const Block *arm, Ref phi) {
  FOR_INSTRUCTIONS (ref, graph, arm)
    if (at(graph, ref)->op == OP_MOVE && at(graph, ref)->a == phi) return at(graph, ref)->b;
  return NONE;
}

typedef LIST(Ref) Refs;

static Ref add_instruction(Graph *graph, Instruction instruction) {
  LIST_ADD(graph->instructions, instruction);
  return graph->instructions.count - 1;
}

static Ref add_select(Graph *graph, const Instruction *branch, Ref if_true, Ref if_false,
                      Refs *refs) {
  Ref select =
      add_instruction(graph, (Instruction){.op = OP_SELECT,
                                           .representation = at(graph, if_true)->representation,
                                           .a = branch->a,
                                           .b = if_true,
                                           .c = if_false,
                                           .line = branch->line});
  LIST_ADD(*refs, select);
  return select;
}

// A listener's counter in the arm that is not taken gets 0 added.
static void take_computations(Graph *graph, const Instruction *branch, const Block *arm, bool truth,
                              Refs *refs) {
  FOR_INSTRUCTIONS (ref, graph, arm) {
    Instruction instruction = *at(graph, ref);
    if (instruction.op == OP_COUNT_UP) {
      Ref zero = add_instruction(graph, (Instruction){.op = OP_CONSTANT});
      Ref amount = add_select(graph, branch, truth ? instruction.c : zero,
                              truth ? zero : instruction.c, refs);
      at(graph, ref)->c = amount;
    }
    if (instruction.op != OP_MOVE && instruction.op != OP_JUMP) LIST_ADD(*refs, ref);
  }
}

static void flatten(Graph *graph, int index, Block *if_true, Block *if_false) {
  Block *block = &graph->blocks.items[index];
  Instruction branch = *at(graph, block->last);
  Refs refs = {0};
  FOR_INSTRUCTIONS (ref, graph, block)
    if (ref != block->last) LIST_ADD(refs, ref);
  take_computations(graph, &branch, if_true, true, &refs);
  take_computations(graph, &branch, if_false, false, &refs);
  FOR_INSTRUCTIONS (ref, graph, if_true) {
    if (at(graph, ref)->op != OP_MOVE) continue;
    Ref other = moved_value(graph, if_false, at(graph, ref)->a);
    Ref select = add_select(graph, &branch, at(graph, ref)->b, other, &refs);
    at(graph, ref)->b = select;
    LIST_ADD(refs, ref);
  }
  LIST_ADD(refs, if_true->last);
  *block = (Block){.successors = {if_true->successors[0]}};
  *if_true = *if_false = (Block){0};
  FOR_EACH (ref, refs)
    append_to_block(graph, index, *ref);
}

void convert_to_selects(Graph *graph) {
  for (int index = 0; index < graph->blocks.count; index++) {
    const Block *block = &graph->blocks.items[index];
    if (!block->first || at(graph, block->last)->op != OP_BRANCH) continue;
    int64_t share = at(graph, block->last)->number;
    Block *if_true = &graph->blocks.items[block->successors[0]];
    Block *if_false = &graph->blocks.items[block->successors[1]];
    if (share >= MIN_SHARE && share <= CERTAIN - MIN_SHARE && is_cheap_arm(graph, if_true) &&
        is_cheap_arm(graph, if_false) && if_true->successors[0] == if_false->successors[0])
      flatten(graph, index, if_true, if_false);
  }
}
