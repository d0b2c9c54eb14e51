// The stack that guest programs run on.
#pragma once

#include "interp/engine.h"

// Sets the engine's limits, for the stack that with_guest_stack() has made.
void set_stack_limits(Engine *engine);
// The stack's highest address.
const void *guest_stack_top(void);
