// Sorts operands into the cases that a node remembers.
#include "interp/tree/cases.h"

#include "interp/tree/hash_step.h"
#include "interp/values/arithmetic.h"

static unsigned slow_case(Value left, Value right) {
  bool is_big = has_shape(left, SHAPE_BIG_INT) || has_shape(right, SHAPE_BIG_INT);
  return is_big ? SAW_BIG : SAW_GENERIC;
}

static unsigned int_cases(const Node *node, Value left, Value right) {
  if (node->kind == NODE_DIVIDE || node->kind == NODE_REMAINDER) return division_cases(left, right);
  if (node_family(node) == FAMILY_COMPARISON || node_family(node) == FAMILY_EQUALITY)
    return SAW_INT;
  Value result;
  return operate_on_small(node->kind, left, right, &result) ? SAW_INT : SAW_BIG;
}

// A comparison is exact, so it has no fast path for an integer that a float would round.
static bool mixes_with_floats(const Node *node, Value value) {
  if (!is_int(value)) return false;
  return node_family(node) == FAMILY_ARITHMETIC ||
         (as_int(value) >= -EXACT_FLOAT_MAX && as_int(value) <= EXACT_FLOAT_MAX);
}

static unsigned binary_cases(const Node *node, Value left, Value right) {
  if (!node_has(node, IS_FAST_BINARY)) return SAW_GENERIC;
  if (is_int(left | right)) return int_cases(node, left, right);
  if (node_family(node) == FAMILY_BITWISE) return slow_case(left, right);
  bool is_equality = node_family(node) == FAMILY_EQUALITY;
  if (is_equality && (compares_by_identity(left) || compares_by_identity(right)))
    return SAW_IDENTITY;
  if (is_string(left) && is_string(right) && (is_equality || node->kind == NODE_ADD))
    return SAW_STRING;
  if (node->kind == NODE_ADD && (is_string(left) || is_string(right))) return SAW_TEXT | SAW_STRING;
  if (is_float(left) && is_float(right)) return SAW_FLOAT;
  if (mixes_with_floats(node, left) && is_float(right)) return SAW_INT_FLOAT;
  if (is_float(left) && mixes_with_floats(node, right)) return SAW_FLOAT_INT;
  return slow_case(left, right);
}

unsigned number_cases(const Value *operands) {
  if (is_float(operands[0])) return SAW_FLOAT;
  return is_int(operands[0]) ? SAW_INT : SAW_GENERIC;
}

unsigned negation_cases(const Value *operands) {
  return operands[0] == from_int(SMALL_INT_MIN) ? SAW_GENERIC : number_cases(operands);
}

unsigned operator_cases(const Node *node, const Value *operands) {
  if (node->kind == NODE_NOT) return is_bool(operands[0]) ? SAW_BOOL : SAW_GENERIC;
  if (node->kind == NODE_NEGATE) return negation_cases(operands);
  unsigned cases = binary_cases(node, operands[0], operands[1]);
  return cases == SAW_BIG ? hash_step_cases(node, operands) : cases;
}
