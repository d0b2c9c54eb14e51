#include "cli/trials/samples.h"

#include <stdlib.h>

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

json_t *samples_json(Samples samples) {
  json_t *numbers = json_array();
  FOR_EACH (sample, samples)
    json_array_append_new(numbers, json_real(*sample));
  return numbers;
}
