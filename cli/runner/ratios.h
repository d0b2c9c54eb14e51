// Medians of repeated measurements, and their ratios with 95% confidence intervals.
//
// Times are skewed and have outliers, so the method assumes no distribution; it is Price and
// Bonett's. The distance between two order statistics gives the variance of a median's logarithm.
// On that scale a ratio is a difference and a geometric mean is a mean, so the variances add.
#pragma once

#include "interp/heap/heap.h"

#include <jansson.h>

typedef LIST(double) Samples;
Samples in_rising_order(Samples samples);
// Of at least one sample, in rising order.
double median(Samples samples);

typedef struct Estimate {
  double value;
  double variance; // Of its logarithm: 0 if it is exact, and NAN if one sample cannot tell.
} Estimate;

typedef LIST(Estimate) Estimates;

// Of at least one sample, in rising order.
Estimate estimate_median(Samples samples);
// Of at least one, all measured independently.
Estimate geometric_mean(Estimates estimates);

typedef struct Ratio {
  double value;
  double low, high; // NAN if unknown.
} Ratio;

Ratio ratio_between(Estimate one, Estimate base);

typedef enum Verdict {
  VERDICT_LESS,
  VERDICT_MORE,
  VERDICT_LEVEL,   // The interval holds 1, and rules out a difference of more than 5%.
  VERDICT_UNCLEAR, // It holds 1 and is wider than that, or there is none.
} Verdict;

Verdict verdict_on(Ratio ratio);
// Sets the members KEY, KEY_low and KEY_high. What is unknown is null.
void set_interval(json_t *object, const char *key, double value, double low, double high);
