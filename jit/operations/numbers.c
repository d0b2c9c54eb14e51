// The operators. Integers keep their tag, which is 0; floats and booleans lose theirs.
#include "interp/tree/cases.h"
#include "jit/translate/translate.h"

#include <math.h>

Ref tag_int(Builder *b, Ref raw) {
  return emit_with(b, OP_SHIFT_LEFT, raw, 1);
}

Ref untag_int(Builder *b, Ref ref) {
  return emit_with(b, OP_SHIFT_RIGHT, ref, 1);
}

Ref int_as_double(Builder *b, Ref ref) {
  return emit(b, OP_TO_FLOAT, untag_int(b, ref), NONE);
}

Ref call_math(Builder *b, const void *function, Ref left, Ref right) {
  return compute(
      b, (Instruction){.op = OP_FLOAT_CALL, .a = left, .b = right, .number = (int64_t)function});
}

// Boxed floats pass too. The interpreter boxes values that compiled code never does, so a node that
// told the two apart would learn different things in each.
Ref require_float(Builder *b, Ref ref) {
  require(b, test_kind(b, ref, KIND_ANY_FLOAT));
  return is_reachable(b) ? as_double(b, ref) : ref;
}

Ref checked(Builder *b, Operation op, Ref left, Ref right) {
  static const Operation with_check[] = {[OP_ADD] = OP_CHECKED_ADD,
                                         [OP_SUBTRACT] = OP_CHECKED_SUBTRACT,
                                         [OP_MULTIPLY] = OP_CHECKED_MULTIPLY};
  if (!may_overflow(b, op, left, right)) return emit(b, op, left, right);
  Ref result = emit(b, with_check[op], left, right);
  require(b, negation(b, emit(b, OP_OVERFLOWED, result, NONE)));
  return result;
}

static Ref multiply(Builder *b, Ref left, Ref right) {
  // SL had no remainder operator, so programs write a - a / b * b.
  Info factor = *info_of(b, left);
  if (factor.divisor == right) {
    Ref first_new = b->graph->instructions.count;
    Ref product = emit(b, OP_SUBTRACT, factor.subject, remainder_of(b, factor.subject, right));
    if (product >= first_new && !is_constant(b, product)) {
      info_of(b, product)->minuend = factor.subject;
      info_of(b, product)->factor = right;
    }
    return product;
  }
  if (is_constant(b, left)) return checked(b, OP_MULTIPLY, right, untag_int(b, left));
  return checked(b, OP_MULTIPLY, left, untag_int(b, right));
}

static Ref subtract(Builder *b, Ref left, Ref right) {
  const Info *product = info_of(b, right);
  return product->minuend == left ? remainder_of(b, left, product->factor)
                                  : checked(b, OP_SUBTRACT, left, right);
}

static Ref shift(Builder *b, NodeKind kind, Ref left, Ref right) {
  require(b, emit_with_int(b, OP_BELOW, right, MAX_SHIFT + 1));
  Ref count = untag_int(b, right);
  if (kind == NODE_SHIFT_RIGHT)
    return emit_with_int(b, OP_AND, emit(b, OP_SHIFT_RIGHT, left, count), -1);
  Ref result = emit(b, OP_SHIFT_LEFT, left, count);
  if (may_overflow(b, OP_SHIFT_LEFT, left, count))
    require(b, emit(b, OP_EQUAL, emit(b, OP_SHIFT_RIGHT, result, count), left));
  return result;
}

static Ref operate_on_int_refs(Builder *b, NodeKind kind, Ref left, Ref right) {
  require_kind(b, left, KIND_INT);
  require_kind(b, right, KIND_INT);
  if (kind == NODE_DIVIDE || kind == NODE_REMAINDER) require_divisible(b, left, right);
  if (!is_reachable(b)) return NONE;
  switch (kind) {
  case NODE_ADD: return checked(b, OP_ADD, left, right);
  case NODE_SUBTRACT: return subtract(b, left, right);
  case NODE_MULTIPLY: return multiply(b, left, right);
  case NODE_DIVIDE: return quotient(b, left, right);
  case NODE_REMAINDER: return remainder_of(b, left, right);
  case NODE_SHIFT_LEFT:
  case NODE_SHIFT_RIGHT: return shift(b, kind, left, right);
  case NODE_BIT_AND: return emit(b, OP_AND, left, right);
  case NODE_BIT_XOR: return emit(b, OP_XOR, left, right);
  case NODE_BIT_OR: return emit(b, OP_OR, left, right);
  case NODE_LESS: return emit(b, OP_LESS, left, right);
  case NODE_LESS_EQUAL: return negation(b, emit(b, OP_LESS, right, left));
  case NODE_GREATER: return emit(b, OP_LESS, right, left);
  case NODE_GREATER_EQUAL: return negation(b, emit(b, OP_LESS, left, right));
  default: return emit(b, OP_EQUAL, left, right);
  }
}

