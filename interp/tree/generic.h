// Giving up speculation at a node.
#pragma once

#include "interp/engine.h"

// Rewrites the node so that its compiled code has a path for any operands, and never exits.
void make_generic(Target *target, Node *node);
