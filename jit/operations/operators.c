// The operators, with their fast paths for small integers.
//
// A small integer's tag is a 0 in its lowest bit, so most operators work on the tagged words. Where
// `x + y` has met only small integers, it becomes
//
//   v3 = has-tag v1 0 1;  guard v3;  v5 = has-tag v2 0 1;  guard v5
//   v7 = checked-add v1 v2;  v8 = overflowed v7;  v9 = not v8;  guard v9
//
// and the builder leaves out each guard that it knows will pass. The requirements must fail for
// just those operands for which the interpreter finds another case; see interp/tree/cases.h.
#include "interp/tree/cases.h"
#include "jit/operations/operations.h"

Ref emit_checked(Builder *b, Operation op, Ref left, Ref right, Label *otherwise) {
  static const Operation with_check[] = {[OP_ADD] = OP_CHECKED_ADD,
                                         [OP_SUBTRACT] = OP_CHECKED_SUBTRACT,
                                         [OP_MULTIPLY] = OP_CHECKED_MULTIPLY};
  if (!may_overflow(b, op, left, right)) return emit(b, op, left, right);
  Ref result = emit(b, with_check[op], left, right);
  require(b, negation(b, emit(b, OP_OVERFLOWED, result, NONE)), otherwise);
  return result;
}

static Ref subtract(Builder *b, Ref left, Ref right, Label *otherwise) {
  Ref shortcut = subtract_rounded(b, left, right);
  return shortcut != NONE ? shortcut : emit_checked(b, OP_SUBTRACT, left, right, otherwise);
}

// One factor loses its tag, so that the product has one. For a constant that costs nothing.
static Ref multiply(Builder *b, Ref left, Ref right, Label *otherwise) {
  Ref shortcut = multiply_quotient(b, left, right);
  if (shortcut != NONE) return shortcut;
  if (is_constant(b, left))
    return emit_checked(b, OP_MULTIPLY, right, untag_int(b, left), otherwise);
  return emit_checked(b, OP_MULTIPLY, left, untag_int(b, right), otherwise);
}

static Ref shift(Builder *b, Ref left, Ref right, Label *otherwise) {
  require(b, emit_with_int(b, OP_BELOW, right, MAX_SHIFT + 1), otherwise);
  Ref count = untag_int(b, right);
  if (b->node->kind == NODE_SHIFT_RIGHT) // The mask clears the bit that has moved into the tag.
    return emit_with_int(b, OP_AND, emit(b, OP_SHIFT_RIGHT, left, count), -1);
  Ref result = emit(b, OP_SHIFT_LEFT, left, count);
  if (may_overflow(b, OP_SHIFT_LEFT, left, count))
    require(b, emit(b, OP_EQUAL, emit(b, OP_SHIFT_RIGHT, result, count), left), otherwise);
  return result;
}

Ref lacks_translation(Builder *b) {
  b->failure = format_text("no translation for %s", node_describe(b->node));
  return constant_bool(b, false);
}

// A unary operator's one operand is both `left` and `right`.
static Ref int_result(Builder *b, Ref left, Ref right, Label *otherwise) {
  switch (b->node->kind) {
  case NODE_ADD: return emit_checked(b, OP_ADD, left, right, otherwise);
  case NODE_SUBTRACT: return subtract(b, left, right, otherwise);
  case NODE_NEGATE: return emit_checked(b, OP_SUBTRACT, constant_int(b, 0), right, otherwise);
  case NODE_MULTIPLY: return multiply(b, left, right, otherwise);
  case NODE_DIVIDE:
  case NODE_REMAINDER: return divide(b, left, right, otherwise);
  case NODE_SHIFT_LEFT:
  case NODE_SHIFT_RIGHT: return shift(b, left, right, otherwise);
  case NODE_BIT_AND: return emit(b, OP_AND, left, right);
  case NODE_BIT_XOR: return emit(b, OP_XOR, left, right);
  case NODE_BIT_OR: return emit(b, OP_OR, left, right);
  case NODE_LESS: return emit(b, OP_LESS, left, right);
  case NODE_LESS_EQUAL: return negation(b, emit(b, OP_LESS, right, left));
  case NODE_GREATER: return emit(b, OP_LESS, right, left);
  case NODE_GREATER_EQUAL: return negation(b, emit(b, OP_LESS, left, right));
  case NODE_EQUAL: return emit(b, OP_EQUAL, left, right);
  case NODE_NOT_EQUAL: return negation(b, emit(b, OP_EQUAL, left, right));
  default: return lacks_translation(b);
  }
}

static void translate_int_case(Builder *b, Case which, Label *otherwise) {
  (void)which;
  Ref left = operand(b, 0), right = peek(b, 0);
  require_kind(b, left, KIND_INT, otherwise);
  require_kind(b, right, KIND_INT, otherwise);
  set_result(b, int_result(b, left, right, otherwise));
}

// Only `!` has this case.
static void translate_bool_case(Builder *b, Case which, Label *otherwise) {
  (void)which;
  require_kind(b, operand(b, 0), KIND_BOOL, otherwise);
  set_result(b, negation(b, as_condition(b, operand(b, 0))));
}

void translate_operator(Builder *b) {
  static const FastPath fast_paths[] = {
      {SAW_INT, translate_int_case},
      {SAW_FLOAT, translate_float_case},
      {SAW_INT_FLOAT, translate_float_case},
      {SAW_FLOAT_INT, translate_float_case},
      {SAW_STRING, translate_string_case},
      {SAW_TEXT, translate_string_case},
      {SAW_IDENTITY, translate_identity_case},
      {SAW_BOOL, translate_bool_case},
      {0},
  };
  if (!translate_hash_step(b)) translate_cases(b, fast_paths);
}
