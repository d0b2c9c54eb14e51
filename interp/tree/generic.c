// What each kind of node does once it no longer speculates.
#include "interp/tree/generic.h"

#include "interp/tree/calls/site.h"

void make_generic(Target *target, Node *node) {
  Rewrite rewrite = begin_rewrite(target, node, NULL, 0);
  if (node->kind == NODE_CALL)
    go_indirect(node);
  else
    node->state |= node_specializes(node) ? SAW_GENERIC : SAW_TRUE | SAW_FALSE;
  end_rewrite(&rewrite);
}
