// Fast executors for the binary operators.
//
// Most of a tree interpreter's time goes to calling from node to node. So each operator has an
// executor for every form of operands, which reads variables and constants itself, and for the
// two statements that most often use it: an assignment and an `if`. All are one template.
#include "interp/tree/cases.h"
#include "interp/tree/control.h"

#include <math.h>

typedef enum Form { FORM_NODE, FORM_LOCAL, FORM_CONSTANT, FORM_COUNT } Form;

typedef enum Variant {
  VARIANT_INT,    // An operator that has seen small integers.
  VARIANT_OTHER,  // One that has seen floats, or compares by identity.
  VARIANT_ASSIGN, // The statement `variable = left OP right`, on small integers.
  VARIANT_BRANCH, // The statement `if (left OP right)`, on small integers.
  VARIANT_COUNT
} Variant;

ALWAYS_INLINE Value operand(Form form, Node *node, Frame *frame) {
  if (form == FORM_LOCAL) return frame->slots[node->slot];
  return form == FORM_CONSTANT ? node->constant : execute(node, frame);
}

ALWAYS_INLINE Value operate_on_floats(NodeKind kind, double a, double b) {
  switch (kind) {
  case NODE_ADD: return from_float(a + b);
  case NODE_SUBTRACT: return from_float(a - b);
  case NODE_MULTIPLY: return from_float(a * b);
  case NODE_DIVIDE: return from_float(a / b);
  case NODE_REMAINDER: return from_float(fmod(a, b));
  case NODE_LESS: return from_bool(a < b);
  case NODE_LESS_EQUAL: return from_bool(a <= b);
  case NODE_GREATER: return from_bool(a > b);
  default: return from_bool(a >= b);
  }
}

ALWAYS_INLINE bool operate_on_others(NodeKind kind, const Node *node, Value left, Value right,
                                     Value *result) {
  if (kind == NODE_EQUAL || kind == NODE_NOT_EQUAL) {
    *result = from_bool((left == right) == (kind == NODE_EQUAL));
    return compares_by_identity(right) || compares_by_identity(left);
  }
  bool is_arithmetic = kind <= NODE_REMAINDER;
  if (is_tagged_float(left) && is_tagged_float(right) && node->state & SAW_FLOAT)
    *result = operate_on_floats(kind, as_float(left), as_float(right));
  else if (is_arithmetic && is_int(left) && is_tagged_float(right) && node->state & SAW_INT_FLOAT)
    *result = operate_on_floats(kind, (double)as_int(left), as_float(right));
  else if (is_arithmetic && is_tagged_float(left) && is_int(right) && node->state & SAW_FLOAT_INT)
    *result = operate_on_floats(kind, as_float(left), (double)as_int(right));
  else
    return false;
  return true;
}

__attribute__((noinline)) static Value perform_binary(Node *node, Frame *frame, Value left,
                                                      Value right) {
  return perform(node, frame, (Value[]){left, right});
}

// The slow path of a whole statement, so that its fast path makes no call but the last.
__attribute__((noinline)) static Value perform_statement(Node *node, Frame *frame, Value left,
                                                         Value right) {
  Value result = perform_binary(node, frame, left, right);
  if (node->parent->kind == NODE_IF) return continue_if(node->parent, frame, result);
  frame->slots[node->parent->slot] = result;
  return execute_next(node->parent->parent, frame);
}

ALWAYS_INLINE Value execute_operator(NodeKind kind, Variant variant, Form left_form,
                                     Form right_form, Node *self, Frame *frame) {
  Node *node = variant == VARIANT_ASSIGN   ? self->children[0]->children[0]
               : variant == VARIANT_BRANCH ? self->children[CONDITION]
                                           : self;
  Value left = operand(left_form, node->children[0], frame);
  Value right = operand(right_form, node->children[1], frame);
  Value result;
  bool is_fast = variant == VARIANT_OTHER
                     ? operate_on_others(kind, node, left, right, &result)
                     : is_int(left | right) && operate_on_ints(kind, node, left, right, &result);
  if (variant == VARIANT_INT || variant == VARIANT_OTHER)
    return LIKELY(is_fast) ? result : perform_binary(node, frame, left, right);
  if (UNLIKELY(!is_fast)) return perform_statement(node, frame, left, right);
  if (variant == VARIANT_BRANCH) return take_branch(self, frame, result == VALUE_TRUE);
  frame->slots[self->children[0]->slot] = result;
  return execute_next(self, frame);
}

