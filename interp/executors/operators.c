// Fast executors for the binary operators: an optimization that a first reading can skip.
//
// Most of a tree interpreter's time goes to calling from node to node. So an operator's executor
// reads variables and constants itself, and may do the work of the assignment or `if` around it
// too. These are superinstructions. For `i = i + 1;` one call replaces five:
//
//   execute_ADD_INTS_ASSIGN_LOCAL_CONSTANT    the kind, the Operands, the Use, and each side's Form
//
// Each is execute_operator() with constant arguments, which the C compiler folds away.
#include "interp/executors/executors.h"
#include "interp/tree/cases.h"
#include "interp/tree/hash_step.h"
#include "interp/values/arithmetic.h"

typedef enum Form { FORM_NODE, FORM_LOCAL, FORM_CONSTANT, FORM_COUNT } Form;

typedef enum Use {
  USE_VALUE,
  USE_ASSIGN, // The statement `variable = left OP right`.
  USE_BRANCH, // The statement `if (left OP right)`.
  USE_COUNT
} Use;

// Small integers, or else floats and comparison by identity.
typedef enum Operands { ON_INTS, ON_OTHERS, OPERANDS_COUNT } Operands;

// Many processors divide much faster in 32 bits.
DEFINE_INTEGER_OPERATION(operate_on_narrow, uint32_t, uint32_t, 1)

ALWAYS_INLINE bool divide_ints(NodeKind kind, const Node *node, Value left, Value right,
                               Value *result) {
  if (LIKELY(is_narrow_division(left, right))) {
    uint32_t narrow = 0;
    operate_on_narrow(kind, (uint32_t)left, (uint32_t)right, &narrow);
    *result = narrow;
    return true;
  }
  unsigned cases = division_cases(left, right);
  return cases & SAW_INT && !(cases & ~node->state) && operate_on_small(kind, left, right, result);
}

// node_kinds[] is defined in another file, so the C compiler could not fold a look at it.
ALWAYS_INLINE bool is_comparison(NodeKind kind) {
#define X(id, name, symbol, family, ...) [NODE_##id] = FAMILY_##family,
  static const Family families[] = {OPERATOR_KINDS(X)};
#undef X
  return families[kind] == FAMILY_COMPARISON || families[kind] == FAMILY_EQUALITY;
}

// These two return false if the operands need the slow path.

ALWAYS_INLINE bool operate_on_ints(NodeKind kind, const Node *node, Value left, Value right,
                                   Value *result) {
  if (!is_int(left | right)) return false;
  if (kind == NODE_DIVIDE || kind == NODE_REMAINDER)
    return divide_ints(kind, node, left, right, result);
  if (!is_comparison(kind)) return operate_on_small(kind, left, right, result);
  *result = from_bool(COMPARE(kind, (int64_t)left, (int64_t)right));
  return true;
}

ALWAYS_INLINE bool operate_on_others(NodeKind kind, const Node *node, Value left, Value right,
                                     Value *result) {
  if (kind == NODE_EQUAL || kind == NODE_NOT_EQUAL) {
    *result = from_bool((left == right) == (kind == NODE_EQUAL));
    return compares_by_identity(right) || compares_by_identity(left);
  }
  bool is_arithmetic = !is_comparison(kind);
  double a, b;
  if (LIKELY(is_tagged_float(left) && is_tagged_float(right) && node->state & SAW_FLOAT))
    a = untag_float(left), b = untag_float(right);
  else if (is_arithmetic && is_int(left) && is_tagged_float(right) && node->state & SAW_INT_FLOAT)
    a = (double)as_int(left), b = untag_float(right);
  else if (is_arithmetic && is_tagged_float(left) && is_int(right) && node->state & SAW_FLOAT_INT)
    a = untag_float(left), b = (double)as_int(right);
  else
    return false;
  *result = is_arithmetic ? tag_float_bits(operate_on_floats(kind, a, b))
                          : from_bool(COMPARE(kind, a, b));
  return !is_arithmetic || is_tagged_float(*result);
}

__attribute__((noinline)) static Value perform_binary(Node *node, Frame *frame, Value left,
                                                      Value right) {
  return perform(node, frame, (Value[]){left, right});
}

// The slow path of a whole statement, kept apart so that the fast path makes only a tail call.
__attribute__((noinline)) static Value perform_statement(Node *node, Frame *frame, Value left,
                                                         Value right) {
  Value result = perform_binary(node, frame, left, right);
  if (node->parent->kind == NODE_IF) return continue_if(node->parent, frame, result);
  frame->slots[node->parent->slot] = result;
  return execute_next(node->parent->parent, frame);
}

ALWAYS_INLINE Value execute_operator(NodeKind kind, Operands operands, Use use, Form left_form,
                                     Form right_form, Node *self, Frame *frame) {
  Node *node = use == USE_VALUE ? self : self->flow.fused;
  Value left = left_form == FORM_LOCAL      ? frame->slots[node->operands.left]
               : left_form == FORM_CONSTANT ? node->operands.constant
                                            : evaluate_compound(node->children[0], frame);
  Value right = right_form == FORM_LOCAL      ? frame->slots[node->operands.right]
                : right_form == FORM_CONSTANT ? node->operands.constant
                                              : evaluate_compound(node->children[1], frame);
  Value result;
  bool is_fast = operands == ON_OTHERS ? operate_on_others(kind, node, left, right, &result)
                                       : operate_on_ints(kind, node, left, right, &result);
  if (use == USE_VALUE) return LIKELY(is_fast) ? result : perform_binary(node, frame, left, right);
  if (UNLIKELY(!is_fast)) return perform_statement(node, frame, left, right);
  if (use == USE_BRANCH) return take_branch(self, frame, result == VALUE_TRUE);
  frame->slots[node->operands.result] = result;
  return execute_next(self, frame);
}

