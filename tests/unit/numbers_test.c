// Integers against GMP's own high-level functions, and floats against the C library.
#include "interp/values/number.h"
#include "tests/unit/runtime_support.h"

#include <float.h>
#include <gmp.h>
#include <math.h>
#include <stdlib.h>

enum { TEXT_SIZE = 1000 };

static const char *decimal(const mpz_t number) {
  return mpz_get_str(allocate_plain(TEXT_SIZE), 10, number);
}

static Value number_from(const char *text) {
  return text_to_number(engine, as_string(string_value(text)));
}

// Mostly within 2 of a power of two at which a representation changes.
static Value random_integer(mpz_t number) {
  static const int powers[] = {0,  1,  31, 32,  50,  53,  54,  61, 62,
                               63, 64, 65, 126, 127, 128, 192, 300};
  mpz_ui_pow_ui(number, 2, (unsigned long)powers[random_below(sizeof powers / sizeof *powers)]);
  if (!random_below(4)) mpz_mul_ui(number, number, random_bits() >> random_below(64));
  mpz_add_ui(number, number, random_below(5));
  mpz_sub_ui(number, number, 2);
  if (random_below(2)) mpz_neg(number, number);
  return number_from(decimal(number));
}

static void assert_integer(Value actual, const mpz_t expected) {
  assert_string_equal(shown(actual), decimal(expected));
  assert_int_equal(is_int(actual),
                   mpz_fits_slong_p(expected) && fits_small_int(mpz_get_si(expected)));
}

TEST(integer_operations_match_gmp) {
  static const struct {
    NodeKind kind;
    void (*compute)(mpz_ptr, mpz_srcptr, mpz_srcptr);
  } operations[] = {
      {NODE_ADD, mpz_add},       {NODE_SUBTRACT, mpz_sub},     {NODE_MULTIPLY, mpz_mul},
      {NODE_DIVIDE, mpz_tdiv_q}, {NODE_REMAINDER, mpz_tdiv_r}, {NODE_BIT_AND, mpz_and},
      {NODE_BIT_XOR, mpz_xor},   {NODE_BIT_OR, mpz_ior},
  };
  mpz_t a, b, expected;
  mpz_inits(a, b, expected, NULL);
  for (int round = 0; round < 20000; round++) {
    Value left = random_integer(a), right = random_integer(b);
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
      NodeKind kind = operations[i].kind;
      Value result = binary_operation(engine, kind, left, right);
      if (!mpz_sgn(b) && (kind == NODE_DIVIDE || kind == NODE_REMAINDER)) {
        assert_int_equal(result, VALUE_FAILED);
        assert_string_equal(engine->error.message, "Division by zero");
        continue;
      }
      operations[i].compute(expected, a, b);
      assert_integer(result, expected);
    }
    mpz_mul(expected, a, a);
    assert_integer(binary_operation(engine, NODE_MULTIPLY, left, left), expected);
    mpz_neg(expected, a);
    assert_integer(unary_operation(engine, NODE_NEGATE, left), expected);
    uint32_t count = random_below(140);
    mpz_mul_2exp(expected, a, count);
    assert_integer(binary_operation(engine, NODE_SHIFT_LEFT, left, from_int(count)), expected);
    mpz_fdiv_q_2exp(expected, a, count);
    assert_integer(binary_operation(engine, NODE_SHIFT_RIGHT, left, from_int(count)), expected);
    assert_int_equal(binary_operation(engine, NODE_LESS, left, right),
                     from_bool(mpz_cmp(a, b) < 0));
    assert_int_equal(binary_operation(engine, NODE_EQUAL, left, right), from_bool(!mpz_cmp(a, b)));
  }
  mpz_clears(a, b, expected, NULL);
}

TEST(integers_round_to_the_nearest_float_and_compare_exactly) {
  mpz_t number, rounded;
  mpz_inits(number, rounded, NULL);
  for (int round = 0; round < 20000; round++) {
    Value integer = random_integer(number);
    double nearest = strtod(decimal(number), NULL);
    assert_true(integer_to_float(integer) == nearest);
    mpz_set_d(rounded, nearest);
    assert_integer(integer_from_float(engine, nearest), rounded);
    int order = mpz_cmp(number, rounded);
    Value real = from_float(nearest);
    assert_int_equal(binary_operation(engine, NODE_EQUAL, integer, real), from_bool(order == 0));
    assert_int_equal(binary_operation(engine, NODE_GREATER, real, integer), from_bool(order < 0));
    assert_int_equal(binary_operation(engine, NODE_LESS_EQUAL, integer, from_float(NAN)),
                     VALUE_FALSE);
  }
  mpz_clears(number, rounded, NULL);
}

