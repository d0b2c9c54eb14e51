// A flag for each of the hottest callees that are left, and how many calls it really inlines.
#pragma once

#include "cli/run.h"

#include <jansson.h>

// [{callee, calls, sites}], for the callees that installed code calls most.
json_t *callees_left(const json_t *explanation);

// Gives each of those callees a `flag`, if one is known.
void propose_cures(json_t *callees, const Run *run);
// Runs the program again with each flag, and sets `covers` and `other_calls_added`. Where a flag
// falls short, it tries forcing the calls instead. Returns a status, which is not 0 after Ctrl-C.
int measure_cures(json_t *callees, const json_t *explanation, const Run *run, Source *input);