// clang-format off
#define FORMS(X, ...)                                                                              \
  X(__VA_ARGS__, NODE, NODE) X(__VA_ARGS__, NODE, LOCAL) X(__VA_ARGS__, NODE, CONSTANT)            \
  X(__VA_ARGS__, LOCAL, NODE) X(__VA_ARGS__, LOCAL, LOCAL) X(__VA_ARGS__, LOCAL, CONSTANT)         \
  X(__VA_ARGS__, CONSTANT, LOCAL)
#define USES(X, kind, operands, use) FORMS(X, kind, operands, VALUE) FORMS(X, kind, operands, use)
#define BITWISE(X, kind) USES(X, kind, INTS, ASSIGN)
#define ARITHMETIC(X, kind) USES(X, kind, INTS, ASSIGN) USES(X, kind, OTHERS, ASSIGN)
#define COMPARISON(X, kind) USES(X, kind, INTS, BRANCH) USES(X, kind, OTHERS, BRANCH)
#define EXECUTORS(X)                                                                               \
  ARITHMETIC(X, ADD) ARITHMETIC(X, SUBTRACT) ARITHMETIC(X, MULTIPLY) ARITHMETIC(X, DIVIDE)         \
  ARITHMETIC(X, REMAINDER) BITWISE(X, SHIFT_LEFT) BITWISE(X, SHIFT_RIGHT) BITWISE(X, BIT_AND)      \
  BITWISE(X, BIT_XOR) BITWISE(X, BIT_OR) COMPARISON(X, LESS) COMPARISON(X, LESS_EQUAL)             \
  COMPARISON(X, GREATER) COMPARISON(X, GREATER_EQUAL) COMPARISON(X, EQUAL) COMPARISON(X, NOT_EQUAL)

#define NAME(kind, operands, use, left, right) execute_##kind##_##operands##_##use##_##left##_##right
#define DEFINE(kind, operands, use, left, right)                                                   \
  static Value NAME(kind, operands, use, left, right)(Node *node, Frame *frame) {                  \
    return execute_operator(NODE_##kind, ON_##operands, USE_##use, FORM_##left, FORM_##right,      \
                            node, frame);                                                          \
  }
#define ENTER(kind, operands, use, left, right)                                                    \
  [NODE_##kind][ON_##operands][USE_##use][FORM_##left][FORM_##right] =                             \
      NAME(kind, operands, use, left, right),

EXECUTORS(DEFINE)
static const Executor executors[NODE_KIND_COUNT][OPERANDS_COUNT][USE_COUNT][FORM_COUNT][FORM_COUNT] =
    {EXECUTORS(ENTER)};
// clang-format on

static Form take_operand(Node *node, const Node *child, bool may_be_constant, int *slot) {
  if (child->kind == NODE_READ_LOCAL) {
    *slot = child->slot;
    return FORM_LOCAL;
  }
  if (child->kind != NODE_CONSTANT || !may_be_constant) return FORM_NODE;
  node->operands.constant = child->constant;
  return FORM_CONSTANT;
}

static Executor find_executor(Node *node, Use use) {
  if (!node_has(node, IS_FAST_BINARY)) return NULL;
  if ((node->kind == NODE_BIT_AND || node->kind == NODE_REMAINDER) && is_in_hash_step(node))
    return use == USE_VALUE ? execute_hash_step : NULL;
  unsigned others = node_family(node) == FAMILY_EQUALITY
                        ? SAW_IDENTITY
                        : SAW_FLOAT | SAW_INT_FLOAT | SAW_FLOAT_INT;
  if (!(node->state & (SAW_INT | others))) return NULL;
  Form right = take_operand(node, node->children[1], true, &node->operands.right);
  Form left = take_operand(node, node->children[0], right == FORM_LOCAL, &node->operands.left);
  return executors[node->kind][node->state & others ? ON_OTHERS : ON_INTS][use][left][right];
}

static Value execute_not(Node *node, Frame *frame) {
  Value operand = evaluate(node->children[0], frame);
  return is_bool(operand) ? from_bool(operand == VALUE_FALSE) : perform(node, frame, &operand);
}

Executor operator_executor(Node *node) {
  return node->state & SAW_BOOL ? execute_not : find_executor(node, USE_VALUE);
}

Executor fused_operator_executor(Node *statement) {
  if (statement->kind == NODE_IF)
    return find_executor(statement->flow.fused = statement->children[CONDITION], USE_BRANCH);
  if (statement->kind != NODE_EXPRESSION || statement->children[0]->kind != NODE_WRITE_LOCAL)
    return NULL;
  const Node *assignment = statement->children[0];
  Executor executor = find_executor(statement->flow.fused = assignment->children[0], USE_ASSIGN);
  if (executor) statement->flow.fused->operands.result = assignment->slot;
  return executor;
}
