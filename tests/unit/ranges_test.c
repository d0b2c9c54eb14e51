// Ranges, folding and division, against plain arithmetic on numbers near every boundary.
#include "interp/tree/cases.h"
#include "tests/unit/graph_support.h"

enum { ROUNDS = 20000, SAMPLES = 8 };

static int64_t random_number(void) {
  static const int bits[] = {0, 1, 2, 3, 8, 31, 32, 33, 62, 63};
  uint64_t near = (uint64_t)1 << bits[random_below(sizeof bits / sizeof *bits)];
  uint64_t number =
      random_below(4) ? near + random_below(5) - 2 : random_bits() >> random_below(64);
  return (int64_t)(random_below(3) ? number : -number);
}

static Type between(int64_t x, int64_t y) {
  return x < y ? raw_type(x, y) : raw_type(y, x);
}

static Type random_range(void) {
  int64_t first = random_number();
  return between(first, random_below(4) ? random_number() : first);
}

static int64_t random_in(Type range) {
  uint64_t span = (uint64_t)range.high - (uint64_t)range.low;
  uint64_t offsets[] = {0, span, span / 2, span ? random_bits() % span : 0};
  return (int64_t)((uint64_t)range.low + offsets[random_below(4)]);
}

static void assert_within(int64_t number, Type type) {
  assert_true(number >= type.low && number <= type.high);
}

TEST(results_are_right_and_within_their_ranges) {
  static const Operation tested[] = {OP_SHIFT_LEFT, OP_SHIFT_RIGHT, OP_SHIFT_RIGHT_UNSIGNED,
                                     OP_ADD,        OP_SUBTRACT,    OP_MULTIPLY,
                                     OP_AND,        OP_OR,          OP_XOR,
                                     OP_EQUAL,      OP_LESS,        OP_BELOW};
  for (int round = 0; round < ROUNDS; round++) {
    size_t index = round % (sizeof tested / sizeof *tested);
    Type x = random_range(), y = random_range();
    if (index < 3) y = between(y.low & MAX_SHIFT, y.high & MAX_SHIFT);
    Builder *b = new_builder();
    Ref left = add_parameter(b, x), result = emit(b, tested[index], left, add_parameter(b, y));
    bool is_test = operations[tested[index]].result == BOOL;
    return_value(b,
                 is_test ? emit_select(b, result, constant_raw(b, 1), constant_raw(b, 0)) : result);
    for (int sample = 0; sample < SAMPLES; sample++) {
      int64_t in[] = {random_in(x), random_in(y)};
      int64_t expected = apply(tested[index], (Word){in[0]}, (Word){in[1]}).number;
      assert_int_equal(run_graph(b->graph, in), expected);
      assert_within(expected, known_type(b, result));
    }
  }
}

TEST(an_overflow_check_is_dropped_exactly_when_it_cannot_fail) {
  for (int round = 0; round < ROUNDS; round++) {
    Type x = random_range(), y = random_range();
    bool sum = false, difference = false, product = false;
    for (int corner = 0; corner < 4; corner++) {
      int64_t first = corner & 1 ? x.low : x.high, second = corner & 2 ? y.low : y.high, result;
      sum |= __builtin_add_overflow(first, second, &result);
      difference |= __builtin_sub_overflow(first, second, &result);
      product |= __builtin_mul_overflow(first, second, &result);
    }
    Builder *b = new_builder();
    Ref left = add_parameter(b, x), right = add_parameter(b, y);
    assert_int_equal(may_overflow(b, OP_ADD, left, right), sum);
    assert_int_equal(may_overflow(b, OP_SUBTRACT, left, right), difference);
    assert_int_equal(may_overflow(b, OP_MULTIPLY, left, right), product);
  }
}

TEST(what_a_comparison_teaches_is_true) {
  for (int round = 0; round < ROUNDS; round++) {
    Operation op = (Operation[]){OP_EQUAL, OP_LESS, OP_BELOW}[round % 3];
    Type x = random_range(), y = random_below(4) ? random_range() : between(x.low, x.low);
    int64_t first = random_in(x), second = random_in(y);
    Builder *b = new_builder();
    Ref left = add_parameter(b, x), right = add_parameter(b, y);
    assume(b, emit(b, op, left, right), apply(op, (Word){first}, (Word){second}).bits);
    assert_within(first, known_type(b, left));
    assert_within(second, known_type(b, right));
  }
}

