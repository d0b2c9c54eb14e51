// Turns source text into uninitialized trees with resolved names.
#pragma once

#include "interp/function.h"

typedef LIST(Target *) Targets;

// Gives one target for each function, in source order, without defining them. On an error, fails
// with the engine's error set and returns false. Sets the engine's `inspects_frames`.
bool parse_source(Engine *engine, Source *source, Targets *targets);
