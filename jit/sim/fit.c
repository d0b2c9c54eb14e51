// Robust regression on logarithms, so that twice too much is as bad as half too little.
//
// A few programs cannot tell all the costs apart, and one of them may be slow for a reason that the
// model lacks. So a large error counts for less than its square (Cauchy's loss), and each cost is
// drawn toward its typical value, which keeps it sensible for programs that were not measured.
#include "jit/sim/fit.h"

#include <math.h>

#define PULL 0.3        // The weight of a cost's start, where an observation's is 1.
#define USUAL_ERROR 0.2 // Well past this, an observation is taken for an outlier.
#define SMALLEST_STEP 0.001

Costs typical_costs(void) {
  Costs costs;
  for (Cost cost = 0; cost < COST_COUNT; cost++)
    costs.of[cost] = (uint64_t)round(cost_table[cost].typical * 1000);
  return costs;
}

double predict(const Observation *observation, const Costs *costs) {
  double total = 0;
  for (Cost cost = 0; cost < COST_COUNT; cost++)
    total += observation->counts[cost] * (double)costs->of[cost];
  return total;
}

static double square(double x) {
  return x * x;
}

static double log_error(const Observation *observation, const Costs *costs) {
  return log(predict(observation, costs) / observation->measured);
}

static double misfit(const Costs *costs, const Costs *start, Observations observations) {
  double total = 0;
  FOR_EACH (observation, observations)
    total += square(USUAL_ERROR) * log1p(square(log_error(observation, costs) / USUAL_ERROR));
  for (Cost cost = 0; cost < COST_COUNT; cost++)
    total += PULL * square(log((double)costs->of[cost] / (double)start->of[cost]));
  return total;
}

static void multiply(Costs *costs, Cost cost, double factor) {
  double product = round((double)costs->of[cost] * factor);
  costs->of[cost] = (uint64_t)fmin(fmax(product, 1), (double)max_cost(cost));
}

// A machine that is twice as slow should double the costs, and not be pulled back from that.
static void scale_to_machine(Costs *costs, Observations observations) {
  double mean_error = 0, counts[COST_COUNT] = {0};
  FOR_EACH (observation, observations) {
    mean_error += log_error(observation, costs) / observations.count;
    for (Cost cost = 0; cost < COST_COUNT; cost++)
      counts[cost] += observation->counts[cost];
  }
  for (Cost cost = 0; cost < COST_COUNT; cost++)
    if (counts[cost] > 0) multiply(costs, cost, exp(-mean_error));
}

// Nudges each cost up and down, keeps what helps, and takes smaller steps once nothing does.
void fit_costs(Costs *costs, Observations observations) {
  scale_to_machine(costs, observations);
  const Costs start = *costs;
  double least = misfit(costs, &start, observations), step = 1;
  while (step > SMALLEST_STEP) {
    double before = least;
    for (int move = 0; move < 2 * COST_COUNT; move++) {
      Costs trial = *costs;
      multiply(&trial, (Cost)(move / 2), exp(move % 2 ? step : -step));
      double error = misfit(&trial, &start, observations);
      if (error >= least) continue;
      least = error;
      *costs = trial;
    }
    if (least == before) step /= 2;
  }
}
