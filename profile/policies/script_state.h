// Copies of what a policy in SL remembers, so that a plan can be made again from the same start.
#pragma once

#include "interp/engine.h"

// Copies the objects and arrays that the value leads to. Functions and parents are shared.
Value copy_state(Engine *engine, Value state);
