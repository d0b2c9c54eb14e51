// The general path of a call node, and its inline cache.
#pragma once

#include "interp/tree/execute.h"

// The operands are the callee and the arguments. Throws if the call fails.
Value perform_call(Node *node, Frame *frame, Value *operands);
// Empties the node's cache for good. The caller brackets this as a rewrite.
void go_indirect(Node *node);

static inline DirectCall *find_direct_call(const Node *node, const Function *function) {
  CallCache *cache = node->call.cache;
  for (int i = 0; cache && i < cache->count; i++)
    if (cache->entries[i].function == function) return &cache->entries[i];
  return NULL;
}