#define FORMS(X, kind, variant)                                                                 \
  X(kind, variant, NODE, NODE)                                                                  \
  X(kind, variant, NODE, LOCAL)                                                                 \
  X(kind, variant, NODE, CONSTANT) X(kind, variant, LOCAL, NODE) X(kind, variant, LOCAL, LOCAL) \
      X(kind, variant, LOCAL, CONSTANT)
#define BITWISE(X, kind) FORMS(X, kind, INT) FORMS(X, kind, ASSIGN)
#define ARITHMETIC(X, kind) BITWISE(X, kind) FORMS(X, kind, OTHER)
#define COMPARISON(X, kind) FORMS(X, kind, INT) FORMS(X, kind, OTHER) FORMS(X, kind, BRANCH)
// clang-format off
#define EXECUTORS(X)                                                                               \
  ARITHMETIC(X, ADD) ARITHMETIC(X, SUBTRACT) ARITHMETIC(X, MULTIPLY) ARITHMETIC(X, DIVIDE)         \
  ARITHMETIC(X, REMAINDER) BITWISE(X, SHIFT_LEFT) BITWISE(X, SHIFT_RIGHT) BITWISE(X, BIT_AND)      \
  BITWISE(X, BIT_XOR) BITWISE(X, BIT_OR) COMPARISON(X, LESS) COMPARISON(X, LESS_EQUAL)             \
  COMPARISON(X, GREATER) COMPARISON(X, GREATER_EQUAL) COMPARISON(X, EQUAL) COMPARISON(X, NOT_EQUAL)
// clang-format on

#define DEFINE(kind, variant, left, right)                                                   \
  static Value execute_##kind##_##variant##_##left##_##right(Node *node, Frame *frame) {     \
    return execute_operator(NODE_##kind, VARIANT_##variant, FORM_##left, FORM_##right, node, \
                            frame);                                                          \
  }
EXECUTORS(DEFINE)

#define ENTER(kind, variant, left, right)                       \
  [NODE_##kind][VARIANT_##variant][FORM_##left][FORM_##right] = \
      execute_##kind##_##variant##_##left##_##right,
static const Executor executors[NODE_NOT_EQUAL + 1][VARIANT_COUNT][FORM_CONSTANT][FORM_COUNT] = {
    EXECUTORS(ENTER)};

static Executor find_executor(const Node *node, Variant variant) {
  if (node->kind < NODE_ADD || node->kind > NODE_NOT_EQUAL) return NULL;
  unsigned others = node_family(node) == FAMILY_EQUALITY
                        ? SAW_IDENTITY
                        : SAW_FLOAT | SAW_INT_FLOAT | SAW_FLOAT_INT;
  if (variant == VARIANT_INT && node->state & others)
    variant = VARIANT_OTHER;
  else if (!(node->state & SAW_INT) || node->state & others)
    return NULL;
  NodeKind left = node->children[0]->kind, right = node->children[1]->kind;
  Form right_form = right == NODE_CONSTANT     ? FORM_CONSTANT
                    : right == NODE_READ_LOCAL ? FORM_LOCAL
                                               : FORM_NODE;
  return executors[node->kind][variant][left == NODE_READ_LOCAL ? FORM_LOCAL : FORM_NODE]
                  [right_form];
}

static Value execute_not(Node *node, Frame *frame) {
  Value operand = evaluate(node->children[0], frame);
  return is_bool(operand) ? from_bool(operand == VALUE_FALSE) : perform(node, frame, &operand);
}

Executor operator_executor(const Node *node) {
  return node->state & SAW_BOOL ? execute_not : find_executor(node, VARIANT_INT);
}

Executor fused_executor(const Node *statement) {
  if (statement->kind == NODE_IF)
    return find_executor(statement->children[CONDITION], VARIANT_BRANCH);
  if (statement->kind == NODE_EXPRESSION && statement->children[0]->kind == NODE_WRITE_LOCAL)
    return find_executor(statement->children[0]->children[0], VARIANT_ASSIGN);
  return NULL;
}
