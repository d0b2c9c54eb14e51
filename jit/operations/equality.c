// Equality of things other than numbers.
#include "jit/operations/operations.h"

// Jumps to `found` if the value is of these kinds, which may be constants' and one sort of cell.
static void look_for_kind(Builder *b, Ref ref, unsigned kinds, Label *found) {
  Label no_cell = {0};
  if (is_only(b, ref, kinds)) return jump_to(b, found);
  if (known_type(b, ref).kinds & kinds & KIND_CELL) {
    branch_unless(b, test_kind(b, ref, KIND_CELL), &no_cell, CERTAIN * 3 / 4);
    branch_unless(b, negation(b, test_kind(b, ref, kinds & KIND_CELL)), found, 1);
    arrive_at(b, &no_cell);
  }
  if (kinds & KIND_CONSTANT)
    branch_unless(b, negation(b, test_kind(b, ref, KIND_CONSTANT)), found, 1);
}

void require_either_kind(Builder *b, unsigned kinds, Label *otherwise) {
  if (is_only(b, operand(b, 0), kinds) || is_only(b, operand(b, 1), kinds)) return;
  Label found = {0};
  for (int index = 1; index >= 0; index--)
    look_for_kind(b, operand(b, index), kinds, &found);
  require(b, constant_bool(b, false), otherwise);
  arrive_at(b, &found);
}

Ref identical(Builder *b, Ref left, Ref right) {
  if (!(known_type(b, left).kinds & known_type(b, right).kinds)) return constant_bool(b, false);
  // Nothing else can refer to an object that has not escaped.
  if (virtual_of(b, left) || virtual_of(b, right)) return constant_bool(b, left == right);
  if (is_only(b, left, KIND_BOOL) && is_only(b, right, KIND_BOOL) && is_constant(b, right)) {
    Ref truth = as_condition(b, left);
    return instruction_at(b, as_condition(b, right))->number ? truth : negation(b, truth);
  }
  return emit(b, OP_EQUAL, as_word(b, left), as_word(b, right));
}

void set_equality_result(Builder *b, Ref are_equal) {
  set_result(b, b->node->kind == NODE_NOT_EQUAL ? negation(b, are_equal) : are_equal);
}

// If either operand is equal only to itself, comparing the words is enough.
void translate_identity_case(Builder *b, Case which, Label *otherwise) {
  (void)which;
  require_either_kind(b, KIND_CONSTANT | KIND_REFERENCE, otherwise);
  set_equality_result(b, identical(b, operand(b, 0), operand(b, 1)));
}
