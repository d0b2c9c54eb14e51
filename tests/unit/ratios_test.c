#include "cli/runner/ratios.h"
#include "tests/unit/runtime_support.h"

#include <math.h>
#include <stdlib.h>

// The samples are the exponentials of these, so that their logarithms are the numbers given.
static Estimate from_logarithms(const double *logarithms, int count) {
  Samples samples = {0};
  for (int i = 0; i < count; i++)
    LIST_ADD(samples, exp(logarithms[i]));
  return estimate_median(in_rising_order(samples));
}

#define FROM_LOGARITHMS(...) \
  from_logarithms((double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

// Normal tables give 1.862732 for a tail of 1/32, and 2.299362 for 11/1024.
TEST(the_standard_error_comes_from_two_order_statistics) {
  Estimate five = FROM_LOGARITHMS(0.3, 0, 0.1, 0.4, 0.2);
  assert_float_equal(five.value, exp(0.2), 1e-6);
  assert_float_equal(sqrt(five.variance), 0.4 / (2 * 1.862732), 1e-6);
  Estimate ten = FROM_LOGARITHMS(0, 1, 2, 3, 4, 5, 6, 7, 8, 90);
  assert_float_equal(sqrt(ten.variance), (8 - 1) / (2 * 2.299362), 1e-5);
  assert_true(isnan(FROM_LOGARITHMS(1).variance));
}

TEST(variances_add) {
  Ratio ratio = ratio_between((Estimate){30, 0.03 * 0.03}, (Estimate){20, 0.04 * 0.04});
  assert_float_equal(ratio.value, 1.5, 1e-6);
  assert_float_equal(ratio.low, 1.359976, 1e-5);
  assert_float_equal(ratio.high, 1.654441, 1e-5);
  Estimates both = {(Estimate[]){{2, 0.1}, {8, 0.3}}, 2, 2};
  assert_float_equal(geometric_mean(both).value, 4, 1e-6);
  assert_float_equal(geometric_mean(both).variance, 0.1, 1e-6);
}

TEST(only_a_narrow_interval_is_within_noise) {
  assert_int_equal(verdict_on((Ratio){1.54, 0.9, 2.6}), VERDICT_UNCLEAR);
  assert_int_equal(verdict_on((Ratio){1.54, NAN, NAN}), VERDICT_UNCLEAR);
  assert_int_equal(verdict_on((Ratio){1.01, 0.98, 1.04}), VERDICT_LEVEL);
  assert_int_equal(verdict_on((Ratio){1, 1, 1}), VERDICT_LEVEL);
  assert_int_equal(verdict_on((Ratio){1.02, 1.01, 1.03}), VERDICT_MORE);
  assert_int_equal(verdict_on((Ratio){0.5, 0.3, 0.9}), VERDICT_LESS);
}

// Times with 5% of noise, of which some are three times as long.
static Estimate measure(double time, int runs, double outliers) {
  Samples samples = {0};
  for (int i = 0; i < runs; i++) {
    double normal = sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48());
    LIST_ADD(samples, time * exp(0.05 * normal) * (drand48() < outliers ? 3 : 1));
  }
  return estimate_median(in_rising_order(samples));
}

// How often in 1,000 studies the interval holds the true ratio.
static int coverage(int programs, int runs, double outliers) {
  int held = 0;
  for (int study = 0; study < 4000; study++) {
    Estimates slow = {0}, fast = {0};
    for (int program = 1; program <= programs; program++) {
      LIST_ADD(slow, measure(1.3 * program, runs, outliers));
      LIST_ADD(fast, measure(program, runs, outliers));
    }
    Ratio ratio = ratio_between(geometric_mean(slow), geometric_mean(fast));
    held += ratio.low <= 1.3 && 1.3 <= ratio.high;
  }
  return held / 4;
}

TEST(intervals_hold_the_truth_as_often_as_they_claim) {
  srand48(1);
  static const int counts[] = {2, 3, 4, 5, 7, 10, 30, 0};
  for (const int *runs = counts; *runs; runs++) {
    assert_in_range(coverage(1, *runs, 0), 930, 980);
    assert_in_range(coverage(1, *runs, 0.1), 930, 1000);
    assert_in_range(coverage(6, *runs, 0), 930, 1000);
  }
}

RUN_TESTS(WITH_ENGINE(the_standard_error_comes_from_two_order_statistics),
          WITH_ENGINE(variances_add), WITH_ENGINE(only_a_narrow_interval_is_within_noise),
          WITH_ENGINE(intervals_hold_the_truth_as_often_as_they_claim))
