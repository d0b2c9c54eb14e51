// The simulator: a back end that makes no machine code.
//
// The program runs in the interpreter, while a virtual clock charges each piece of work what it
// would cost in the tier, and the inlined context, that it would be running in. The profile cannot
// tell the difference, so it makes the decisions that it would make in a real run.
#pragma once

#include "jit/sim/costs.h"
#include "profile/log/log.h"

enum { MAX_COMPILER_THREADS = 64 };
#define AS_MODELLED UINT64_MAX

// Departures from the real engine. All but the threads are in thousandths.
typedef struct WhatIf {
  uint64_t compiler_threads, compiler_speed;
  uint64_t call_cost, deopt_cost; // Or AS_MODELLED.
} WhatIf;

#define AS_CALIBRATED ((WhatIf){1, 1000, AS_MODELLED, AS_MODELLED})

// Wraps the profile's hooks, and takes over the engine's clock.
Backend *simulator_new(Profile *profile, const Costs *costs, WhatIf what_if);

// Fills in how often the run has paid each cost so far.
void simulator_count_costs(const Backend *backend, double counts[COST_COUNT]);

// When the program ends, prints where the virtual time went and the warm-up curve.
void watch_simulation(Log *log);
