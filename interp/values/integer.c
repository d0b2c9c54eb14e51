// Integers of any size, on GMP. integer_operation() first tries the processor's own arithmetic.
//
// A big integer keeps its limbs, which are digits of 64 bits, in its own cell. Sums, products and
// short quotients are written straight into the result's cell by GMP's low-level mpn functions. The
// rest are computed in GMP's own memory, and copied. GMP aborts on sizes that it cannot handle, so
// every operation that can grow much checks its size first.
#include "interp/values/integer.h"

#include "interp/engine.h"
#include "interp/interrupt.h"
#include "interp/strings/layout.h"
#include "interp/values/arithmetic.h"
#include "interp/values/operations.h"

#include <gmp.h>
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

// Any integer, small or big, as a sign and limbs. Zero has the size 0, but still a limb to read.
typedef struct Digits {
  mp_limb_t *limbs;
  mp_size_t size;
  bool is_negative;
} Digits;

ALWAYS_INLINE Digits digits_of(Value integer, mp_limb_t *room) {
  if (is_int(integer)) {
    *room = (mp_limb_t)labs(as_int(integer));
    return (Digits){room, *room != 0, as_int(integer) < 0};
  }
  BigInt *big = as_cell(integer);
  return (Digits){big->limbs, abs(big->size), big->size < 0};
}

ALWAYS_INLINE mpz_srcptr view_of(Digits digits, mpz_ptr view) {
  mpz_t number = MPZ_ROINIT_N(digits.limbs, (int)(digits.is_negative ? -digits.size : digits.size));
  *view = *number;
  return view;
}

// Each is good until the end of the enclosing block. A view is a read-only mpz_t.
#define DIGITS(integer) digits_of(integer, &(mp_limb_t){0})
#define VIEW(integer) view_of(DIGITS(integer), (mpz_t){0})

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
  mp_size_t size = (mp_size_t)mpz_size(scratch);
  Value result;
  if (size <= 1 && mpz_getlimbn(scratch, 0) <= SMALL_INT_MAX) {
    result = from_int(mpz_sgn(scratch) * (int64_t)mpz_getlimbn(scratch, 0));
  } else {
    BigInt *big = big_new(size);
    memcpy(big->limbs, mpz_limbs_read(scratch), (size_t)size * sizeof(mp_limb_t));
    result = finish(engine, big, size, mpz_sgn(scratch) < 0);
  }
  if (size > MAX_KEPT_LIMBS) mpz_realloc2(scratch, 0);
  return result;
}

static Value compute(Engine *engine, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Value left,
                     Value right) {
  operation(scratch, VIEW(left), VIEW(right));
  return copy_scratch(engine);
}

ALWAYS_INLINE Value add(Engine *engine, Digits left, Digits right, bool subtracts) {
  right.is_negative ^= subtracts;
  bool is_left_larger = left.size != right.size ? left.size > right.size
                                                : mpn_cmp(left.limbs, right.limbs, left.size) >= 0;
  Digits larger = is_left_larger ? left : right, smaller = is_left_larger ? right : left;
  BigInt *sum = big_new(larger.size + 1);
  // GMP wants at least one limb in each operand.
  sum->limbs[larger.size] = (left.is_negative == right.is_negative ? mpn_add : mpn_sub)(
      sum->limbs, larger.limbs, larger.size, smaller.limbs, MAX(smaller.size, 1));
  return finish(engine, sum, larger.size + 1, larger.is_negative);
}

ALWAYS_INLINE Value multiply(Engine *engine, Digits left, Digits right) {
  Digits longer = left.size < right.size ? right : left,
         shorter = left.size < right.size ? left : right;
  if (!shorter.size) return from_int(0);
  mp_size_t size = left.size + right.size;
  if (size - 1 > MAX_LIMBS) return fail_integer_size(engine);
  BigInt *product = big_new(size);
  if (shorter.size == 1)
    product->limbs[size - 1] = mpn_mul_1(product->limbs, longer.limbs, size - 1, *shorter.limbs);
  else if (left.limbs == right.limbs)
    mpn_sqr(product->limbs, left.limbs, left.size);
  else
    mpn_mul(product->limbs, longer.limbs, longer.size, shorter.limbs, shorter.size);
  return finish(engine, product, size, left.is_negative != right.is_negative);
}

static Value divide(Engine *engine, Value left, Value right, bool wants_remainder) {
  Digits dividend = DIGITS(left), divisor = DIGITS(right);
  if (!divisor.size) return fail(engine, "Division by zero");
  if (divisor.size > 1)
    return compute(engine, wants_remainder ? mpz_tdiv_r : mpz_tdiv_q, left, right);
  // These two functions of GMP do allow a dividend with no limbs.
  BigInt *result = big_new(wants_remainder ? 1 : dividend.size);
  if (wants_remainder) {
    result->limbs[0] = mpn_mod_1(dividend.limbs, dividend.size, *divisor.limbs);
    return finish(engine, result, 1, dividend.is_negative);
  }
  mpn_divrem_1(result->limbs, 0, dividend.limbs, dividend.size, *divisor.limbs);
  return finish(engine, result, dividend.size, dividend.is_negative != divisor.is_negative);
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

__attribute__((noinline)) static Value operate_on_any(Engine *engine, NodeKind kind, Value left,
                                                      Value right) {
  Value small;
  if (is_int(left | right) && operate_on_small(kind, left, right, &small)) return small;
  ABANDONABLE;
  switch (kind) {
  case NODE_ADD:
  case NODE_SUBTRACT: return add(engine, DIGITS(left), DIGITS(right), kind == NODE_SUBTRACT);
  case NODE_MULTIPLY: return multiply(engine, DIGITS(left), DIGITS(right));
  case NODE_DIVIDE:
  case NODE_REMAINDER: return divide(engine, left, right, kind == NODE_REMAINDER);
  case NODE_SHIFT_LEFT:
  case NODE_SHIFT_RIGHT: return shift(engine, left, right, kind == NODE_SHIFT_LEFT);
  case NODE_BIT_AND: return compute(engine, mpz_and, left, right);
  case NODE_BIT_XOR: return compute(engine, mpz_xor, left, right);
  case NODE_BIT_OR: return compute(engine, mpz_ior, left, right);
  default: return fail(engine, "integer.c has no case for %s", node_kinds[kind].symbol);
  }
}

// An optimization: hashes and random generators overflow into a limb or two, which the processor
// handles in half the instructions that GMP takes.
typedef unsigned __int128 Wide;
DEFINE_INTEGER_OPERATION(operate_on_wide, Wide, Wide, 0)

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

Value integer_operation(Engine *engine, NodeKind kind, Value left, Value right) {
  Wide first, second, result;
  if (!to_wide(left, &first) || !to_wide(right, &second))
    return operate_on_any(engine, kind, left, right);
  if (kind == NODE_REMAINDER && second && powerof2(second))
    result = first & (second - 1);
  else if (!operate_on_wide(kind, first, second, &result))
    return operate_on_any(engine, kind, left, right);
  return from_wide(result);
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
  mp_size_t top = (mp_size_t)mpz_size(number) - 1;
  mp_limb_t top_limb = mpz_getlimbn(number, top);
  int zeros = __builtin_clzl(top_limb), dropped = (int)top * GMP_LIMB_BITS - zeros;
  unsigned __int128 two_limbs =
      (unsigned __int128)top_limb << GMP_LIMB_BITS | mpz_getlimbn(number, top - 1);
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

// A fast path, which gathers the digits in a register, last first.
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
