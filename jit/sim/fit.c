// Least squares on logarithms, so that twice too much is as bad as half too little.
//
// A few programs cannot tell all the costs apart. So each cost is also drawn, weakly, toward where
// it started, which keeps it sensible for programs unlike those that were measured.
#include "jit/sim/fit.h"

#include <math.h>

#define PULL 0.3 // The weight of a cost's start, where an observation's is 1.
#define SMALLEST_STEP 0.001

Costs typical_costs(void) {
  return (Costs){{
      [COST_NODE] = 2200,
      [COST_POLYMORPHIC_NODE] = 4000,
      [COST_INTERPRETED_CALL] = 3000,
      [COST_SIMPLE] = 50,
      [COST_MULTIPLY] = 150,
      [COST_FLOAT] = 250,
      [COST_MEMORY] = 100,
      [COST_STORE] = 150,
      [COST_CHECK] = 100,
      [COST_BRANCH] = 200,
      [COST_BARRIER] = 400,
      [COST_DIVIDE] = 700,
      [COST_ALLOCATE] = 1000,
      [COST_YOUNG_BYTE] = 50,
      [COST_HELPER] = 4000,
      [COST_LOOKUP] = 12000,
      [COST_CONCATENATE] = 15000,
      [COST_RUNTIME] = 12000,
      [COST_ARGUMENT] = 200,
      [COST_QUICK] = 12,
      [COST_CALL] = 1000,
      [COST_INDIRECT] = 1500,
      [COST_TRANSITION] = 15000,
      [COST_SURPRISE] = 5000,
      [COST_UNCACHED_CODE] = 200,
      [COST_UNCACHED_NODE] = 3000,
      [COST_BUFFER] = 20000,
      [COST_BUFFER_BYTE] = 100,
      [COST_FRESH_BYTE] = 200,
      [COST_KEPT_BYTE] = 3000,
      [COST_SURVIVOR_BYTE] = 200,
      [COST_FAR_READ] = 3000,
      [COST_PARSE] = 20000,
      [COST_REWRITE] = 150000,
      [COST_DEOPT] = 1000000,
      [COST_PLAN] = 600000,
      [COST_BUILD] = 1500000,
      [COST_LOWER] = 500000,
      [COST_PLACE] = 10000000,
      [COST_COMPILER_START] = 5000000000,
      [COST_COMPILE_BATCH] = 10000000000,
      [COST_COMPILE_INSTRUCTION] = 40000000,
      [COST_COMPILE_GUARD] = 150000000,
      [COST_CODE_BYTES] = 4000,
      [COST_GUARD_BYTES] = 20000,
      [COST_ENTRY_BYTES] = 150000,
  }};
}

double predict(const Observation *observation, const Costs *costs) {
  double total = 0;
  for (Cost cost = 0; cost < COST_COUNT; cost++)
    total += observation->counts[cost] * (double)costs->of[cost];
  return total;
}

static double squared_log(double ratio) {
  return log(ratio) * log(ratio);
}

static double misfit(const Costs *costs, const Costs *start, Observations observations) {
  double total = 0;
  FOR_EACH (observation, observations)
    total += squared_log(predict(observation, costs) / observation->measured);
  for (Cost cost = 0; cost < COST_COUNT; cost++)
    total += PULL * squared_log((double)costs->of[cost] / (double)start->of[cost]);
  return total;
}

// Nudges each cost up and down, keeps what helps, and takes smaller steps once nothing does.
void fit_costs(Costs *costs, Observations observations) {
  const Costs start = *costs;
  double least = misfit(costs, &start, observations), step = 1;
  while (step > SMALLEST_STEP) {
    double before = least;
    for (int move = 0; move < 2 * COST_COUNT; move++) {
      Cost cost = (Cost)(move / 2);
      Costs trial = *costs;
      double nudged = round((double)trial.of[cost] * exp(move % 2 ? step : -step));
      trial.of[cost] = (uint64_t)fmin(fmax(nudged, 1), (double)max_cost(cost));
      double error = misfit(&trial, &start, observations);
      if (error >= least) continue;
      least = error;
      *costs = trial;
    }
    if (least == before) step /= 2;
  }
}
