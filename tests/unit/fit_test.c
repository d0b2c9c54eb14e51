#include "interp/engine.h"
#include "jit/sim/fit.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

static void recovers_the_costs_that_made_the_measurements(void **state) {
  (void)state;
  Costs truth = typical_costs(), fitted = truth;
  truth.of[COST_CALL] *= 4;
  truth.of[COST_ALLOCATE] /= 3;
  Observations observations = {0};
  for (int i = 0; i <= 80; i++) {
    Observation observation = {.counts = {[COST_CALL] = 50 * i, [COST_ALLOCATE] = 100 * (80 - i)}};
    observation.measured = predict(&observation, &truth);
    LIST_ADD(observations, observation);
  }
  fit_costs(&fitted, observations);
  for (Cost cost = 0; cost < COST_COUNT; cost++) {
    bool was_paid = cost == COST_CALL || cost == COST_ALLOCATE;
    double error = fabs((double)fitted.of[cost] / (double)truth.of[cost] - 1);
    assert_true(error <= (was_paid ? 0.1 : 0));
  }
}

static void follows_a_slower_machine_and_not_an_outlier(void **state) {
  (void)state;
  Costs typical = typical_costs(), fitted = typical;
  Observations observations = {0};
  for (int i = 1; i <= 20; i++) {
    Observation observation = {.counts = {[COST_CALL] = 1000, [COST_SIMPLE] = 1000 * i}};
    observation.measured = predict(&observation, &typical) * (i == 7 ? 30 : 3);
    LIST_ADD(observations, observation);
  }
  fit_costs(&fitted, observations);
  const Observation *last = &observations.items[observations.count - 1];
  assert_true(fabs(predict(last, &fitted) / last->measured - 1) < 0.03);
}

static void stays_within_what_a_file_may_hold(void **state) {
  (void)state;
  Costs costs = typical_costs();
  Observations slow = {0}, fast = {0};
  LIST_ADD(slow, (Observation){1e30, {[COST_CALL] = 1}});
  LIST_ADD(fast, (Observation){1e-30, {[COST_NODE] = 1}});
  fit_costs(&costs, slow);
  fit_costs(&costs, fast);
  assert_int_equal(costs.of[COST_CALL], max_cost(COST_CALL));
  assert_int_equal(costs.of[COST_NODE], 1);
}

static int run_group(void *context) {
  (void)context;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(recovers_the_costs_that_made_the_measurements),
      cmocka_unit_test(follows_a_slower_machine_and_not_an_outlier),
      cmocka_unit_test(stays_within_what_a_file_may_hold)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(void) {
  return with_guest_stack(0, run_group, NULL);
}
