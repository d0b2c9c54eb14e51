// These are rewrites like any other, though no operands cause them. So compiled code still follows
// from the nodes' states alone, and the interpreter rewrites exactly where that code would exit.
#include "interp/tree/generic.h"

#include "interp/tree/call_site.h"

// `!` has one case, so there is nothing to guess about it.
static bool is_operator(const Node *node) {
  return node_has(node, IS_OPERATOR) && node->kind != NODE_NOT;
}

static bool has_met_floats(const Node *node) {
  if (is_operator(node) && node->state & (SAW_FLOAT | SAW_INT_FLOAT | SAW_FLOAT_INT)) return true;
  for (uint32_t i = 0; i < node->child_count; i++)
    if (has_met_floats(node->children[i])) return true;
  return false;
}

void make_generic(Target *target, Node *node) {
  if (node_has(node, BRANCHES)) return add_cases(target, node, SAW_TRUE | SAW_FALSE, NULL, 0);
  if (node->kind != NODE_CALL) return add_cases(target, node, SAW_GENERIC | SAW_SETTLED, NULL, 0);
  Rewrite rewrite = begin_rewrite(target, node, NULL, 0);
  go_indirect(node);
  end_rewrite(&rewrite);
}

// A wrong guess stays in the state, and a needless case for integers would make float arithmetic
// slow. So nothing is guessed in a function that has met floats.
static void open_tree(Target *target, Node *node, bool has_floats) {
  if (node_has(node, BRANCHES)) make_generic(target, node);
  if (node->kind == NODE_NOT) add_cases(target, node, SAW_BOOL, NULL, 0);
  if (is_operator(node) && !node->state && !has_floats) add_cases(target, node, SAW_INT, NULL, 0);
  for (uint32_t i = 0; i < node->child_count; i++)
    open_tree(target, node->children[i], has_floats);
}

void open_branches(Target *target) {
  open_tree(target, target->body, has_met_floats(target->body));
}

// The fast paths to put before the generic one.
static unsigned likely_cases(const Node *node, bool has_floats) {
  switch (node_family(node)) {
  case FAMILY_ARITHMETIC:
  case FAMILY_COMPARISON: return has_floats ? SAW_INT | SAW_FLOAT : SAW_INT;
  case FAMILY_BITWISE: return SAW_INT;
  case FAMILY_EQUALITY: return SAW_INT | SAW_IDENTITY;
  case FAMILY_INDEX_READ:
  case FAMILY_INDEX_WRITE: return has_floats ? SAW_ARRAY | SAW_FLOAT_ARRAY : SAW_ARRAY;
  default: return 0;
  }
}

// `is_unseen` holds in a branch that has never run, where a state can only be a guess.
static void settle_tree(Target *target, Node *node, bool has_floats, bool is_unseen) {
  bool is_guessed = is_unseen && is_operator(node) && node->state == SAW_INT;
  if (node->kind == NODE_CALL && !node->state)
    make_generic(target, node);
  else if (is_guessed || (node_specializes(node) && !node->state))
    add_cases(target, node, likely_cases(node, has_floats) | SAW_GENERIC | SAW_SETTLED, NULL, 0);
  for (uint32_t i = 0; i < node->child_count; i++) {
    Node *child = node->children[i];
    bool is_arm = node->kind == NODE_IF && i != CONDITION;
    settle_tree(target, child, has_floats, is_arm ? !child->flow.count : is_unseen);
  }
}

void settle_unseen_nodes(Target *target) {
  settle_tree(target, target->body, has_met_floats(target->body), false);
}
