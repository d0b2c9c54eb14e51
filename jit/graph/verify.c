// Checks what the back ends take for granted about a graph. The tests run it after each pass.
//
// - Every block in use can be reached, and ends in its only jump, branch, exit or return.
// - Blocks are numbered in the order of flow: an edge goes back only to a loop's header.
// - A definition dominates its uses, and has the representation that they expect.
// - Phis come first in their block. Every edge into it is a jump, after one move to each phi.
// - `overflowed` comes directly after its checked operation, while the processor's flags hold.
#include "jit/graph/passes.h"

// A block's place in the tree of dominators. Its subtree takes `size` numbers from `number` on.
typedef struct Dominance {
  bool is_reached;
  int parent, number, size, next_number;
} Dominance;

// Where an instruction is. Positions count from 1, so 0 means in no block.
typedef struct Placement {
  int block, position;
  int fed_by; // For a phi: 1 more than the last block that moved to it.
} Placement;

typedef struct Verifier {
  const Graph *graph;
  Dominance *blocks;
  Placement *places;
  const char *fault; // The first.
} Verifier;

static const Instruction *at(const Verifier *v, Ref ref) {
  return &v->graph->instructions.items[ref];
}

static bool is_ref(const Verifier *v, Ref ref) {
  return ref > NONE && ref < v->graph->instructions.count;
}

// Returns whether the rule holds.
static bool expect(Verifier *v, bool holds, Ref ref, const char *fault) {
  if (!holds && !v->fault)
    v->fault = format_text("v%d (%s) %s", ref, operations[at(v, ref)->op].name, fault);
  return holds;
}

static void place_instructions(Verifier *v, int index) {
  const Block *block = &v->graph->blocks.items[index];
  int position = 0;
  for (Ref ref = block->first, previous = NONE; ref; previous = ref, ref = at(v, ref)->next) {
    if (!expect(v, is_ref(v, ref), previous, "is followed by no instruction") ||
        !expect(v, !v->places[ref].position, ref, "is linked in twice"))
      return;
    v->places[ref] = (Placement){index, ++position, 0};
    Operation op = at(v, ref)->op;
    bool is_last = at(v, ref)->next == NONE;
    expect(v, op != OP_CONSTANT && op != OP_VIRTUAL, ref, "cannot be in a block");
    expect(v, is_last == op_has(op, ENDS_BLOCK) && is_last == (ref == block->last), ref,
           "breaks the rule that a block ends in its only terminator");
    if (op == OP_PHI)
      expect(v, !previous || at(v, previous)->op == OP_PHI, ref, "is not at its block's start");
    if (op == OP_OVERFLOWED)
      expect(v, previous == at(v, ref)->a && is_checked(at(v, previous)->op), ref,
             "does not directly follow its checked operation");
  }
}

static int common_dominator(const Verifier *v, int left, int right) {
  while (left != right) {
    if (left > right)
      left = v->blocks[left].parent;
    else
      right = v->blocks[right].parent;
  }
  return left;
}

static void follow_edges(Verifier *v, int index) {
  const Graph *graph = v->graph;
  const Block *block = &graph->blocks.items[index];
  if (!expect(v, v->blocks[index].is_reached, block->first, "starts a block that nothing reaches"))
    return;
  for (int side = 0; side < count_successors(graph, block); side++) {
    int to = block->successors[side];
    bool exists = to > 0 && to < graph->blocks.count && graph->blocks.items[to].first;
    if (!expect(v, exists, block->last, "leads to no block") || to <= index) continue;
    Dominance *successor = &v->blocks[to];
    successor->parent =
        successor->is_reached ? common_dominator(v, successor->parent, index) : index;
    successor->is_reached = true;
  }
}

// Edges back to a header change no dominator, so one pass in the order of flow finds them all.
static void find_dominators(Verifier *v) {
  int count = v->graph->blocks.count;
  v->blocks[0].is_reached = true;
  for (int i = 0; i < count; i++)
    if (v->graph->blocks.items[i].first) follow_edges(v, i);
  for (int i = count - 1; i > 0; i--)
    v->blocks[v->blocks[i].parent].size += ++v->blocks[i].size;
  v->blocks[0].size++;
  v->blocks[0].next_number = 1;
  for (Dominance *block = v->blocks + 1; block < v->blocks + count; block++) {
    block->number = v->blocks[block->parent].next_number;
    block->next_number = block->number + 1;
    v->blocks[block->parent].next_number += block->size;
  }
}

static bool dominates(const Verifier *v, int above, int below) {
  int distance = v->blocks[below].number - v->blocks[above].number;
  return distance >= 0 && distance < v->blocks[above].size;
}

