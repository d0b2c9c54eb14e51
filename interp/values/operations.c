// What each operator means, by the kinds of its operands.
#include "interp/values/operations.h"

#include "interp/engine.h"
#include "interp/values/arithmetic.h"
#include "interp/values/number.h"

// Has the sign of left - right, exactly; NaN if they are unordered.
static double compare_numbers(Value left, Value right) {
  if (!is_float(left) && !is_float(right)) return integer_compare(left, right);
  if (!is_float(right)) return -compare_numbers(right, left);
  double second = as_float(right);
  if (isnan(second)) return NAN;
  if (!is_float(left)) return integer_compare_float(left, second);
  return as_float(left) == second ? 0 : as_float(left) - second;
}

static bool values_equal(Value left, Value right) {
  if (is_string(left) && is_string(right)) return string_values_equal(left, right) == VALUE_TRUE;
  if (is_number(left) && is_number(right)) return compare_numbers(left, right) == 0;
  return left == right;
}

Value binary_operation(Engine *engine, NodeKind kind, Value left, Value right) {
  switch (kind) {
  case NODE_ADD:
    if (is_string(left) || is_string(right)) return concatenate(engine, left, right);
    __attribute__((fallthrough));
  case NODE_SUBTRACT:
  case NODE_MULTIPLY:
  case NODE_DIVIDE:
  case NODE_REMAINDER:
    if (is_integer(left) && is_integer(right)) return integer_operation(engine, kind, left, right);
    if (!is_number(left) || !is_number(right)) break;
    return from_float(operate_on_floats(kind, number_to_float(left), number_to_float(right)));
  case NODE_SHIFT_LEFT:
  case NODE_SHIFT_RIGHT:
  case NODE_BIT_AND:
  case NODE_BIT_XOR:
  case NODE_BIT_OR:
    if (!is_integer(left) || !is_integer(right)) break;
    return integer_operation(engine, kind, left, right);
  case NODE_LESS:
  case NODE_LESS_EQUAL:
  case NODE_GREATER:
  case NODE_GREATER_EQUAL: {
    if (!is_number(left) || !is_number(right)) break;
    double difference = compare_numbers(left, right);
    return from_bool(COMPARE(kind, difference, 0));
  }
  case NODE_EQUAL: return from_bool(values_equal(left, right));
  case NODE_NOT_EQUAL: return from_bool(!values_equal(left, right));
  case NODE_NEGATE: // The rest are no binary operators.
  case NODE_NOT:
    LABELS_OF(OTHER_OPERATION_KINDS)
    LABELS_OF(OTHER_EXPRESSION_KINDS) LABELS_OF(STATEMENT_KINDS) break;
  }
  return fail_operator(engine, node_kinds[kind].symbol, (Value[]){left, right}, 2);
}

Value unary_operation(Engine *engine, NodeKind kind, Value operand) {
  if (kind == NODE_NOT && is_bool(operand)) return from_bool(operand == VALUE_FALSE);
  if (kind == NODE_NEGATE && is_float(operand)) return from_float(-as_float(operand));
  if (kind == NODE_NEGATE && is_integer(operand))
    return integer_operation(engine, NODE_SUBTRACT, from_int(0), operand);
  return fail_operator(engine, node_kinds[kind].symbol, &operand, 1);
}

enum {
#define X(name) TYPE_##name,
  TYPES(X)
#undef X
};

#define TYPE(name) (VALUE_FIRST_TYPE + TYPE_STEP * (Value)TYPE_##name)

Value type_of(Value value) {
  if (is_number(value)) return TYPE(Number);
  if (is_string(value)) return TYPE(String);
  if (is_bool(value)) return TYPE(Boolean);
  if (value == VALUE_NULL) return TYPE(NULL);
  if (is_function(value)) return TYPE(Function);
  if (is_object(value)) return TYPE(Object);
  return is_array(value) ? TYPE(Array) : VALUE_NULL;
}
