// The stack that guest programs run on.
#pragma once

#include "interp/engine.h"

// Sets the engine's limits, for the stack that with_guest_stack() has made.
void set_stack_limits(Engine *engine);
// Lets compiled code use half as much stack again. Returns false if there is no more for it.
bool widen_compiled_stack(Engine *engine);
// The stack's highest address.
const void *guest_stack_top(void);

// Compiled code that finds no room hands its call to the interpreter. Without the margin, the
// interpreter could hand it straight back.
static inline bool has_room_for_code(const Engine *engine, const void *stack_pointer) {
  enum { MARGIN = 256 << 10 };
  return (uintptr_t)stack_pointer > engine->compiled_stack_limit + MARGIN;
}
