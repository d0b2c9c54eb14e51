// Characters that spoil a decisions file or a cost model, though an editor shows nothing wrong.
#pragma once

#include "interp/syntax/source.h"

// Names the first one outside the comments, with its place. NULL if there is none.
const char *hidden_character_problem(Source *source);
