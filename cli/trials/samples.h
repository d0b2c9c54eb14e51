// Repeated measurements of one thing.
#pragma once

#include "interp/heap/heap.h"

#include <jansson.h>

typedef LIST(double) Samples;
Samples in_rising_order(Samples samples);
// Of at least one sample, in rising order.
double median(Samples samples);
json_t *samples_json(Samples samples);
