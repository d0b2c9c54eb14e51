// The calls that led to an error, in a fixed space however many they are.
#pragma once

#include "interp/error.h"

typedef struct Backtrace Backtrace;

// Adds the next call outwards. Makes the backtrace if `*backtrace` is NULL.
void backtrace_add(Backtrace **backtrace, NodeInTarget call);
// The innermost call's source line, then the calls.
void backtrace_print(const Backtrace *backtrace, FILE *stream);
