// What compare and sweep share: run each program under each variant a few times, and sum up.
#pragma once

#include "cli/output/data.h"
#include "cli/output/screen.h"
#include "cli/study/variants.h"

// Runs the programs that the operands name. Gives the JSON that docs/studying.md describes, with
// what there is so far if it stops early; `status` says how it ended.
json_t *run_experiment(const Options *options, Variants variants, int *status);
