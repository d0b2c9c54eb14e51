// A name that is no variable stands for a function, even an undefined one, so a misspelt name is no
// error: with no variable s, `println("it is " + s)` prints "it is s". These warnings point at the
// likely slips.
#pragma once

#include "interp/engine.h"

// For a program that has just been loaded. Skips the functions that have no tree yet.
void warn_of_slips(const Engine *engine);
