// Which variables may still be read after each node.
#pragma once

#include "interp/engine.h"

// A set is one word: its last bit stands for all the remaining variables together.
typedef uint64_t Variables;
enum { SHARED_BIT = 63 };

static inline Variables bit_of(int slot) {
  return (Variables)1 << (slot < SHARED_BIT ? slot : SHARED_BIT);
}

// In a program that can look at its frames, all of them may.
Variables read_after(Target *target, const Node *node);
