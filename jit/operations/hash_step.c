// Hash steps, such as `(h * p + c) & mask`, with no big integer in between. This is an optimization
// that a first reading can skip; see interp/tree/hash_step.h.
//
// The product is a virtual integer, whose fields are the a, b and c of a * b + c. Like a virtual
// object it takes no instruction, and an exit makes it real from its fields.
#include "interp/tree/hash_step.h"

#include "interp/values/integer.h"
#include "jit/operations/operations.h"

enum { LEFT_FACTOR, RIGHT_FACTOR, ADDEND, TERM_COUNT };

static Ref new_terms(Builder *b, Ref left, Ref right, Ref addend) {
  require_kind(b, left, KIND_INT, OR_EXIT);
  require_kind(b, right, KIND_INT, OR_EXIT);
  require_kind(b, addend, KIND_INT, OR_EXIT);
  Virtual *terms = new_virtual(b, SHAPE_BIG_INT);
  terms->count = TERM_COUNT;
  terms->fields[LEFT_FACTOR] = left;
  terms->fields[RIGHT_FACTOR] = right;
  terms->fields[ADDEND] = addend;
  return terms->ref;
}

static Ref reduce(Builder *b, const Ref *terms, Ref by, Label *otherwise) {
  require_kind(b, by, KIND_INT, otherwise);
  require(b, emit(b, OP_LESS, constant_int(b, 0), by), otherwise);
  if (b->node->kind == NODE_BIT_AND) { // The mask drops what wraps around.
    Ref product = emit(b, OP_MULTIPLY, terms[LEFT_FACTOR], untag_int(b, terms[RIGHT_FACTOR]));
    return emit(b, OP_AND, emit(b, OP_ADD, product, terms[ADDEND]), by);
  }
  Ref arguments[] = {terms[LEFT_FACTOR], terms[RIGHT_FACTOR], terms[ADDEND], by};
  int64_t largest = as_int((Value)known_type(b, by).high) - 1;
  return emit_call(b, constant_address(b, multiply_add_remainder), arguments, TERM_COUNT + 1,
                   int_type(-largest, largest));
}

bool translate_hash_step(Builder *b) {
  const Node *node = b->node;
  if (!is_in_hash_step(node)) return false;
  int side = product_side(node);
  Ref other = operand(b, !side);
  const Virtual *terms = virtual_of(b, operand(b, side));
  // A loop in an inlined operand may have made the product real.
  if (node->kind != NODE_MULTIPLY && !terms) return false;
  // A mask or a divisor that is not a positive integer may be no new case for the node. An exit
  // would then be taken for ever, so that goes to the slow path.
  bool is_last = node->kind != NODE_MULTIPLY && node->kind != NODE_ADD;
  Dispatch dispatch = {.count = 1 + is_last};
  next_case(b, &dispatch);
  if (is_last)
    set_result(b, reduce(b, terms->fields, other, dispatch.otherwise));
  else if (node->kind == NODE_ADD)
    set_result(b, new_terms(b, terms->fields[LEFT_FACTOR], terms->fields[RIGHT_FACTOR], other));
  else
    set_result(b, new_terms(b, operand(b, 0), other, constant_int(b, 0)));
  if (is_last && next_case(b, &dispatch)) translate_slow_path(b);
  end_dispatch(b, &dispatch);
  return true;
}
