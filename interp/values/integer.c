// Big integers, on GMP.
//
// A big integer keeps its limbs in its own cell. The common operations let GMP's low-level
// functions write straight into the result's cell; the others compute in GMP's memory, and copy.
// GMP aborts on sizes that it cannot handle, so every operation checks its size first.
#include "interp/values/integer.h"

#include "interp/engine.h"
#include "interp/interrupt.h"
#include "interp/strings/layout.h"
#include "interp/values/operations.h"

#include <gmp.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
  MAX_LIMBS = MAX_INTEGER_BITS / GMP_LIMB_BITS,
  MAX_KEPT_LIMBS = 1 << 14,
  MAX_SMALL_DIGITS = 18
};

typedef struct BigInt {
  ShapeId shape;
  int32_t size; // In limbs, and negative for a negative number, as GMP has it.
  mp_limb_t limbs[];
} BigInt;

// Kept between operations while it is small, which spares each a malloc() and a free().
static mpz_t scratch;

// GMP allows its allocator neither to fail nor to jump out.
static void *must_have(void *memory) {
  if (memory) return memory;
  fflush(stdout);
  fputs("Resource exhausted: Out of memory for an integer\n", stderr);
  exit(1);
}

static void *allocate_limbs(size_t size) {
  ABANDONABLE_IF(false);
  return must_have(malloc(size));
}

static void *resize_limbs(void *memory, size_t old_size, size_t size) {
  (void)old_size;
  ABANDONABLE_IF(false);
  return must_have(realloc(memory, size));
}

static void free_limbs(void *memory, size_t size) {
  (void)size;
  ABANDONABLE_IF(false);
  free(memory);
}

__attribute__((constructor)) static void set_up_gmp(void) {
  mp_set_memory_functions(allocate_limbs, resize_limbs, free_limbs);
  mpz_init(scratch);
}

// Any integer as GMP reads it.
typedef struct View {
  mpz_t number;
  mp_limb_t small;
} View;

static inline mpz_srcptr view_of(Value integer, View *view) {
  mpz_ptr number = view->number;
  if (is_int(integer)) {
    view->small = (mp_limb_t)labs(as_int(integer));
    number->_mp_size = (as_int(integer) > 0) - (as_int(integer) < 0);
    number->_mp_d = &view->small;
  } else {
    BigInt *big = as_cell(integer);
    number->_mp_size = big->size;
    number->_mp_d = big->limbs;
  }
  return number;
}

#define VIEW(integer) view_of(integer, &(View){0})

static inline mp_size_t size_of(mpz_srcptr number) {
  return (mp_size_t)mpz_size(number);
}

static inline const mp_limb_t *limbs_of(mpz_srcptr number) {
  return number->_mp_d;
}

static inline bool is_negative(mpz_srcptr number) {
  return mpz_sgn(number) < 0;
}

static Value fail_integer_size(Engine *engine) {
  return fail(engine, "Resource exhausted: An integer may have at most %d bits", MAX_INTEGER_BITS);
}

static inline BigInt *big_new(mp_size_t size) {
  size_t bytes = sizeof(BigInt) + (size_t)size * sizeof(mp_limb_t);
  return bytes <= MAX_SMALL_CELL ? allocate_young(HOLDS_BYTES, bytes)
                                 : allocate_store(HOLDS_BYTES, count_store(bytes));
}

// Completes a cell whose first `size` limbs are written.
static inline Value finish(Engine *engine, BigInt *big, mp_size_t size, bool negative) {
  while (size && !big->limbs[size - 1])
    size--;
  if (!size) return from_int(0);
  if (size == 1 && big->limbs[0] <= (mp_limb_t)SMALL_INT_MAX + negative)
    return from_int(negative ? -(int64_t)big->limbs[0] : (int64_t)big->limbs[0]);
  if (size > MAX_LIMBS) return fail_integer_size(engine);
  *big = (BigInt){SHAPE_BIG_INT, (int32_t)(negative ? -size : size)};
  return from_cell(big);
}

static Value copy_scratch(Engine *engine) {
  mp_size_t size = size_of(scratch);
  Value result;
  if (size <= 1 && mpz_getlimbn(scratch, 0) <= SMALL_INT_MAX) {
    result = from_int(mpz_sgn(scratch) * (int64_t)mpz_getlimbn(scratch, 0));
  } else {
    BigInt *big = big_new(size);
    memcpy(big->limbs, limbs_of(scratch), (size_t)size * sizeof(mp_limb_t));
    result = finish(engine, big, size, is_negative(scratch));
  }
  if (scratch->_mp_alloc > MAX_KEPT_LIMBS) mpz_realloc2(scratch, 0);
  return result;
}

