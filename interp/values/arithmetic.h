// What the operators do to numbers that fit in registers. The interpreter's fast paths and the full
// operations in operations.c share these. A caller that passes a constant `kind` is left with just
// the instructions for that operator.
#pragma once

#include "interp/tree/node_kinds.h"
#include "interp/values/value.h"

#include <math.h>
#include <stdlib.h>

// Defines an arithmetic or bitwise operation on integers of one width, which are held with TAG_BITS
// zeros after them. It returns false if the result does not fit or is an error.
//
// Most operators work on tagged integers as they are: 2a + 2b is 2(a + b). But 2a * 2b would have
// one factor of 2 too many, and 2a / 2b one too few.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define DEFINE_INTEGER_OPERATION(name, Word, Unsigned, TAG_BITS)                            \
  ALWAYS_INLINE bool name(NodeKind kind, Unsigned left, Unsigned right, Unsigned *result) { \
    Word a = (Word)left, b = (Word)right, *out = (Word *)result;                            \
    const Word one = 1 << (TAG_BITS), width = 8 * sizeof(Word);                             \
    switch (kind) {                                                                         \
    case NODE_ADD: return !__builtin_add_overflow(a, b, out);                               \
    case NODE_SUBTRACT: return !__builtin_sub_overflow(a, b, out);                          \
    case NODE_MULTIPLY: return !__builtin_mul_overflow(a, b >> (TAG_BITS), out);            \
    case NODE_DIVIDE: return b && !__builtin_mul_overflow(a / b, one, out);                 \
    case NODE_REMAINDER: *out = b ? a % b : 0; return b;                                    \
    case NODE_SHIFT_LEFT:                                                                   \
      if (right >= (Unsigned)(width * one)) return false;                                   \
      *result = left << (b >> (TAG_BITS));                                                  \
      return *out >> (b >> (TAG_BITS)) == a;                                                \
    case NODE_SHIFT_RIGHT:                                                                  \
      if (right >= (Unsigned)(width * one)) return false;                                   \
      *out = a >> (b >> (TAG_BITS)) & -one;                                                 \
      return true;                                                                          \
    case NODE_BIT_AND: *out = a & b; return true;                                           \
    case NODE_BIT_XOR: *out = a ^ b; return true;                                           \
    case NODE_BIT_OR: *out = a | b; return true;                                            \
    default: return false;                                                                  \
    }                                                                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_INTEGER_OPERATION(operate_on_small, int64_t, Value, 1)

ALWAYS_INLINE double operate_on_floats(NodeKind kind, double a, double b) {
  switch (kind) {
  case NODE_ADD: return a + b;
  case NODE_SUBTRACT: return a - b;
  case NODE_MULTIPLY: return a * b;
  case NODE_DIVIDE: return a / b;
  case NODE_REMAINDER: return fmod(a, b);
  default: abort(); // A new operator needs a case here.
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
