// Constant folding and range analysis.
//
// Every integer has a range, worked out from its operands' ranges. That is most of the folding
// too: a result whose range is a single number is that constant, and a comparison whose ranges do
// not overlap is decided. Ranges also show which overflow checks cannot fail.
//
// So a new rule has one of three places. One that bounds a result, or makes it a constant, goes in
// exact_range(). One that finds the result among existing values, as x + 0 is x, goes in fold().
// One that only respells an instruction, as x - 1 is x + -1, goes in normalize().
#include "jit/optimize/builder.h"

#include <sys/param.h>

typedef __int128 Wide;

typedef struct Range {
  Wide low, high;
} Range;

static const Range any_word = {INT64_MIN, INT64_MAX};

static Range range_of(const Builder *b, Ref ref) {
  Type type = known_type(b, ref);
  return is_only(b, ref, KIND_RANGED) ? (Range){type.low, type.high} : any_word;
}

static bool fits(Range range) {
  return range.low >= INT64_MIN && range.high <= INT64_MAX;
}

static Range spanning(Wide w, Wide x, Wide y, Wide z) {
  return (Range){MIN(MIN(w, x), MIN(y, z)), MAX(MAX(w, x), MAX(y, z))};
}

static Range product(Range x, Range y) {
  return spanning(x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high);
}

static Range bitwise_range(Operation op, Range x, Range y) {
  if (x.low == x.high && y.low == y.high) {
    Wide bits = op == OP_AND ? x.low & y.low : op == OP_OR ? x.low | y.low : x.low ^ y.low;
    return (Range){bits, bits};
  }
  if (op == OP_AND && (x.low >= 0 || y.low >= 0))
    return (Range){0, MIN(x.low >= 0 ? x.high : INT64_MAX, y.low >= 0 ? y.high : INT64_MAX)};
  Wide largest = MAX(MAX(x.high, y.high), MAX(~x.low, ~y.low)), mask = 0;
  while (mask < largest)
    mask = mask * 2 + 1;
  return (Range){x.low >= 0 && y.low >= 0 ? 0 : ~mask, mask};
}

static Range shift_range(Operation op, Range x, Range y) {
  if (y.low < 0 || y.high > 63) return op == OP_SHIFT_LEFT ? (Range){0, (Wide)1 << 64} : any_word;
  if (op == OP_SHIFT_LEFT) return product(x, (Range){(Wide)1 << y.low, (Wide)1 << y.high});
  if (op == OP_SHIFT_RIGHT_UNSIGNED && x.low < 0) x = (Range){0, UINT64_MAX};
  return spanning(x.low >> y.low, x.low >> y.high, x.high >> y.low, x.high >> y.high);
}

// The range of the exact result, which may not fit a word.
static Range exact_range(const Builder *b, Operation op, Ref left, Ref right) {
  Range x = range_of(b, left), y = range_of(b, right);
  switch (op) {
  case OP_ADD:
  case OP_CHECKED_ADD: return (Range){x.low + y.low, x.high + y.high};
  case OP_SUBTRACT:
  case OP_CHECKED_SUBTRACT: return (Range){x.low - y.high, x.high - y.low};
  case OP_MULTIPLY:
  case OP_CHECKED_MULTIPLY: return product(x, y);
  case OP_AND:
  case OP_OR:
  case OP_XOR: return bitwise_range(op, x, y);
  case OP_SHIFT_LEFT:
  case OP_SHIFT_RIGHT:
  case OP_SHIFT_RIGHT_UNSIGNED: return shift_range(op, x, y);
  default: return any_word;
  }
}

bool may_overflow(const Builder *b, Operation unchecked, Ref left, Ref right) {
  return !fits(exact_range(b, unchecked, left, right));
}

