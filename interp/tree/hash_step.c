// Finding hash steps, and running them in the interpreter; see hash_step.h.
#include "interp/tree/hash_step.h"

#include "interp/executors/executors.h"
#include "interp/values/integer.h"

static bool reduces(const Node *node) {
  return node->kind == NODE_BIT_AND || node->kind == NODE_REMAINDER;
}

int product_side(const Node *node) {
  return node->kind == NODE_ADD && node->children[0]->kind != NODE_MULTIPLY;
}

// The child that is the product or the sum with it; NULL if the node has no such place in a step.
static Node *wide_child(const Node *node) {
  if (node->kind != NODE_ADD && !reduces(node)) return NULL;
  Node *child = node->children[product_side(node)];
  bool is_sum = reduces(node) && child->kind == NODE_ADD && wide_child(child);
  return is_sum || child->kind == NODE_MULTIPLY ? child : NULL;
}

// NULL unless the tree has the form of a step here.
static const Node *last_operator(const Node *node) {
  if (reduces(node)) return wide_child(node) ? node : NULL;
  return wide_child(node->parent) == node ? last_operator(node->parent) : NULL;
}

static unsigned step_cases(const Node *node) {
  return SAW_INT | SAW_PRODUCT | (node->kind == NODE_REMAINDER ? SAW_WIDE | SAW_NEGATIVE : 0);
}

// Whether the nodes from this one down to the product have met wide products, and nothing else.
static bool acts_as_one(const Node *node) {
  for (; node->kind != NODE_MULTIPLY; node = node->children[product_side(node)])
    if (node->state != step_cases(node)) return false;
  return node->state == step_cases(node);
}

// Whether the other operand, which does not come from the product, lets the step go on.
static bool suits(const Node *node, Value operand) {
  return is_int(operand) && (node->kind == NODE_ADD || as_int(operand) > 0);
}

unsigned hash_step_cases(const Node *node, const Value *operands) {
  if (node->state & ~step_cases(node) || !last_operator(node)) return SAW_BIG;
  bool goes_on = node->kind == NODE_MULTIPLY
                     ? is_int(operands[0] | operands[1])
                     : acts_as_one(wide_child(node)) && suits(node, operands[!product_side(node)]);
  return goes_on ? step_cases(node) : SAW_BIG;
}

bool is_in_hash_step(const Node *node) {
  return node->state & SAW_PRODUCT && acts_as_one(last_operator(node));
}

// The integer a * b + c.
typedef struct Terms {
  Value a, b, c;
} Terms;

// The slow path, where a node acts alone after all, and needs the wide operand as a real integer.
__attribute__((noinline)) static Value perform_apart(Node *node, Frame *frame, const Terms *terms,
                                                     Value left, Value right) {
  Value operands[] = {left, right}, *wide = &operands[product_side(node)];
  if (*wide == VALUE_UNSET) *wide = multiply_add(terms->a, terms->b, terms->c);
  return perform(node, frame, operands);
}

// These two give VALUE_UNSET if the result is in the terms. They look at the states only after the
// operands, which may have run the same nodes again.

ALWAYS_INLINE Value evaluate_product(Node *node, Frame *frame, Terms *terms) {
  terms->a = evaluate(node->children[0], frame);
  terms->b = evaluate(node->children[1], frame);
  if (LIKELY(is_int(terms->a | terms->b) && acts_as_one(node))) return VALUE_UNSET;
  return perform_apart(node, frame, terms, terms->a, terms->b);
}

ALWAYS_INLINE Value evaluate_sum(Node *node, Frame *frame, Terms *terms) {
  int side = product_side(node);
  Value addend = side ? evaluate(node->children[0], frame) : 0;
  Value product = evaluate_product(node->children[side], frame, terms);
  if (!side) addend = evaluate(node->children[1], frame);
  if (UNLIKELY(product != VALUE_UNSET || !suits(node, addend) || !acts_as_one(node)))
    return perform_apart(node, frame, terms, side ? addend : product, side ? product : addend);
  terms->c = addend;
  return VALUE_UNSET;
}

Value execute_hash_step(Node *node, Frame *frame) {
  Terms terms = {0};
  Node *child = node->children[0];
  Value left = child->kind == NODE_ADD ? evaluate_sum(child, frame, &terms)
                                       : evaluate_product(child, frame, &terms);
  Value right = evaluate(node->children[1], frame);
  if (UNLIKELY(left != VALUE_UNSET || !suits(node, right) || node->execute != execute_hash_step))
    return perform_apart(node, frame, &terms, left, right);
  if (node->kind == NODE_REMAINDER) return multiply_add_remainder(terms.a, terms.b, terms.c, right);
  return (terms.a * (Value)as_int(terms.b) + terms.c) & right; // The mask drops what wraps around.
}
