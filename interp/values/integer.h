// Integers of any size. Each function takes small and big ones alike, and gives a small one
// whenever the result fits. Those that take the engine fail past MAX_INTEGER_BITS.
#pragma once

#include "interp/strings/string.h"
#include "interp/tree/node_kinds.h"

enum { MAX_INTEGER_BITS = 1 << 26 };

static inline bool is_integer(Value value) {
  return is_int(value) || has_shape(value, SHAPE_BIG_INT);
}

// For the binary operators of the arithmetic and bitwise families.
Value integer_operation(Engine *engine, NodeKind kind, Value left, Value right);

// For tree/hash_step.h. On small integers: a * b + c, and its remainder by a positive m, which
// allocates nothing.
Value multiply_add(Value a, Value b, Value c);
Value multiply_add_remainder(Value a, Value b, Value c, Value m);

// Negative, zero or positive. `right` must not be NaN.
int integer_compare(Value left, Value right);
int integer_compare_float(Value left, double right);
size_t integer_bits(Value integer);
// Whether it fits in 64 bits with a sign.
bool integer_to_int64(Value integer, int64_t *result);

// The nearest float, or an infinity.
double integer_to_float(Value integer);
// For a finite float with no fraction.
Value integer_from_float(Engine *engine, double number);

Value integer_parse(Engine *engine, const char *digits, size_t size);
String *integer_text(Value integer);
