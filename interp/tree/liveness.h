// Which variables may still be read after each node.
#pragma once

#include "interp/engine.h"

typedef struct Variables {
  int32_t count;
  int32_t slots[]; // Ascending.
} Variables;

// The live variables. In a program that can look at its frames, all of them are.
const Variables *read_after(Target *target, const Node *node);
bool is_read_after(Target *target, const Node *node, int slot);
