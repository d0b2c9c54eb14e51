// Fits costs to measurements.
#pragma once

#include "jit/sim/costs.h"

// Something measured, in the costs' unit, and how often it paid each cost. Both are above 0.
typedef struct Observation {
  double measured;
  double counts[COST_COUNT];
} Observation;

typedef LIST(Observation) Observations;

// Where a fit starts.
Costs typical_costs(void);
// Changes only the costs that some observation paid.
void fit_costs(Costs *costs, Observations observations);
double predict(const Observation *observation, const Costs *costs);
