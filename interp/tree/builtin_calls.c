#include "interp/tree/builtin_calls.h"

#include "interp/tree/allocation.h"

void bind_builtin(Target *caller, Node *node, const Builtin *builtin, const Value *operands) {
  if (builtin->id == BUILTIN_new) start_allocation_site(caller, node);
  Value arguments[MAX_BUILTIN_PARAMETERS];
  pad_arguments(arguments, operands + 1, (int)node->child_count - 1);
  if (node_builtin(node)) node->state |= builtin->cases(arguments);
}

Value perform_builtin_call(Node *node, Frame *frame, const Builtin *builtin,
                           const Value *operands) {
  Value arguments[MAX_BUILTIN_PARAMETERS];
  pad_arguments(arguments, operands + 1, (int)node->child_count - 1);
  if (node_builtin(node)) profile_arguments(node, frame, builtin, arguments);
  if (builtin->id == BUILTIN_new && node->state & SAW_DIRECT)
    return node->child_count == 1 ? allocate_at_site(node, frame)
                                  : allocate_child_at_site(node, frame, arguments[0]);
  return run_builtin(node, frame, builtin, arguments);
}
