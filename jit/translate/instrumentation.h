// Code that only a listener or a stress test wants. In a plain run, these add nothing.
#pragma once

#include "jit/translate/translate.h"

// For the node being translated.
void count_operation(Builder *b);
void uncount_operation(Builder *b);
// For the table of calls.
void count_direct_call(Builder *b, const Target *target);
void count_indirect_call(Builder *b, Ref target);
void count_inlined_call(Builder *b, const Target *target);
void count_call_in_gcc(Builder *b, const Target *target);
// Counts a call or an iteration in the compilation's `progress`, for the report.
void count_progress(Builder *b);
void add_to_counter(Builder *b, Address counter, int amount);
// Under --stress=deopt, exits now and then for no reason.
void stress_exit(Builder *b, Node *finished);