// The signs are given apart, and `larger` has the larger magnitude.
static Value add_ordered(Engine *engine, mpz_srcptr larger, bool negative, mpz_srcptr smaller,
                         bool smaller_negative) {
  mp_size_t size = size_of(larger);
  BigInt *sum = big_new(size + 1);
  // GMP wants at least one limb in each operand. The view of 0 has one, which its size leaves out.
  sum->limbs[size] = (negative == smaller_negative ? mpn_add : mpn_sub)(
      sum->limbs, limbs_of(larger), size, limbs_of(smaller), MAX(size_of(smaller), 1));
  return finish(engine, sum, size + 1, negative);
}

static Value add(Engine *engine, mpz_srcptr left, mpz_srcptr right, bool subtracts) {
  bool right_negative = is_negative(right) != subtracts;
  if (mpz_cmpabs(left, right) >= 0)
    return add_ordered(engine, left, is_negative(left), right, right_negative);
  return add_ordered(engine, right, right_negative, left, is_negative(left));
}

static Value multiply(Engine *engine, mpz_srcptr left, mpz_srcptr right) {
  if (size_of(left) < size_of(right)) return multiply(engine, right, left);
  if (!size_of(right)) return from_int(0);
  mp_size_t size = size_of(left) + size_of(right);
  if (size - 1 > MAX_LIMBS) return fail_integer_size(engine);
  BigInt *product = big_new(size);
  if (size_of(right) == 1)
    product->limbs[size - 1] =
        mpn_mul_1(product->limbs, limbs_of(left), size - 1, *limbs_of(right));
  else if (limbs_of(left) == limbs_of(right))
    mpn_sqr(product->limbs, limbs_of(left), size_of(left));
  else
    mpn_mul(product->limbs, limbs_of(left), size_of(left), limbs_of(right), size_of(right));
  return finish(engine, product, size, is_negative(left) != is_negative(right));
}

// For a divisor of one limb. These two functions of GMP do allow a dividend of none.
static Value divide_short(Engine *engine, mpz_srcptr left, mpz_srcptr right) {
  BigInt *quotient = big_new(size_of(left));
  mpn_divrem_1(quotient->limbs, 0, limbs_of(left), size_of(left), *limbs_of(right));
  return finish(engine, quotient, size_of(left), is_negative(left) != is_negative(right));
}

static Value remainder_short(Engine *engine, mpz_srcptr left, mpz_srcptr right) {
  BigInt *rest = big_new(1);
  rest->limbs[0] = mpn_mod_1(limbs_of(left), size_of(left), *limbs_of(right));
  return finish(engine, rest, 1, is_negative(left));
}

static Value compute(Engine *engine, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr),
                     mpz_srcptr left, mpz_srcptr right) {
  operation(scratch, left, right);
  return copy_scratch(engine);
}

static Value divide(Engine *engine, mpz_srcptr left, mpz_srcptr right, bool wants_remainder) {
  if (!size_of(right)) return fail(engine, "Division by zero");
  if (size_of(right) == 1)
    return (wants_remainder ? remainder_short : divide_short)(engine, left, right);
  return compute(engine, wants_remainder ? mpz_tdiv_r : mpz_tdiv_q, left, right);
}

static Value shift(Engine *engine, Value integer, Value count, bool is_left) {
  if (integer_compare(count, from_int(0)) < 0)
    return fail(engine, "Negative shift count: %s", display_briefly(engine, count));
  if (integer == from_int(0)) return integer;
  bool is_huge = !is_int(count) || as_int(count) > MAX_INTEGER_BITS;
  mp_bitcnt_t bits = is_huge ? MAX_INTEGER_BITS : (mp_bitcnt_t)as_int(count);
  if (is_left && integer_bits(integer) + bits > MAX_INTEGER_BITS) return fail_integer_size(engine);
  (is_left ? mpz_mul_2exp : mpz_fdiv_q_2exp)(scratch, VIEW(integer), bits);
  return copy_scratch(engine);
}