TEST(a_passed_check_folds_weaker_ones) {
  Builder *b = new_builder();
  Ref number = add_parameter(b, type_of_kinds(KIND_RAW));
  assume(b, emit_with(b, OP_BELOW, number, 10), true);
  assert_int_equal(emit_with(b, OP_LESS, number, 10), constant_bool(b, true));
  assert_int_equal(emit_with(b, OP_LESS, number, 0), constant_bool(b, false));
  assert_false(is_constant(b, emit_with(b, OP_LESS, number, 9)));
}

TEST(no_integer_is_between_two_neighbours) {
  Builder *b = new_builder();
  Ref number = add_parameter(b, type_of_kinds(KIND_INT));
  assume(b, emit(b, OP_LESS, constant_int(b, 1), number), true);
  assert_int_equal(emit_with_int(b, OP_LESS, number, 2), constant_bool(b, false));
  assume(b, emit_with_int(b, OP_LESS, number, 3), true);
  assert_int_equal(emit_with_int(b, OP_ADD, number, 5), constant_int(b, 7));
}

TEST(a_comparison_of_constants_is_always_folded) {
  for (int round = 0; round < ROUNDS; round++) {
    Operation op = (Operation[]){OP_EQUAL, OP_LESS, OP_BELOW}[round % 3];
    int64_t first = random_number(), second = random_number();
    Builder *b = new_builder();
    assert_int_equal(emit_with(b, op, constant_raw(b, first), second),
                     constant_bool(b, apply(op, (Word){first}, (Word){second}).bits));
  }
}

static Type tagged(Type range) {
  return int_type(range.low, range.high);
}

// Returns the graph of the quotient. The ranges are of untagged numbers.
static const Graph *check_division(Type x, Type y) {
  Builder *b = NULL;
  for (int is_quotient = 0; is_quotient <= 1; is_quotient++) {
    b = new_builder();
    Ref left = add_parameter(b, tagged(x)), right = add_parameter(b, tagged(y));
    // Half the time, as if in a loop that leaves the operands alone.
    if (random_number() & 1) b->loops.start = b->graph->instructions.count;
    Ref result = (is_quotient ? quotient : remainder_of)(b, left, right);
    return_value(b, result);
    for (int sample = 0; sample < SAMPLES; sample++) {
      int64_t dividend = random_in(x), divisor = random_in(y);
      if (!divisor) continue;
      // A multiplier that is slightly off shows first just below a multiple.
      int64_t below = dividend - dividend % divisor - 1;
      if (sample % 2 && below >= x.low && below <= x.high) dividend = below;
      int64_t expected = 2 * (is_quotient ? dividend / divisor : dividend % divisor);
      assert_int_equal(run_graph(b->graph, (int64_t[]){2 * dividend, 2 * divisor}), expected);
      assert_within(expected, known_type(b, result));
    }
  }
  return b->graph;
}

TEST(narrow_division_by_a_constant_needs_no_division) {
  for (int round = 1; round < ROUNDS / 4; round++) {
    int64_t divisor = round < 1000 ? round : random_number() & NARROW_MAX;
    if (!divisor) continue;
    const Graph *graph = check_division(raw_type(0, NARROW_MAX), raw_type(divisor, divisor));
    assert_int_equal(
        count_instructions(graph, OP_DIVIDE) + count_instructions(graph, OP_DIVIDE_UNSIGNED) +
            count_instructions(graph, OP_DIVIDE_32) + count_instructions(graph, OP_FLOAT_DIVIDE),
        0);
  }
}

TEST(division_is_right_for_any_ranges) {
  for (int round = 0; round < ROUNDS; round++) {
    Type x = random_range(), y = random_range();
    // Halving keeps them small, and short of the one dividend that a guard excludes.
    x = raw_type(x.low / 2 + (x.low == INT64_MIN), x.high / 2 + (x.high == INT64_MIN));
    y = raw_type(y.low / 2, y.high / 2);
    if (y.low || y.high) check_division(x, y);
  }
}

RUN_TESTS(WITH_ENGINE(results_are_right_and_within_their_ranges),
          WITH_ENGINE(an_overflow_check_is_dropped_exactly_when_it_cannot_fail),
          WITH_ENGINE(what_a_comparison_teaches_is_true),
          WITH_ENGINE(a_passed_check_folds_weaker_ones),
          WITH_ENGINE(no_integer_is_between_two_neighbours),
          WITH_ENGINE(a_comparison_of_constants_is_always_folded),
          WITH_ENGINE(narrow_division_by_a_constant_needs_no_division),
          WITH_ENGINE(division_is_right_for_any_ranges))
