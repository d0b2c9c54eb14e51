// Sorts operands into the cases that a node remembers.
#include "interp/tree/cases.h"

#include "interp/tree/hash_step.h"

#include <math.h>

static unsigned slow_case(Value left, Value right) {
  bool is_big = has_shape(left, SHAPE_BIG_INT) || has_shape(right, SHAPE_BIG_INT);
  return is_big ? SAW_BIG : SAW_GENERIC;
}

static unsigned int_cases(const Node *node, Value left, Value right) {
  if (node->kind == NODE_DIVIDE || node->kind == NODE_REMAINDER) return division_cases(left, right);
  Value result;
  return operate_on_ints(node->kind, node, left, right, &result) ? SAW_INT : SAW_BIG;
}

// A comparison is exact, so it has no fast path for an integer that a float would round.
static bool mixes_with_floats(const Node *node, Value value) {
  if (!is_int(value)) return false;
  return node_family(node) == FAMILY_ARITHMETIC ||
         (as_int(value) >= -EXACT_FLOAT_MAX && as_int(value) <= EXACT_FLOAT_MAX);
}

static unsigned binary_cases(const Node *node, Value left, Value right) {
  if (node->kind > NODE_NOT_EQUAL) return SAW_GENERIC; // An operator with no fast paths.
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

static unsigned number_cases(Value value) {
  if (is_float(value)) return SAW_FLOAT;
  return is_int(value) ? SAW_INT : SAW_GENERIC;
}

static unsigned negation_cases(Value value) {
  return value == from_int(SMALL_INT_MIN) ? SAW_GENERIC : number_cases(value);
}

unsigned operator_cases(const Node *node, const Value *operands) {
  if (node->kind == NODE_NOT) return is_bool(operands[0]) ? SAW_BOOL : SAW_GENERIC;
  if (node->kind == NODE_NEGATE) return negation_cases(operands[0]);
  unsigned cases = binary_cases(node, operands[0], operands[1]);
  return cases == SAW_BIG ? hash_step_cases(node, operands) : cases;
}

static unsigned case_if(bool holds, Case fast) {
  return holds ? fast : SAW_GENERIC;
}

static unsigned array_case(Value value) {
  return !is_array(value) ? SAW_GENERIC : as_array(value)->float_size ? SAW_FLOAT_ARRAY : SAW_ARRAY;
}

unsigned builtin_cases(const Builtin *builtin, const Value *arguments) {
  Value first = builtin->parameter_count ? arguments[0] : VALUE_NULL;
  switch (builtin->id) {
  case BUILTIN_sqrt:
  case BUILTIN_sin:
  case BUILTIN_cos:
  case BUILTIN_to_float: return number_cases(first);
  case BUILTIN_abs: return negation_cases(first);
  case BUILTIN_floor:
    return is_float(first) && !(fabs(as_float(first)) < FLOOR_LIMIT) ? SAW_GENERIC
                                                                     : number_cases(first);
  case BUILTIN_length: return is_string(first) ? SAW_STRING : array_case(first);
  case BUILTIN_get_size: return array_case(first);
  case BUILTIN_push: return case_if(is_array(first), SAW_ARRAY);
  case BUILTIN_pop:
    return is_array(first) && array_length(as_array(first)) ? array_case(first) : SAW_GENERIC;
  case BUILTIN_char_code:
    return case_if(is_string(first) && is_int(arguments[1]) &&
                       arguments[1] < from_int(as_string(first)->length),
                   SAW_STRING);
  case BUILTIN_substring: // Only a hint: compiled code does not rely on it.
    return is_int(arguments[1]) && arguments[2] == arguments[1] + from_int(1) ? SAW_CHARACTER : 0;
  default: return 0;
  }
}