// A result counts as an integer only where its operands make sure that it has the tag.
static unsigned result_kind(const Builder *b, const Instruction *instruction) {
  bool is_left_int = is_only(b, instruction->a, KIND_INT);
  bool is_right_int = is_only(b, instruction->b, KIND_INT), is_int = false;
  switch (instruction->op) {
  case OP_ADD:
    if (is_only(b, instruction->a, KIND_ADDRESS | KIND_CELL)) return KIND_ADDRESS;
    is_int = is_left_int && is_right_int;
    break;
  case OP_SUBTRACT:
  case OP_CHECKED_ADD:
  case OP_CHECKED_SUBTRACT:
  case OP_OR:
  case OP_XOR: is_int = is_left_int && is_right_int; break;
  case OP_MULTIPLY:
  case OP_CHECKED_MULTIPLY:
  case OP_AND: is_int = is_left_int || is_right_int; break;
  case OP_SHIFT_LEFT: is_int = is_left_int || range_of(b, instruction->b).low > 0; break;
  default: break;
  }
  return is_int ? KIND_INT : KIND_RAW;
}

static Type word_result(const Builder *b, const Instruction *instruction) {
  unsigned kind = result_kind(b, instruction);
  Range range = exact_range(b, instruction->op, instruction->a, instruction->b);
  if (is_checked(instruction->op))
    range = (Range){MAX(range.low, INT64_MIN), MIN(range.high, INT64_MAX - 1)};
  if (!fits(range) || range.low > range.high || kind == KIND_ADDRESS) range = any_word;
  return ranged_type(kind, (int64_t)range.low, (int64_t)range.high);
}

Type result_type(const Builder *b, const Instruction *instruction) {
  switch (instruction->op) {
  case OP_SELECT: return join_types(known_type(b, instruction->b), known_type(b, instruction->c));
  case OP_TAG_BOOL: return type_of_kinds(KIND_BOOL);
  case OP_TAG_FLOAT: return type_of_kinds(KIND_ANY_FLOAT);
  default: break;
  }
  switch (operations[instruction->op].result) {
  case BOOL: return (Type){KIND_BOOL, 0, 1};
  case FLOAT: return type_of_kinds(KIND_FLOAT);
  default: return word_result(b, instruction);
  }
}

static Ref fold_equality(Builder *b, Ref left, Ref right) {
  if (left == right) return constant_bool(b, true);
  if (is_constant(b, left) && is_constant(b, right))
    return constant_bool(b, instruction_at(b, left)->number == instruction_at(b, right)->number);
  Range x = range_of(b, left), y = range_of(b, right);
  unsigned left_kinds = known_type(b, left).kinds, right_kinds = known_type(b, right).kinds;
  bool are_values = !((left_kinds | right_kinds) & ~KIND_ANY);
  bool differ = (are_values && !(left_kinds & right_kinds)) || x.high < y.low || y.high < x.low;
  return differ ? constant_bool(b, false) : NONE;
}

// The same words, read without a sign.
static Range unsigned_range(Range range) {
  const Wide wrap = (Wide)1 << 64;
  if (range.high < 0) return (Range){range.low + wrap, range.high + wrap};
  return range.low < 0 ? (Range){0, UINT64_MAX} : range;
}

static Ref fold_order(Builder *b, Range x, Range y) {
  if (x.high < y.low) return constant_bool(b, true);
  return x.low >= y.high ? constant_bool(b, false) : NONE;
}

// Splits x + c, where that cannot wrap around. Anything else is itself plus 0.
static Ref split_offset(const Builder *b, Ref ref, Wide *offset) {
  const Instruction *sum = instruction_at(b, ref);
  bool is_offset =
      sum->op == OP_ADD && is_constant(b, sum->b) && !may_overflow(b, OP_ADD, sum->a, sum->b);
  *offset = is_offset ? instruction_at(b, sum->b)->number : 0;
  return is_offset ? sum->a : ref;
}

