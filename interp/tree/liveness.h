// Which variables may still be read after each node.
#pragma once

#include "interp/engine.h"

// In a program that can look at its frames, all of them may.
bool is_read_after(Target *target, const Node *node, int slot);
