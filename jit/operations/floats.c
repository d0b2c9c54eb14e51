// Operators and builtins on floats, which compiled code keeps unboxed, as plain doubles.
#include "interp/tree/cases.h"
#include "jit/operations/operations.h"

#include <math.h>

// Boxed floats pass too. The interpreter boxes values that compiled code never does, so a node that
// told the two apart would learn different things in each.
Ref require_float(Builder *b, Ref ref, Label *otherwise) {
  require(b, test_kind(b, ref, KIND_ANY_FLOAT), otherwise);
  return as_double(b, ref);
}

static Ref int_as_double(Builder *b, Ref ref) {
  return emit(b, OP_TO_FLOAT, untag_int(b, ref), NONE);
}

static Ref call_math(Builder *b, const void *function, Ref left, Ref right) {
  return compute(
      b, (Instruction){.op = OP_FLOAT_CALL, .a = left, .b = right, .number = (int64_t)function});
}

static Ref float_operand(Builder *b, Ref ref, bool is_integer, Label *otherwise) {
  if (!is_integer) return require_float(b, ref, otherwise);
  require_kind(b, ref, KIND_INT, otherwise);
  if (node_family(b->node) != FAMILY_ARITHMETIC) { // A comparison must not round the integer.
    Ref shifted = emit_with_int(b, OP_ADD, ref, EXACT_FLOAT_MAX);
    require(b, emit_with_int(b, OP_BELOW, shifted, 2 * EXACT_FLOAT_MAX + 1), otherwise);
  }
  return int_as_double(b, ref);
}

static Ref float_result(Builder *b, Ref left, Ref right) {
  switch (b->node->kind) {
  case NODE_ADD: return emit(b, OP_FLOAT_ADD, left, right);
  case NODE_SUBTRACT: return emit(b, OP_FLOAT_SUBTRACT, left, right);
  case NODE_NEGATE: return emit(b, OP_FLOAT_NEGATE, left, NONE);
  case NODE_MULTIPLY: return emit(b, OP_FLOAT_MULTIPLY, left, right);
  case NODE_DIVIDE: return emit(b, OP_FLOAT_DIVIDE, left, right);
  case NODE_REMAINDER: return call_math(b, fmod, left, right);
  case NODE_LESS: return emit(b, OP_FLOAT_LESS, left, right);
  case NODE_LESS_EQUAL: return emit(b, OP_FLOAT_LESS_EQUAL, left, right);
  case NODE_GREATER: return emit(b, OP_FLOAT_LESS, right, left);
  case NODE_GREATER_EQUAL: return emit(b, OP_FLOAT_LESS_EQUAL, right, left);
  case NODE_EQUAL: return emit(b, OP_FLOAT_EQUAL, left, right);
  case NODE_NOT_EQUAL: return negation(b, emit(b, OP_FLOAT_EQUAL, left, right));
  default: return lacks_translation(b);
  }
}

void translate_float_case(Builder *b, Case which, Label *otherwise) {
  Ref left = float_operand(b, operand(b, 0), which == SAW_INT_FLOAT, otherwise), right = NONE;
  if (b->node->child_count == 2)
    right = float_operand(b, operand(b, 1), which == SAW_FLOAT_INT, otherwise);
  set_result(b, float_result(b, left, right));
}

static Ref floor_of(Builder *b, Ref number, Label *otherwise) {
  Ref magnitude = emit(b, OP_FLOAT_ABS, number, NONE);
  require(b, emit(b, OP_FLOAT_LESS, magnitude, constant_float(b, FLOOR_LIMIT)), otherwise);
  Ref truncated = emit(b, OP_TRUNCATE, number, NONE);
  Ref went_up = emit(b, OP_FLOAT_LESS, number, emit(b, OP_TO_FLOAT, truncated, NONE));
  return tag_int(b, emit_select(b, went_up, emit_with(b, OP_SUBTRACT, truncated, 1), truncated));
}

static Ref math_on_double(Builder *b, BuiltinId id, Ref number, Label *otherwise) {
  switch (id) {
  case BUILTIN_sqrt: return emit(b, OP_FLOAT_SQRT, number, NONE);
  case BUILTIN_sin: return call_math(b, sin, number, NONE);
  case BUILTIN_cos: return call_math(b, cos, number, NONE);
  case BUILTIN_abs: return emit(b, OP_FLOAT_ABS, number, NONE);
  case BUILTIN_floor: return floor_of(b, number, otherwise);
  case BUILTIN_to_float: return number;
  default: return lacks_translation(b);
  }
}

static Ref math_on_int(Builder *b, BuiltinId id, Ref number, Label *otherwise) {
  require_kind(b, number, KIND_INT, otherwise);
  if (id == BUILTIN_floor) return number;
  if (id != BUILTIN_abs) return math_on_double(b, id, int_as_double(b, number), otherwise);
  Ref negated = emit_checked(b, OP_SUBTRACT, constant_int(b, 0), number, otherwise);
  Ref result = emit_select(b, emit_with_int(b, OP_LESS, number, 0), negated, number);
  narrow_range(b, result, 0, INT64_MAX);
  return result;
}

void translate_math_case(Builder *b, Case which, Label *otherwise) {
  BuiltinId id = node_builtin(b->node)->id;
  Ref number = operand(b, 1);
  set_result(b, which == SAW_INT
                    ? math_on_int(b, id, number, otherwise)
                    : math_on_double(b, id, require_float(b, number, otherwise), otherwise));
}
