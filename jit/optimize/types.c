// What is known about values. Each check that passes narrows the types of the values that it
// looked at, so that the same check, or a weaker one, folds away further on.
#include "jit/optimize/builder.h"

#include <sys/param.h>

Type join_types(Type left, Type right) {
  unsigned kinds = left.kinds | right.kinds;
  if (kinds & KIND_RAW) kinds &= ~KIND_INT; // An integer's word counts as a raw number too.
  if (!(left.kinds & KIND_RANGED))
    return right.kinds & KIND_RANGED ? (Type){kinds, right.low, right.high} : type_of_kinds(kinds);
  if (!(right.kinds & KIND_RANGED)) return (Type){kinds, left.low, left.high};
  return (Type){kinds, MIN(left.low, right.low), MAX(left.high, right.high)};
}

bool is_subtype(Type type, Type wider) {
  if (type.kinds & ~wider.kinds) return false;
  return !(type.kinds & KIND_RANGED) || (type.low >= wider.low && type.high <= wider.high);
}

void narrow(Builder *b, Ref ref, Type type) {
  if (!is_reachable(b)) return;
  Type old = known_type(b, ref);
  Type both = ranged_type(old.kinds & type.kinds, MAX(old.low, type.low), MIN(old.high, type.high));
  // A contradiction means that the path is never taken, so there is nothing worth knowing.
  if (is_constant(b, ref) || !both.kinds || both.low > both.high) return;
  if (both.kinds != old.kinds || both.low != old.low || both.high != old.high)
    add_fact(b, ref, ABOUT_TYPE, both);
}

void narrow_range(Builder *b, Ref ref, int64_t low, int64_t high) {
  narrow(b, ref, (Type){KIND_RANGED, low, high});
}

static bool are_ranged(const Builder *b, Ref left, Ref right) {
  return is_only(b, left, KIND_RANGED) && is_only(b, right, KIND_RANGED);
}

// Assumes that left + gap <= right.
static void assume_order(Builder *b, Ref left, Ref right, int gap) {
  if (!are_ranged(b, left, right)) return;
  Type low = known_type(b, left), high = known_type(b, right);
  if (high.high > INT64_MIN) narrow_range(b, left, INT64_MIN, high.high - gap);
  if (low.low < INT64_MAX) narrow_range(b, right, low.low + gap, INT64_MAX);
}

static void assume_same(Builder *b, Ref ref, Ref other) {
  Type type = known_type(b, other);
  if (are_ranged(b, ref, other)) type.kinds = KIND_RANGED;
  narrow(b, ref, type);
}

static void assume_differs(Builder *b, Ref ref, Ref other) {
  Type type = known_type(b, ref), excluded = known_type(b, other);
  if (excluded.kinds == KIND_NULL || excluded.kinds == KIND_UNSET)
    narrow(b, ref, type_of_kinds(~excluded.kinds));
  if (!are_ranged(b, ref, other) || excluded.low != excluded.high) return;
  if (type.low == excluded.low)
    assume_order(b, other, ref, 1);
  else if (type.high == excluded.low)
    assume_order(b, ref, other, 1);
}

static void assume_comparison(Builder *b, Instruction test, bool truth) {
  if (test.op == OP_EQUAL && truth) {
    assume_same(b, test.a, test.b);
    assume_same(b, test.b, test.a);
  } else if (test.op == OP_EQUAL) {
    assume_differs(b, test.a, test.b);
    assume_differs(b, test.b, test.a);
  } else if (test.op == OP_LESS) {
    assume_order(b, truth ? test.a : test.b, truth ? test.b : test.a, truth);
  } else if (test.op == OP_BELOW && truth && are_ranged(b, test.a, test.b) &&
             known_type(b, test.b).low >= 0) {
    narrow_range(b, test.a, 0, INT64_MAX);
    assume_order(b, test.a, test.b, 1);
  }
}

void assume(Builder *b, Ref condition, bool truth) {
  Instruction test = *instruction_at(b, condition);
  const Info *info = info_of(b, condition);
  narrow(b, condition, (Type){KIND_BOOL, truth, truth});
  if (test.op == OP_NOT)
    assume(b, test.a, !truth);
  else if (info->tested_kinds)
    narrow(b, info->tested,
           type_of_kinds(truth ? info->tested_kinds : ~(unsigned)info->tested_kinds));
  else
    assume_comparison(b, test, truth);
}

static Ref test_tag(Builder *b, Ref ref, int tag, int mask) {
  Instruction test = {
      .op = OP_HAS_TAG, .a = ref, .b = constant_raw(b, tag), .c = constant_raw(b, mask)};
  return append(b, test, (Type){KIND_BOOL, 0, 1});
}

static Ref test_bits(Builder *b, Ref ref, unsigned kinds) {
  switch (kinds) {
  case KIND_INT: return test_tag(b, ref, 0, 1);
  case KIND_ANY_FLOAT: return emit(b, OP_IS_FLOAT, ref, NONE);
  case KIND_CELL: return test_tag(b, ref, TAG_CELL, 7);
  case KIND_CONSTANT: return test_tag(b, ref, TAG_CONSTANT, 7);
  case KIND_BOOL: return test_tag(b, ref, VALUE_FALSE, (int)~(VALUE_TRUE ^ VALUE_FALSE));
  default: break;
  }
  Ref shape = load_shape(b, ref);
  switch (kinds) {
  case KIND_STRING: return emit_with(b, OP_LESS, shape, LAST_STRING_SHAPE + 1);
  case KIND_FUNCTION: return emit_with(b, OP_EQUAL, shape, SHAPE_FUNCTION);
  case KIND_ARRAY: return emit_with(b, OP_EQUAL, shape, SHAPE_ARRAY);
  case KIND_OBJECT: return emit(b, OP_LESS, constant_raw(b, FIRST_OBJECT_SHAPE - 1), shape);
  default: return emit(b, OP_LESS, constant_raw(b, FIRST_IDENTITY_SHAPE - 1), shape);
  }
}

Ref test_kind(Builder *b, Ref ref, unsigned kinds) {
  unsigned possible = known_type(b, ref).kinds;
  if (!(possible & kinds) || !(possible & ~kinds)) return constant_bool(b, possible & kinds);
  Ref test = test_bits(b, ref, kinds);
  if (is_constant(b, test)) return test;
  info_of(b, test)->tested = ref;
  info_of(b, test)->tested_kinds = kinds;
  return test;
}
