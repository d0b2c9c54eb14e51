// Taking a branch, for the `if` executors in control.c and the fused ones in operators.c.
#pragma once

#include "interp/tree/execute.h"

ALWAYS_INLINE Value take_branch(Node *node, Frame *frame, bool truth) {
  Node *block = truth ? node->children[THEN] : node->children[ELSE];
  if (UNLIKELY(block->flow.count == 0)) return continue_if(node, frame, from_bool(truth));
  block->flow.count += frame->profiling;
  return execute_next(block, frame);
}
