// Turns source text into uninitialized trees with resolved names.
#pragma once

#include "interp/function.h"

// The engine recurses on trees, so their depth has a limit. A link in a chain of operators counts
// as one level, and an `else if` as two.
enum { MAX_TREE_DEPTH = 25000, MAX_FUNCTION_DEPTH = 200 };

#define SETTINGS_NAME "(settings)"

// Lazy parsing. A tree takes twenty times the memory of its text, and most of a large program never
// runs. So a function that starts past this offset is only checked for errors, and is parsed again
// when it is first needed.
enum { EAGER_SOURCE_SIZE = 128 << 10 };

// Gives one target for each function, in source order, without defining them. On an error, fails
// with the engine's error set and returns false. Sets the engine's `inspects_frames`, its
// constants and its `settings`.
bool parse_source(Engine *engine, Source *source, Targets *targets);
// Gives a tree to a target that parse_source() left without one.
void parse_again(Target *target);