static bool check_use(Verifier *v, Ref user, Ref operand) {
  if (!expect(v, is_ref(v, operand), user, "lacks an operand")) return false;
  Placement use = v->places[user], definition = v->places[operand];
  bool is_defined = definition.position &&
                    (definition.block == use.block ? definition.position < use.position
                                                   : dominates(v, definition.block, use.block));
  return expect(v, is_defined || at(v, operand)->op == OP_CONSTANT, user,
                "uses a value whose definition does not dominate it") &&
         expect(v, at(v, operand)->representation != VOID, user, "uses what gives no value");
}

static Representation representation_for(const Verifier *v, const Instruction *user, char letter) {
  switch (letter) {
  case 'p': return at(v, user->a)->representation;
  case '=': return user->representation;
  case 'b': return BOOL;
  case 'f':
  case 'F': return FLOAT;
  default: return WORD;
  }
}

static void check_operand(Verifier *v, Ref user, Ref operand, char letter) {
  if (operand == NONE && (letter == '-' || letter == 'W' || letter == 'F')) return;
  if (expect(v, letter != '-', user, "has an operand too many") && check_use(v, user, operand))
    expect(v, at(v, operand)->representation == representation_for(v, at(v, user), letter), user,
           "has an operand of the wrong representation");
}

static void check_list(Verifier *v, Ref ref) {
  const Instruction *user = at(v, ref);
  int most = user->op == OP_CALL          ? MAX_CALL_ARGUMENTS
             : op_has(user->op, HAS_EXIT) ? v->graph->lists.count
                                          : 0;
  bool fits = user->list >= 0 && user->list_size >= 0 && user->list_size <= most &&
              user->list + user->list_size <= v->graph->lists.count;
  for (int i = 0; expect(v, fits, ref, "has a list that does not fit") && i < user->list_size;
       i++) {
    Ref operand = v->graph->lists.items[user->list + i];
    if (user->op == OP_CALL)
      check_operand(v, ref, operand, 'w');
    else
      check_use(v, ref, operand);
  }
}

static bool check_move(Verifier *v, Ref move) {
  int index = v->places[move].block;
  const Block *block = &v->graph->blocks.items[index];
  Ref phi = at(v, move)->a;
  bool is_next = is_ref(v, phi) && at(v, phi)->op == OP_PHI && v->places[phi].position &&
                 at(v, block->last)->op == OP_JUMP && v->places[phi].block == block->successors[0];
  if (!expect(v, is_next, move, "is not to a phi of the block that comes next")) return false;
  expect(v, v->places[phi].fed_by != index + 1, move, "feeds a phi twice");
  v->places[phi].fed_by = index + 1;
  return true;
}

static void check_instruction(Verifier *v, Ref ref) {
  const Instruction *instruction = at(v, ref);
  Operation op = instruction->op;
  expect(v,
         op == OP_PHI || op == OP_SELECT ? instruction->representation != VOID
                                         : instruction->representation == operations[op].result,
         ref, "has the wrong representation");
  if (op == OP_PARAMETER)
    expect(v, v->places[ref].block == 0 && instruction->number < v->graph->parameter_count, ref,
           "is no parameter of the entry");
  if (op != OP_MOVE)
    check_operand(v, ref, instruction->a, operations[op].operands[0]);
  else if (!check_move(v, ref))
    return;
  check_operand(v, ref, instruction->b, operations[op].operands[1]);
  check_operand(v, ref, instruction->c, operations[op].operands[2]);
  check_list(v, ref);
}

static void check_edge(Verifier *v, int from, int to) {
  Ref last = v->graph->blocks.items[from].last;
  expect(v, to > from || dominates(v, to, from), last, "goes back, but not to a loop's header");
  for (Ref phi = v->graph->blocks.items[to].first; at(v, phi)->op == OP_PHI; phi = at(v, phi)->next)
    if (expect(v, at(v, last)->op == OP_JUMP, last, "leads straight to a block with phis"))
      expect(v, v->places[phi].fed_by == from + 1, phi, "is not fed on every edge");
}

const char *verify_graph(const Graph *graph) {
  if (!graph->blocks.count || !graph->blocks.items[0].first) return "there is no entry block";
  Arena arena;
  arena_open(&arena);
  Verifier v = {graph, ARENA_ZEROED(&arena, Dominance, graph->blocks.count),
                ARENA_ZEROED(&arena, Placement, graph->instructions.count), NULL};
  for (int i = 0; i < graph->blocks.count; i++)
    place_instructions(&v, i);
  if (!v.fault) find_dominators(&v);
  for (int i = 0; !v.fault && i < graph->blocks.count; i++) {
    const Block *block = &graph->blocks.items[i];
    FOR_INSTRUCTIONS (ref, graph, block)
      check_instruction(&v, ref);
    for (int side = 0; block->first && side < count_successors(graph, block); side++)
      check_edge(&v, i, block->successors[side]);
  }
  arena_close(&arena);
  return v.fault;
}
