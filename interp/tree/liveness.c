// Liveness analysis. Compiled code need not save a dead variable at an exit, nor allocate an object
// that only dead ones refer to. The interpreter clears them, so that they keep nothing alive.
//
// The analysis covers the whole function, untaken branches included, since the interpreter may go
// on there.
#include "interp/tree/liveness.h"

typedef struct Analysis {
  Variables *after; // By node index; NULL while only finding what a loop reads.
  Variables at_break, at_continue;
} Analysis;

static Variables live_before(Analysis analysis, const Node *node, Variables after);

static Variables live_before_iteration(Analysis analysis, const Node *loop, Variables header,
                                       Variables after) {
  analysis.at_break = after;
  analysis.at_continue = live_before(analysis, loop->children[STEP], header);
  Variables body = live_before(analysis, loop->children[BODY], analysis.at_continue);
  return live_before(analysis, loop->children[CONDITION], body | after);
}

// A second iteration can read nothing that a first could not, so one pass finds the header's set.
static Variables live_before_loop(Analysis analysis, const Node *loop, Variables after) {
  Variables header = live_before_iteration((Analysis){0}, loop, 0, after);
  if (analysis.after) live_before_iteration(analysis, loop, header, after);
  return header;
}

static Variables live_before(Analysis analysis, const Node *node, Variables after) {
  if (analysis.after) analysis.after[node->index] = after;
  Node *const *children = node->children;
  switch (node->kind) {
  case NODE_READ_LOCAL:
  case NODE_READ_MAYBE_UNSET: return after | bit_of(node->slot);
  case NODE_WRITE_LOCAL:
    return live_before(analysis, children[0],
                       node->slot < SHARED_BIT ? after & ~bit_of(node->slot) : after);
  case NODE_AND:
  case NODE_OR:
    return live_before(analysis, children[0], after | live_before(analysis, children[1], after));
  case NODE_IF:
    after =
        live_before(analysis, children[THEN], after) | live_before(analysis, children[ELSE], after);
    return live_before(analysis, children[CONDITION], after);
  case NODE_LOOP: return live_before_loop(analysis, node, after);
  case NODE_RETURN: return live_before(analysis, children[0], 0);
  case NODE_BREAK: return analysis.at_break;
  case NODE_CONTINUE: return analysis.at_continue;
  default:
    for (uint32_t i = node->child_count; i-- > 0;)
      after = live_before(analysis, children[i], after);
    return after;
  }
}

Variables read_after(Target *target, const Node *node) {
  if (target->engine->inspects_frames) return ~(Variables)0;
  if (!target->liveness) {
    Variables *after = allocate_plain((size_t)target->node_count * sizeof(Variables));
    live_before((Analysis){.after = after}, target->body, 0);
    target->liveness = after;
  }
  return target->liveness[node->index];
}
