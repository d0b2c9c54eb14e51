#include "cli/runner/ratios.h"

#include "cli/output/data.h"

#include <math.h>
#include <stdlib.h>

#define Z_95 1.959963984540054
#define LEVEL_MARGIN 1.05
// Stands in for 0, which has no logarithm.
#define LEAST_VALUE 1e-6

static int compare_numbers(const void *a, const void *b) {
  double left = *(const double *)a, right = *(const double *)b;
  return (left > right) - (left < right);
}

Samples in_rising_order(Samples samples) {
  if (samples.count) qsort(samples.items, (size_t)samples.count, sizeof(double), compare_numbers);
  return samples;
}

double median(Samples samples) {
  return (samples.items[(samples.count - 1) / 2] + samples.items[samples.count / 2]) / 2;
}

static double logarithm(double value) {
  return log(fmax(value, LEAST_VALUE));
}

// The z that a standard normal variable exceeds with this chance, by bisection.
static double normal_quantile(double chance) {
  double low = 0, high = 10;
  while (high - low > 1e-12) {
    double z = (low + high) / 2;
    *(erfc(z / M_SQRT2) / 2 > chance ? &low : &high) = z;
  }
  return low;
}

// That fewer than `rank` of `count` samples fall below the true median.
static double chance_of_fewer(int rank, int count) {
  double chance = 0;
  for (int i = 0; i < rank; i++)
    chance += exp(lgamma(count + 1) - lgamma(i + 1) - lgamma(count - i + 1) - count * M_LN2);
  return chance;
}

// With two or three samples the intervals would hold the truth only nine times in ten.
static double widening(int count) {
  return count == 2 ? 1.5 : count == 3 ? 1.25 : 1;
}

Estimate estimate_median(Samples samples) {
  int count = samples.count, rank = (int)fmax(1, round((count + 1) / 2.0 - sqrt(count)));
  if (count == 1) return (Estimate){samples.items[0], NAN};
  double distance = logarithm(samples.items[count - rank]) - logarithm(samples.items[rank - 1]);
  double error = widening(count) * distance / (2 * normal_quantile(chance_of_fewer(rank, count)));
  return (Estimate){median(samples), error * error};
}

Estimate geometric_mean(Estimates estimates) {
  double logarithms = 0, variances = 0, count = estimates.count;
  FOR_EACH (estimate, estimates) {
    logarithms += logarithm(estimate->value);
    variances += estimate->variance;
  }
  return (Estimate){exp(logarithms / count), variances / (count * count)};
}

Ratio ratio_between(Estimate one, Estimate base) {
  double value = fmax(one.value, LEAST_VALUE) / fmax(base.value, LEAST_VALUE);
  double factor = exp(Z_95 * sqrt(one.variance + base.variance));
  return (Ratio){value, value / factor, value * factor};
}

Verdict verdict_on(Ratio ratio) {
  if (ratio.high < 1) return VERDICT_LESS;
  if (ratio.low > 1) return VERDICT_MORE;
  bool is_narrow = ratio.low >= 1 / LEVEL_MARGIN && ratio.high <= LEVEL_MARGIN;
  return is_narrow ? VERDICT_LEVEL : VERDICT_UNCLEAR;
}

void set_interval(json_t *object, const char *key, double value, double low, double high) {
  json_object_set_new(object, key, json_number_or_null(value));
  json_object_set_new(object, format_text("%s_low", key), json_number_or_null(low));
  json_object_set_new(object, format_text("%s_high", key), json_number_or_null(high));
}
