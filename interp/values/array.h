// Growable arrays of values. Integers and floats are stored in the elements themselves.
#pragma once

#include "interp/values/value.h"

enum { MAX_ARRAY_SIZE = 1 << 28 };

typedef struct Array {
  ShapeId shape;
  uint32_t capacity;
  Value size; // A tagged integer, so that a bounds check is one unsigned comparison.
  Value *elements;
} Array;

static inline Array *as_array(Value value) {
  return as_cell(value);
}

// The caller fills in the elements. A few of them share the array's own cell.
Array *array_new(size_t size);
// Makes room for `size` elements, at most MAX_ARRAY_SIZE, and leaves the array's size as it is.
void array_reserve(Array *array, size_t size);
// Returns null, or fails past MAX_ARRAY_SIZE.
Value array_push(Engine *engine, Value array, Value element);

Value fail_array_size(Engine *engine);
// For an index that is no integer or is out of range. `container` is such as "an array".
Value fail_index(Engine *engine, Value index, const char *container, int64_t size);
