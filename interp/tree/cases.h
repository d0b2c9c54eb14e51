// Which case an operation's operands fall in. For `a + b`, the operands 1 and 2 are SAW_INT, 1 and
// 0.5 are SAW_INT_FLOAT, and two small integers whose sum overflows are SAW_BIG.
//
// The interpreter and compiled code must draw these lines in the same places: a guard fails exactly
// when the interpreter would find a case that the node's state lacks.
#pragma once

#include "interp/builtins/builtins.h"
#include "interp/tree/node.h"
#include "interp/values/array.h"

#define NARROW_MAX INT32_MAX        // Dividing up to here takes only 32 bits.
#define EXACT_FLOAT_MAX (1LL << 53) // Integers up to here convert to floats exactly.
#define FLOOR_LIMIT 0x1p61          // Floats below this round to small integers.
enum { MAX_SHIFT = 63 };            // Larger counts are SAW_BIG.

ALWAYS_INLINE bool is_narrow_division(Value left, Value right) {
  return (left | right) <= from_int(NARROW_MAX) && right != 0;
}

ALWAYS_INLINE unsigned division_cases(Value left, Value right) {
  if (is_narrow_division(left, right)) return SAW_INT;
  if (right == 0) return SAW_GENERIC;
  if (left == from_int(SMALL_INT_MIN)) return SAW_BIG; // Dividing it by -1 overflows.
  if ((int64_t)(left | right) < 0) return SAW_INT | SAW_WIDE | SAW_NEGATIVE;
  return left <= from_int(NARROW_MAX) ? SAW_INT : SAW_INT | SAW_WIDE;
}

// The comparison is unsigned, so a negative index is out of bounds too.
static inline bool is_in_bounds(Value array, Value index) {
  return is_int(index) && index < as_array(array)->size;
}

static inline bool is_in_float_bounds(Value array, Value index) {
  return is_int(index) && index < as_array(array)->float_size;
}

// The cases of an operator, unary or binary.
unsigned operator_cases(const Node *node, const Value *operands);
// The cases of one operand, which builtins such as sqrt() and abs() share with the operators.
unsigned number_cases(const Value *operands);
unsigned negation_cases(const Value *operands);
