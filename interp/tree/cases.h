// Which case an operation's operands fall in, and the fast paths for small integers.
//
// The interpreter and compiled code must draw these lines in the same places: compiled code
// leaves exactly when the interpreter would find a case that the node's state lacks.
#pragma once

#include "interp/builtins/builtins.h"
#include "interp/tree/node.h"
#include "interp/values/array.h"

#define NARROW_MAX INT32_MAX        // Dividing up to here takes only 32 bits.
#define EXACT_FLOAT_MAX (1LL << 53) // Integers up to here convert to floats exactly.
#define FLOOR_LIMIT 0x1p61          // Floats below this round to small integers.
enum { MAX_SHIFT = 63 };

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

ALWAYS_INLINE bool divide_ints(NodeKind kind, const Node *node, Value left, Value right,
                               Value *result) {
  if (LIKELY(is_narrow_division(left, right))) {
    uint32_t a = (uint32_t)left, b = (uint32_t)right;
    *result = kind == NODE_DIVIDE ? from_int(a / b) : a % b;
    return true;
  }
  unsigned cases = division_cases(left, right);
  if (!(cases & SAW_INT) || cases & ~node->state) return false;
  int64_t a = (int64_t)left, b = (int64_t)right;
  *result = kind == NODE_DIVIDE ? from_int(a / b) : (Value)(a % b);
  return true;
}

// Applies a binary operator to two small integers. False if that takes a slower path.
ALWAYS_INLINE bool operate_on_ints(NodeKind kind, const Node *node, Value left, Value right,
                                   Value *result) {
  int64_t a = (int64_t)left, b = (int64_t)right, *out = (int64_t *)result;
  switch (kind) {
  case NODE_ADD: return !__builtin_add_overflow(a, b, out);
  case NODE_SUBTRACT: return !__builtin_sub_overflow(a, b, out);
  case NODE_MULTIPLY: return !__builtin_mul_overflow(a, as_int(right), out);
  case NODE_DIVIDE:
  case NODE_REMAINDER: return divide_ints(kind, node, left, right, result);
  case NODE_SHIFT_LEFT:
    if (right > from_int(MAX_SHIFT)) return false;
    *result = left << as_int(right);
    return *out >> as_int(right) == a;
  case NODE_SHIFT_RIGHT:
    if (right > from_int(MAX_SHIFT)) return false;
    *out = a >> as_int(right) & ~1;
    return true;
  case NODE_BIT_AND: *out = a & b; return true;
  case NODE_BIT_XOR: *out = a ^ b; return true;
  case NODE_BIT_OR: *out = a | b; return true;
  case NODE_LESS: *result = from_bool(a < b); return true;
  case NODE_LESS_EQUAL: *result = from_bool(a <= b); return true;
  case NODE_GREATER: *result = from_bool(a > b); return true;
  case NODE_GREATER_EQUAL: *result = from_bool(a >= b); return true;
  case NODE_EQUAL: *result = from_bool(a == b); return true;
  default: *result = from_bool(a != b); return true;
  }
}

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
