// Giving up speculation, at one node or on the parts of a function that have not run. This ends a
// deoptimization loop, where code is compiled and thrown away again and again.
#pragma once

#include "interp/engine.h"

// Rewrites the node so that its compiled code has a path for any operands, and never exits.
void make_generic(Target *target, Node *node);
// Has every branch count as taken, and guesses that the operators in them will meet integers.
void open_branches(Target *target);
// Makes generic each node that has met nothing yet, or only been guessed at.
void settle_unseen_nodes(Target *target);
