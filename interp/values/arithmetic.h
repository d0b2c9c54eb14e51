// What the operators do to numbers that fit in registers. The interpreter's fast paths and the full
// operations in operations.c share these. A caller that passes a constant `kind` is left with just
// the instructions for that operator.
#pragma once

#include "interp/tree/node_kinds.h"
#include "interp/values/value.h"

#include <math.h>

// Defines an arithmetic or bitwise operation on integers of one width, which are held with TAG_BITS
// zeros after them. It returns false if the result does not fit or is an error.
//
// Most operators work on tagged integers as they are: 2a + 2b is 2(a + b). But 2a * 2b would have
// one factor of 2 too many, and 2a / 2b one too few.
#define DEFINE_INTEGER_OPERATION(name, Word, Unsigned, TAG_BITS)                            \
  ALWAYS_INLINE bool name(NodeKind kind, Unsigned left, Unsigned right, Unsigned *result) { \
    Word a = (Word)left, b = (Word)right, one = 1 << (TAG_BITS), out = 0;                   \
    bool fits = true, is_short_shift = right < 8 * sizeof(Word) << (TAG_BITS);              \
    switch (kind) {                                                                         \
    case NODE_ADD: fits = !__builtin_add_overflow(a, b, &out); break;                       \
    case NODE_SUBTRACT: fits = !__builtin_sub_overflow(a, b, &out); break;                  \
    case NODE_MULTIPLY: fits = !__builtin_mul_overflow(a, b >> (TAG_BITS), &out); break;    \
    case NODE_DIVIDE: fits = b && !__builtin_mul_overflow(a / b, one, &out); break;         \
    case NODE_REMAINDER:                                                                    \
      if (!b) return false;                                                                 \
      out = a % b;                                                                          \
      break;                                                                                \
    case NODE_SHIFT_LEFT:                                                                   \
      if (!is_short_shift) return false;                                                    \
      out = (Word)(left << (b >> (TAG_BITS)));                                              \
      fits = out >> (b >> (TAG_BITS)) == a;                                                 \
      break;                                                                                \
    case NODE_SHIFT_RIGHT:                                                                  \
      if (!is_short_shift) return false;                                                    \
      out = a >> (b >> (TAG_BITS)) & -one;                                                  \
      break;                                                                                \
    case NODE_BIT_AND: out = a & b; break;                                                  \
    case NODE_BIT_XOR: out = a ^ b; break;                                                  \
    case NODE_BIT_OR: out = a | b; break;                                                   \
    default: return false;                                                                  \
    }                                                                                       \
    *result = (Unsigned)out;                                                                \
    return fits;                                                                            \
  }

DEFINE_INTEGER_OPERATION(operate_on_small, int64_t, Value, 1)

ALWAYS_INLINE double operate_on_floats(NodeKind kind, double a, double b) {
  switch (kind) {
  case NODE_ADD: return a + b;
  case NODE_SUBTRACT: return a - b;
  case NODE_MULTIPLY: return a * b;
  case NODE_DIVIDE: return a / b;
  default: return fmod(a, b);
  }
}

// Any of the six comparisons, on two C numbers of one type.
#define COMPARE(kind, a, b)                    \
  ((kind) == NODE_LESS            ? (a) < (b)  \
   : (kind) == NODE_LESS_EQUAL    ? (a) <= (b) \
   : (kind) == NODE_GREATER       ? (a) > (b)  \
   : (kind) == NODE_GREATER_EQUAL ? (a) >= (b) \
   : (kind) == NODE_EQUAL         ? (a) == (b) \
                                  : (a) != (b))