// Turns (x + 1) + 2 into x + 3, and x + 1 < 5 into x < 4, so that what a test shows is about x.
static void gather_constants(Builder *b, Operation op, Ref *variable, Ref *constant) {
  Wide offset;
  Ref base = split_offset(b, *variable, &offset);
  Wide number = instruction_at(b, *constant)->number + (op == OP_ADD ? offset : -offset);
  if (!offset || !fits((Range){number, number})) return;
  bool is_tagged = is_only(b, *variable, KIND_INT) && is_only(b, *constant, KIND_INT);
  *variable = base;
  *constant = constant_number(b, is_tagged ? KIND_INT : KIND_RAW, (int64_t)number);
}

void normalize(Builder *b, Instruction *instruction) {
  Ref *left = &instruction->a, *right = &instruction->b;
  if (*right == NONE || !is_only(b, *left, KIND_RANGED) || !is_only(b, *right, KIND_RANGED)) return;
  Range x = range_of(b, *left), y = range_of(b, *right);
  // This lets a loop's own test stand for the bounds check.
  if (instruction->op == OP_BELOW && x.low >= 0 && y.low >= 0) instruction->op = OP_LESS;
  if (instruction->op == OP_SUBTRACT && y.low == y.high && y.low != INT64_MIN) {
    instruction->op = OP_ADD;
    *right = constant_number(b, known_type(b, *right).kinds, (int64_t)-y.low);
  }
  // x - y == 0 is x == y. Each test of divisibility has this form.
  const Instruction *difference = instruction_at(b, *left);
  if (instruction->op == OP_EQUAL && !y.low && !y.high && difference->op == OP_SUBTRACT &&
      is_only(b, difference->a, KIND_INT) && is_only(b, difference->b, KIND_INT)) {
    *left = difference->a;
    *right = difference->b;
  }
  Operation op = instruction->op;
  if (op != OP_ADD && op != OP_LESS && op != OP_EQUAL) return;
  if (is_constant(b, *right))
    gather_constants(b, op, left, right);
  else if (is_constant(b, *left))
    gather_constants(b, op, right, left);
}

// A checked operation must not be folded here, since its `overflowed` comes next.
Ref fold(Builder *b, const Instruction *instruction) {
  const Instruction *left = instruction_at(b, instruction->a),
                    *right = instruction_at(b, instruction->b);
  switch (instruction->op) {
  case OP_EQUAL: return fold_equality(b, instruction->a, instruction->b);
  case OP_LESS: return fold_order(b, range_of(b, instruction->a), range_of(b, instruction->b));
  case OP_BELOW:
    return fold_order(b, unsigned_range(range_of(b, instruction->a)),
                      unsigned_range(range_of(b, instruction->b)));
  case OP_NOT:
    if (left->op == OP_CONSTANT) return constant_bool(b, !left->number);
    return left->op == OP_NOT ? left->a : NONE;
  case OP_EITHER:
    if (left->op == OP_CONSTANT) return left->number ? instruction->a : instruction->b;
    if (right->op == OP_CONSTANT) return right->number ? instruction->b : instruction->a;
    return NONE;
  case OP_SELECT:
    if (left->op != OP_CONSTANT) return NONE;
    return left->number ? instruction->b : instruction->c;
  case OP_ADD:
    return right->op == OP_CONSTANT && right->number == 0 &&
                   is_only(b, instruction->a, KIND_RANGED | KIND_ADDRESS)
               ? instruction->a
               : NONE;
  case OP_SUBTRACT: // x - (x - y) is y.
    return right->op == OP_SUBTRACT && right->a == instruction->a ? right->b : NONE;
  case OP_TO_FLOAT: return left->op == OP_CONSTANT ? constant_float(b, (double)left->number) : NONE;
  case OP_SHIFT_RIGHT: // Untags what was just tagged.
    return left->op == OP_SHIFT_LEFT && left->b == instruction->b &&
                   !may_overflow(b, OP_SHIFT_LEFT, left->a, left->b)
               ? left->a
               : NONE;
  default: return NONE;
  }
}
