// Which variables the code being translated needs.
#include "jit/translate/loops.h"

void forget_dead_variables(Builder *b, const Node *node) {
  if (!is_reachable(b)) return;
  Target *target = b->scope->call->target;
  const Variables *live = read_after(target, node);
  Ref *variables = b->state.stack.items + b->scope->base;
  for (int i = 0, slot = 0; i <= live->count; i++, slot++)
    for (int end = i < live->count ? live->slots[i] : target->slot_count; slot < end; slot++)
      variables[slot] = DEAD_SLOT;
}

void find_variables(const Node *node, bool *found, bool includes_reads) {
  bool is_read = node->kind == NODE_READ_LOCAL || node->kind == NODE_READ_MAYBE_UNSET ||
                 node->kind == NODE_READ_CAPTURED;
  if (node->kind == NODE_WRITE_LOCAL || (is_read && includes_reads)) found[node->slot] = true;
  for (uint32_t i = 0; i < node->child_count; i++)
    find_variables(node->children[i], found, includes_reads);
}

static bool counts_down(const Node *write) {
  const Node *value = write->children[0];
  if (value->kind != NODE_SUBTRACT) return false;
  const Node *counter = value->children[0], *step = value->children[1];
  return counter->kind == NODE_READ_LOCAL && counter->slot == write->slot &&
         step->kind == NODE_CONSTANT && is_int(step->constant) && as_int(step->constant) >= 0;
}

void find_rising_variables(const Node *node, bool *found) {
  if (node->kind == NODE_WRITE_LOCAL && !counts_down(node)) found[node->slot] = true;
  for (uint32_t i = 0; i < node->child_count; i++)
    find_rising_variables(node->children[i], found);
}
