// The compiler's checks of itself. They cost time, so they run only where the environment has
// TRIFLE_VERIFY, as it does in all tests.
#pragma once

#include "jit/graph/passes.h"
#include "profile/profile.h"

bool is_verifying(void);
// Aborts with a message, unless the fault is NULL.
void report_fault(const Compilation *compilation, const char *fault);
// If verifying, reports a graph that this pass has left broken.
void verify_after(const char *pass, const Compilation *compilation, const Graph *graph);
