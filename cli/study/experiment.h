// What compare and sweep share: run each program under each variant a few times, and sum up.
#pragma once

#include "cli/output/data.h"
#include "cli/output/table.h"
#include "cli/trials/trials.h"

typedef struct Variant {
  const char *name;
  const Options *options;
  const Inlining *inlining;
} Variant;

typedef LIST(Variant) Variants;

// Runs the programs that the operands name. Gives {version, command, simulated, runs, complete,
// variants, programs}, with what there is so far if it stops early; `status` says how it ended.
json_t *run_experiment(const Options *options, Variants variants, int *status);