// VALUE_UNSET where small integers do not suffice.
static inline Value operate_on_small(NodeKind kind, int64_t left, int64_t right) {
  int64_t result;
  switch (kind) {
  case NODE_ADD: result = left + right; break;
  case NODE_SUBTRACT: result = left - right; break;
  case NODE_MULTIPLY:
    if (__builtin_mul_overflow(left, right, &result)) return VALUE_UNSET;
    break;
  case NODE_DIVIDE:
  case NODE_REMAINDER:
    if (!right) return VALUE_UNSET;
    result = kind == NODE_DIVIDE ? left / right : left % right;
    break;
  case NODE_SHIFT_LEFT:
    if (right < 0 || right > 62 || __builtin_mul_overflow(left, (int64_t)1 << right, &result))
      return VALUE_UNSET;
    break;
  case NODE_SHIFT_RIGHT:
    if (right < 0) return VALUE_UNSET;
    result = left >> (right < 63 ? right : 63);
    break;
  case NODE_BIT_AND: result = left & right; break;
  case NODE_BIT_XOR: result = left ^ right; break;
  default: result = left | right; break;
  }
  return fits_small_int(result) ? from_int(result) : VALUE_UNSET;
}

// Hashes and random generators overflow into a limb or two, which the processor handles itself.
typedef unsigned __int128 Wide;
enum { WIDE_BITS = 2 * GMP_LIMB_BITS };

// Whether the integer is non-negative and fits.
static inline bool to_wide(Value integer, Wide *wide) {
  if (is_int(integer)) {
    *wide = integer >> 1;
    return as_int(integer) >= 0;
  }
  const BigInt *big = as_cell(integer);
  *wide = big->limbs[0];
  if (big->size == 2) *wide |= (Wide)big->limbs[1] << GMP_LIMB_BITS;
  return big->size == 1 || big->size == 2;
}

static inline Value from_wide(Wide wide) {
  if (wide <= SMALL_INT_MAX) return from_int((int64_t)wide);
  BigInt *big = big_new(2);
  big->limbs[0] = (mp_limb_t)wide;
  big->limbs[1] = (mp_limb_t)(wide >> GMP_LIMB_BITS);
  *big = (BigInt){SHAPE_BIG_INT, big->limbs[1] ? 2 : 1};
  return from_cell(big);
}

static inline __int128 exact_multiply_add(Value a, Value b, Value c) {
  return (__int128)as_int(a) * as_int(b) + as_int(c);
}

Value multiply_add(Value a, Value b, Value c) {
  __int128 exact = exact_multiply_add(a, b, c);
  if (exact >= SMALL_INT_MIN && exact <= SMALL_INT_MAX) return from_int((int64_t)exact);
  Value result = from_wide((Wide)(exact < 0 ? -exact : exact));
  if (exact < 0) ((BigInt *)as_cell(result))->size *= -1;
  return result;
}

Value multiply_add_remainder(Value a, Value b, Value c, Value m) {
  __int128 exact = exact_multiply_add(a, b, c);
  uint64_t divisor = (uint64_t)as_int(m);
  Wide magnitude = (Wide)(exact < 0 ? -exact : exact);
  int64_t rest = (int64_t)(powerof2(divisor) ? magnitude & (divisor - 1) : magnitude % divisor);
  return from_int(exact < 0 ? -rest : rest);
}

// Returns whether the result is non-negative and fits.
static inline bool operate_on_wide(NodeKind kind, Wide left, Wide right, Wide *result) {
  switch (kind) {
  case NODE_ADD: return !__builtin_add_overflow(left, right, result);
  case NODE_SUBTRACT: return !__builtin_sub_overflow(left, right, result);
  case NODE_MULTIPLY: return !__builtin_mul_overflow(left, right, result);
  case NODE_DIVIDE: *result = right ? left / right : 0; return right != 0;
  case NODE_REMAINDER:
    *result = right & (right - 1) ? left % right : left & (right - 1);
    return right != 0;
  case NODE_SHIFT_LEFT:
    *result = left << right % WIDE_BITS;
    return right < WIDE_BITS && *result >> right == left;
  case NODE_SHIFT_RIGHT: *result = left >> right % WIDE_BITS; return right < WIDE_BITS;
  case NODE_BIT_AND: *result = left & right; return true;
  case NODE_BIT_XOR: *result = left ^ right; return true;
  default: *result = left | right; return true;
  }
}

