// How large a callee is, and how long it runs, both in nodes.
#pragma once

#include "profile/plan.h"

// Sets the call's `size` and `work`.
void measure_call(Plan *plan, Call *call);
// Its `work` without the loops that have code of their own.
double uncompiled_work(const Call *call);
// The nodes in a function's installed code, inlined ones included; 0 if it has none.
int compiled_size(const Target *target);
bool is_compiled_loop(const Node *node);
