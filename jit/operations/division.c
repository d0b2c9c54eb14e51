// Integer division, which is slow enough to be worth speculating on. A first reading can skip this.
//
// A node remembers whether it has met a negative or a wide operand. If not, a guard keeps it so,
// and the division becomes a multiplication or a shift, or for a variable divisor needs
// only 32 bits. The guard also bounds the result, which removes overflow checks later.
#include "interp/tree/cases.h"
#include "jit/operations/operations.h"

static const int64_t narrow_high = (int64_t)NARROW_MAX * 2;

static void require_divisible(Builder *b, Ref left, Ref right, Label *otherwise) {
  unsigned state = b->node->state;
  if (state & SAW_NEGATIVE) {
    require(b, negation(b, emit_with_int(b, OP_EQUAL, left, SMALL_INT_MIN)), otherwise);
    require(b, negation(b, emit_with_int(b, OP_EQUAL, right, 0)), otherwise);
    return;
  }
  require(b,
          state & SAW_WIDE ? negation(b, emit_with_int(b, OP_LESS, left, 0))
                           : emit_with_int(b, OP_BELOW, left, (int64_t)NARROW_MAX + 1),
          otherwise);
  // A test of x + 1 narrows only x.
  narrow_range(b, left, 0, state & SAW_WIDE ? INT64_MAX : narrow_high);
  require(b, emit(b, OP_LESS, constant_int(b, 0), right), otherwise);
}

static bool is_power_of_two(Type divisor) {
  return divisor.low == divisor.high && divisor.low > 0 && (divisor.low & (divisor.low - 1)) == 0;
}

// Granlund and Montgomery: for n < 2^31, n / d is n * (2^(31 + l) / d + 1) >> (31 + l), where l
// is the number of bits that d - 1 takes. The tagged dividend adds one more to the shift.
static Ref divide_by_multiplying(Builder *b, Ref left, int64_t divisor) {
  int bits = 64 - __builtin_clzll((uint64_t)divisor - 1);
  int64_t multiplier = ((int64_t)1 << (31 + bits)) / divisor + 1;
  return emit_with(b, OP_SHIFT_RIGHT_UNSIGNED, emit_with(b, OP_MULTIPLY, left, multiplier),
                   32 + bits);
}

// A processor can run several float divisions at once, but each takes longer than a 32-bit one. So
// they win where the dividend is loop-invariant, and so does not wait for the previous quotient.
static Ref divide_narrow(Builder *b, Ref left, Ref right) {
  if (left < b->loops.start) {
    Ref exact = emit(b, OP_FLOAT_DIVIDE, emit(b, OP_TO_FLOAT, left, NONE),
                     emit(b, OP_TO_FLOAT, right, NONE));
    return emit(b, OP_TRUNCATE, exact, NONE);
  }
  // A divisor beyond 32 bits gives 0, and so does the largest that fits.
  Ref largest = constant_raw(b, UINT32_MAX);
  return emit(b, OP_DIVIDE_32, left,
              emit_select(b, emit(b, OP_LESS, right, largest), right, largest));
}

// The tags cancel, so the result is untagged.
static Ref raw_quotient(Builder *b, Ref left, Ref right) {
  Type dividend = known_type(b, left), divisor = known_type(b, right);
  if (dividend.low < 0 || divisor.low <= 0) {
    Ref signed_result = emit(b, OP_DIVIDE, left, right);
    int64_t bound = dividend.low == INT64_MIN
                        ? SMALL_INT_MAX
                        : (-dividend.low > dividend.high ? -dividend.low : dividend.high) / 2;
    narrow_range(b, signed_result, -bound, bound);
    return signed_result;
  }
  Ref result;
  if (is_power_of_two(divisor))
    result = emit_with(b, OP_SHIFT_RIGHT, left, __builtin_ctzll((uint64_t)divisor.low));
  else if (dividend.high > narrow_high || divisor.low > narrow_high)
    result = emit(b, OP_DIVIDE_UNSIGNED, left, right);
  else if (divisor.low == divisor.high)
    result = divide_by_multiplying(b, left, divisor.low / 2);
  else
    result = divide_narrow(b, left, right);
  narrow_range(b, result, dividend.low / divisor.high, dividend.high / divisor.low);
  return result;
}

Ref quotient(Builder *b, Ref left, Ref right) {
  Ref first_new = b->graph->instructions.count, result = tag_int(b, raw_quotient(b, left, right));
  // An older instruction may be this quotient only because of what is known on this path.
  if (result < first_new || is_constant(b, result)) return result;
  info_of(b, result)->dividend = left;
  info_of(b, result)->divisor = right;
  return result;
}

Ref remainder_of(Builder *b, Ref left, Ref right) {
  Type dividend = known_type(b, left), divisor = known_type(b, right);
  if (dividend.low >= 0 && is_power_of_two(divisor))
    return emit_with_int(b, OP_AND, left, divisor.low / 2 - 1);
  Ref result =
      emit(b, OP_SUBTRACT, left, emit(b, OP_MULTIPLY, raw_quotient(b, left, right), right));
  int64_t bound = divisor.low > 0 ? divisor.high - 2 : INT64_MAX - 1;
  narrow_range(b, result, dividend.low >= 0 ? 0 : -bound, bound);
  return result;
}

Ref divide(Builder *b, Ref left, Ref right, Label *otherwise) {
  require_divisible(b, left, right, otherwise);
  return b->node->kind == NODE_DIVIDE ? quotient(b, left, right) : remainder_of(b, left, right);
}

// SimpleLanguage has no remainder operator, so its programs write a - a / b * b. The product is
// a - a % b, which cannot overflow, and the whole is a % b.
Ref multiply_quotient(Builder *b, Ref left, Ref right) {
  Info factor = *info_of(b, left);
  if (factor.is_rounded || factor.divisor != right) return NONE;
  Ref first_new = b->graph->instructions.count;
  Ref product = emit(b, OP_SUBTRACT, factor.dividend, remainder_of(b, factor.dividend, right));
  if (product < first_new || is_constant(b, product)) return product;
  Info *info = info_of(b, product);
  info->is_rounded = true;
  info->dividend = factor.dividend;
  info->divisor = right;
  return product;
}

Ref subtract_rounded(Builder *b, Ref left, Ref right) {
  const Info *product = info_of(b, right);
  return product->is_rounded && product->dividend == left ? remainder_of(b, left, product->divisor)
                                                          : NONE;
}
