// One walk in evaluation order keeps the set of slots that every path so far has assigned. Copying
// that set at each branch would take quadratic time, so a trail records what was added, and
// leaving a branch undoes its part of the trail.
#include "interp/syntax/assignments.h"

typedef struct Analysis {
  Target *target;
  bool *is_set;
  LIST(int) trail;
} Analysis;

// Returns whether control can reach the end of the node.
static bool analyze(Analysis *analysis, Node *node);

static void assign(Analysis *analysis, int slot) {
  if (analysis->is_set[slot]) return;
  analysis->is_set[slot] = true;
  LIST_ADD(analysis->trail, slot);
}

static void mark_trail(Analysis *analysis, int from, bool is_set) {
  for (int i = from; i < analysis->trail.count; i++)
    analysis->is_set[analysis->trail.items[i]] = is_set;
}

static void undo(Analysis *analysis, int start) {
  mark_trail(analysis, start, false);
  analysis->trail.count = start;
}

static bool is_jump(const Node *node) {
  return node->kind == NODE_RETURN || node->kind == NODE_BREAK || node->kind == NODE_CONTINUE;
}

static bool ends_in_jump(const Node *block) {
  return block->child_count > 0 && is_jump(block->children[block->child_count - 1]);
}

// Afterwards, a slot is set if each branch that reaches its end sets it.
static bool analyze_branches(Analysis *analysis, Node *first, Node *second) {
  int start = analysis->trail.count;
  if (!analyze(analysis, first)) {
    undo(analysis, start);
    return analyze(analysis, second);
  }
  int middle = analysis->trail.count;
  mark_trail(analysis, start, false);
  analyze(analysis, second);

  int *trail = analysis->trail.items;
  int end = start;
  for (int i = start; i < middle; i++)
    if (analysis->is_set[trail[i]]) trail[end++] = trail[i];
  mark_trail(analysis, middle, false);
  analysis->trail.count = end;
  mark_trail(analysis, start, true);
  return true;
}

// A branch that ends in a jump goes first, since analyze_branches() notices only that one.
static bool analyze_if(Analysis *analysis, Node *node) {
  analyze(analysis, node->children[CONDITION]);
  bool else_first = ends_in_jump(node->children[ELSE]);
  return analyze_branches(analysis, node->children[else_first ? ELSE : THEN],
                          node->children[else_first ? THEN : ELSE]);
}

// The first child always runs, and each of the others may be skipped or cut short.
static void analyze_conditional(Analysis *analysis, Node *node) {
  analyze(analysis, node->children[0]);
  int start = analysis->trail.count;
  for (uint32_t i = 1; i < node->child_count; i++) {
    analyze(analysis, node->children[i]);
    undo(analysis, start);
  }
}

static bool analyze(Analysis *analysis, Node *node) {
  switch (node->kind) {
  case NODE_READ_LOCAL:
    if (analysis->is_set[node->slot]) return true;
    node->kind = NODE_READ_MAYBE_UNSET;
    analysis->target->has_unset_reads = true;
    return true;
  case NODE_IF: return analyze_if(analysis, node);
  case NODE_AND:
  case NODE_OR:
  case NODE_LOOP: analyze_conditional(analysis, node); return true;
  case NODE_WRITE_LOCAL:
    analyze(analysis, node->children[0]);
    assign(analysis, node->slot);
    return true;
  case NODE_CONSTANT:
  case NODE_FUNCTION:
  case NODE_READ_MAYBE_UNSET:
  case NODE_READ_CAPTURED:
  case NODE_READ_CONSTANT:
  case NODE_BLOCK:
  case NODE_EXPRESSION:
  case NODE_RETURN:
  case NODE_BREAK:
  case NODE_CONTINUE: LABELS_OF(OPERATION_KINDS) break;
  }
  bool completes = !is_jump(node);
  for (uint32_t i = 0; i < node->child_count; i++)
    completes &= analyze(analysis, node->children[i]);
  return completes;
}

void mark_unset_reads(Target *target) {
  Analysis analysis = {.target = target, .is_set = NEW_ARRAY(bool, target->slot_count)};
  for (int slot = 0; slot < target->parameter_count + target->has_captures; slot++)
    assign(&analysis, slot);
  analyze(&analysis, target->body);
}