TEST(integers_stop_at_their_limit) {
  Value one = from_int(1);
  Value top = binary_operation(engine, NODE_SHIFT_LEFT, one, from_int(MAX_INTEGER_BITS - 1));
  assert_int_equal(integer_bits(top), MAX_INTEGER_BITS);
  assert_true(isinf(integer_to_float(top)));
  assert_int_equal(binary_operation(engine, NODE_SHIFT_LEFT, top, one), VALUE_FAILED);
  assert_int_equal(binary_operation(engine, NODE_ADD, top, top), VALUE_FAILED);
  assert_int_equal(binary_operation(engine, NODE_MULTIPLY, top, top), VALUE_FAILED);
  assert_int_equal(binary_operation(engine, NODE_SHIFT_LEFT, from_int(0), top), from_int(0));
  assert_int_equal(binary_operation(engine, NODE_SHIFT_RIGHT, top, top), from_int(0));
  assert_int_equal(binary_operation(engine, NODE_SHIFT_RIGHT, from_int(-5), top), from_int(-1));
}

TEST(floats_show_as_the_language_says) {
  static const char *const texts[] = {"0.0",
                                      "-0.0",
                                      "1.0",
                                      "100.0",
                                      "0.1",
                                      "0.30000000000000004",
                                      "0.0001",
                                      "9.999e-05",
                                      "1e-05",
                                      "123456.789",
                                      "1000000000000000.0",
                                      "9999999999999998.0",
                                      "1e+16",
                                      "-1.5e+300",
                                      "1e+23",
                                      "5e-324",
                                      "2.2250738585072014e-308",
                                      "1.7976931348623157e+308",
                                      "5.684341886080802e-14",
                                      "1125899906842624.2",
                                      "1125899906842624.8",
                                      "Infinity",
                                      "-Infinity",
                                      "NaN"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    assert_string_equal(shown(from_float(strtod(texts[i], NULL))), texts[i]);
}

static int significant_digits(const char *text) {
  int count = 0, zeros = 0;
  for (text += strspn(text, "0."); *text && *text != 'e'; text++) {
    if (*text == '.') continue;
    count++;
    zeros = *text == '0' ? zeros + 1 : 0;
  }
  return count - zeros;
}

static void assert_shortest(double number) {
  const char *text = shown(from_float(number));
  assert_true(as_float(number_from(text)) == number);
  int count = significant_digits(text);
  if (count > 1) assert_true(strtod(format_text("%.*e", count - 2, number), NULL) != number);
}

TEST(float_text_is_the_shortest_that_reads_back) {
  for (int exponent = DBL_MIN_EXP - DBL_MANT_DIG; exponent < DBL_MAX_EXP; exponent++)
    assert_shortest(ldexp(1, exponent));
  for (int round = 0; round < 20000; round++) {
    double mantissa = (double)(random_bits() >> 11);
    assert_shortest(ldexp(mantissa, (int)random_below(2090) - 1120));
    assert_shortest(ldexp(mantissa, (int)random_below(80) - 75));
    assert_shortest(random_below(1000000) / pow(10, random_below(12)));
  }
}

TEST(only_numerals_are_numbers) {
  assert_int_equal(number_from("-007"), from_int(-7));
  assert_string_equal(shown(number_from("+2.5E2")), "250.0");
  static const char *const others[] = {"",     "-",  "1.", ".5",  "1e",   "1e+",
                                       "0x10", " 1", "1 ", "NaN", "1.2.3"};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    assert_int_equal(number_from(others[i]), VALUE_NULL);
}

TEST(decimals_read_as_the_nearest_float) {
  for (int round = 0; round < 20000; round++) {
    const char *text = format_text("-%u.%0*u", random_below(1000000) >> random_below(20),
                                   (int)random_below(12), random_below(1000000));
    assert_int_equal(number_from(text), from_float(strtod(text, NULL)));
  }
}

RUN_TESTS(WITH_ENGINE(integer_operations_match_gmp),
          WITH_ENGINE(integers_round_to_the_nearest_float_and_compare_exactly),
          WITH_ENGINE(integers_stop_at_their_limit), WITH_ENGINE(floats_show_as_the_language_says),
          WITH_ENGINE(float_text_is_the_shortest_that_reads_back),
          WITH_ENGINE(decimals_read_as_the_nearest_float), WITH_ENGINE(only_numerals_are_numbers))