__attribute__((noinline)) static Value operate_on_any(Engine *engine, NodeKind kind, Value left,
                                                      Value right) {
  if (is_int(left | right)) {
    Value result = operate_on_small(kind, as_int(left), as_int(right));
    if (result != VALUE_UNSET) return result;
  }
  ABANDONABLE;
  mpz_srcptr first = VIEW(left), second = VIEW(right);
  switch (kind) {
  case NODE_ADD:
  case NODE_SUBTRACT: return add(engine, first, second, kind == NODE_SUBTRACT);
  case NODE_MULTIPLY: return multiply(engine, first, second);
  case NODE_DIVIDE:
  case NODE_REMAINDER: return divide(engine, first, second, kind == NODE_REMAINDER);
  case NODE_SHIFT_LEFT:
  case NODE_SHIFT_RIGHT: return shift(engine, left, right, kind == NODE_SHIFT_LEFT);
  case NODE_BIT_AND: return compute(engine, mpz_and, first, second);
  case NODE_BIT_XOR: return compute(engine, mpz_xor, first, second);
  default: return compute(engine, mpz_ior, first, second);
  }
}

Value integer_operation(Engine *engine, NodeKind kind, Value left, Value right) {
  Wide first, second, result;
  if (to_wide(left, &first) && to_wide(right, &second) &&
      operate_on_wide(kind, first, second, &result))
    return from_wide(result);
  return operate_on_any(engine, kind, left, right);
}

int integer_compare(Value left, Value right) {
  if (is_int(left | right)) return (as_int(left) > as_int(right)) - (as_int(left) < as_int(right));
  return mpz_cmp(VIEW(left), VIEW(right));
}

int integer_compare_float(Value left, double right) {
  return mpz_cmp_d(VIEW(left), right);
}

size_t integer_bits(Value integer) {
  return mpz_sizeinbase(VIEW(integer), 2);
}

bool integer_to_int64(Value integer, int64_t *result) {
  mpz_srcptr number = VIEW(integer);
  *result = mpz_get_si(number);
  return mpz_fits_slong_p(number);
}

// GMP's own conversion truncates. The processor rounds correctly, given the top 64 bits with the
// lowest set if any bit below them is.
double integer_to_float(Value integer) {
  if (is_int(integer)) return (double)as_int(integer);
  mpz_srcptr number = VIEW(integer);
  mp_size_t top = size_of(number) - 1;
  int zeros = __builtin_clzl(limbs_of(number)[top]), dropped = (int)top * GMP_LIMB_BITS - zeros;
  unsigned __int128 two_limbs =
      (unsigned __int128)limbs_of(number)[top] << GMP_LIMB_BITS | mpz_getlimbn(number, top - 1);
  uint64_t leading = (uint64_t)(two_limbs << zeros >> GMP_LIMB_BITS);
  leading |= (int)mpz_scan1(number, 0) < dropped;
  return copysign(ldexp((double)leading, dropped), mpz_sgn(number));
}

Value integer_from_float(Engine *engine, double number) {
  if (fabs(number) < (double)SMALL_INT_MAX) return from_int((int64_t)number);
  mpz_set_d(scratch, number);
  return copy_scratch(engine);
}

Value integer_parse(Engine *engine, const char *digits, size_t size) {
  for (; size > 1 && *digits == '0'; size--)
    digits++;
  if (size <= MAX_SMALL_DIGITS) {
    int64_t number = 0;
    for (size_t i = 0; i < size; i++)
      number = number * 10 + (digits[i] - '0');
    return from_int(number);
  }
  if ((double)(size - 1) * log2(10) > MAX_INTEGER_BITS) return fail_integer_size(engine);
  ABANDONABLE;
  mpz_set_str(scratch, string_text(string_new(digits, size)), 10);
  return copy_scratch(engine);
}

// Gathers the digits in a register, last first.
static String *tiny_integer_text(int64_t number) {
  TinyText text = 0;
  uint32_t size = 0;
  for (uint64_t rest = (uint64_t)labs(number); rest || !size; rest /= 10, size++)
    text = text << 8 | ('0' + rest % 10);
  if (number < 0) {
    text = text << 8 | '-';
    size++;
  }
  return tiny_string(text, size, size);
}

String *integer_text(Value integer) {
  const int64_t tiny_limit = 1000000000000000; // With a sign, MAX_TINY_SIZE characters.
  if (is_int(integer) && labs(as_int(integer)) < tiny_limit)
    return tiny_integer_text(as_int(integer));
  ABANDONABLE;
  mpz_srcptr number = VIEW(integer);
  char *text = allocate_plain(mpz_sizeinbase(number, 10) + 2);
  return as_string(string_value(mpz_get_str(text, 10, number)));
}
