// The calls that led to an error, in a fixed space however many they are.
#pragma once

#include "interp/error.h"

typedef struct Trace Trace;

// Adds the next call outwards. Makes the trace if `*trace` is NULL.
void trace_add(Trace **trace, TraceEntry call);
// The innermost call's source line, then the calls.
void trace_print(const Trace *trace, FILE *stream);