static Ref float_operand(Builder *b, Ref ref, bool is_integer) {
  if (!is_integer) return require_float(b, ref);
  require_kind(b, ref, KIND_INT);
  if (!is_reachable(b)) return ref;
  if (node_family(b->node) != FAMILY_ARITHMETIC) {
    Ref shifted = emit_with_int(b, OP_ADD, ref, EXACT_FLOAT_MAX);
    require(b, emit_with_int(b, OP_BELOW, shifted, 2 * EXACT_FLOAT_MAX + 1));
  }
  return int_as_double(b, ref);
}

static Ref operate_on_floats(Builder *b, Case which, Ref left, Ref right) {
  left = float_operand(b, left, which == SAW_INT_FLOAT);
  if (!is_reachable(b)) return NONE;
  right = float_operand(b, right, which == SAW_FLOAT_INT);
  if (!is_reachable(b)) return NONE;
  switch (b->node->kind) {
  case NODE_ADD: return emit(b, OP_FLOAT_ADD, left, right);
  case NODE_SUBTRACT: return emit(b, OP_FLOAT_SUBTRACT, left, right);
  case NODE_MULTIPLY: return emit(b, OP_FLOAT_MULTIPLY, left, right);
  case NODE_DIVIDE: return emit(b, OP_FLOAT_DIVIDE, left, right);
  case NODE_REMAINDER: return call_math(b, fmod, left, right);
  case NODE_LESS: return emit(b, OP_FLOAT_LESS, left, right);
  case NODE_LESS_EQUAL: return emit(b, OP_FLOAT_LESS_EQUAL, left, right);
  case NODE_GREATER: return emit(b, OP_FLOAT_LESS, right, left);
  case NODE_GREATER_EQUAL: return emit(b, OP_FLOAT_LESS_EQUAL, right, left);
  default: return emit(b, OP_FLOAT_EQUAL, left, right);
  }
}

static Ref join_texts(Builder *b, Case which) {
  if (which == SAW_STRING) {
    require_kind(b, operand(b, 0), KIND_STRING);
    require_kind(b, operand(b, 1), KIND_STRING);
  } else {
    require_either_kind(b, KIND_STRING);
  }
  if (!is_reachable(b)) return NONE;
  return call_runtime(b, which == SAW_STRING ? string_concat : concatenate,
                      type_of_kinds(KIND_STRING), 0);
}

static Ref translate_binary_case(Builder *b, Case which) {
  Ref left = operand(b, 0), right = operand(b, 1), result;
  NodeKind kind = b->node->kind;
  if (which == SAW_INT)
    result = operate_on_int_refs(b, kind, left, right);
  else if (which == SAW_IDENTITY)
    result = translate_identity_case(b);
  else if (which != SAW_STRING && which != SAW_TEXT)
    result = operate_on_floats(b, which, left, right);
  else if (kind == NODE_ADD)
    result = join_texts(b, which);
  else
    result = translate_string_equality(b, left, right);
  return kind == NODE_NOT_EQUAL && is_reachable(b) ? negation(b, result) : result;
}

static Ref translate_unary_case(Builder *b, Case which) {
  Ref value = operand(b, 0);
  if (which == SAW_FLOAT)
    value = require_float(b, value);
  else
    require_kind(b, value, which == SAW_INT ? KIND_INT : KIND_BOOL);
  if (!is_reachable(b)) return NONE;
  if (which == SAW_FLOAT) return emit(b, OP_FLOAT_NEGATE, value, NONE);
  return which == SAW_INT ? checked(b, OP_SUBTRACT, constant_int(b, 0), value)
                          : negation(b, as_condition(b, value));
}

void translate_operator(Builder *b) {
  if (translate_hash_step(b)) return;
  unsigned fast = SAW_INT | SAW_FLOAT | SAW_INT_FLOAT | SAW_FLOAT_INT | SAW_STRING | SAW_TEXT |
                  SAW_IDENTITY | SAW_BOOL;
  translate_cases(b, fast,
                  b->node->child_count == 1 ? translate_unary_case : translate_binary_case);
}
