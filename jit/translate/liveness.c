// Which variables the code being translated needs.
#include "interp/tree/liveness.h"
#include "jit/translate/translate.h"

bool is_live_after(Builder *b, const Node *node, int slot) {
  return read_after(b->scope->call->target, node) & bit_of(slot);
}

void forget_dead_variables(Builder *b, const Node *node) {
  for (int slot = 0; is_reachable(b) && slot < b->scope->call->target->slot_count; slot++)
    if (!is_live_after(b, node, slot)) b->state.stack.items[b->scope->base + slot] = NONE;
}

void find_variables(const Node *node, bool *found, bool includes_reads) {
  bool is_read = node->kind == NODE_READ_LOCAL || node->kind == NODE_READ_MAYBE_UNSET;
  if (node->kind == NODE_WRITE_LOCAL || (is_read && includes_reads)) found[node->slot] = true;
  for (uint32_t i = 0; i < node->child_count; i++)
    find_variables(node->children[i], found, includes_reads);
}
