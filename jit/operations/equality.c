// Equality of things other than numbers.
#include "jit/translate/translate.h"

// Jumps to `found` if the value is of these kinds, which may be constants' and one sort of cell.
static void look_for_kind(Builder *b, Ref ref, unsigned kinds, Label *found) {
  Label no_cell = {0};
  if (is_only(b, ref, kinds)) return jump_to(b, found);
  if (known_type(b, ref).kinds & kinds & KIND_CELL) {
    branch_unless(b, test_kind(b, ref, KIND_CELL), &no_cell, CERTAIN * 3 / 4);
    if (is_reachable(b))
      branch_unless(b, negation(b, test_kind(b, ref, kinds & KIND_CELL)), found, 1);
    arrive_at(b, &no_cell);
  }
  if (is_reachable(b) && kinds & KIND_CONSTANT)
    branch_unless(b, negation(b, test_kind(b, ref, KIND_CONSTANT)), found, 1);
}

void require_either_kind(Builder *b, unsigned kinds) {
  if (is_only(b, operand(b, 0), kinds) || is_only(b, operand(b, 1), kinds)) return;
  Label found = {0};
  for (int index = 1; index >= 0 && is_reachable(b); index--)
    look_for_kind(b, operand(b, index), kinds, &found);
  require(b, constant_bool(b, false));
  arrive_at(b, &found);
}

Ref identical(Builder *b, Ref left, Ref right) {
  if (!(known_type(b, left).kinds & known_type(b, right).kinds)) return constant_bool(b, false);
  // Nothing else can refer to an object that has not escaped.
  if (virtual_in(b, &b->state, left) || virtual_in(b, &b->state, right))
    return constant_bool(b, left == right);
  if (is_only(b, left, KIND_BOOL) && is_only(b, right, KIND_BOOL) && is_constant(b, right)) {
    Ref truth = as_condition(b, left);
    return instruction_at(b, as_condition(b, right))->number ? truth : negation(b, truth);
  }
  return emit(b, OP_EQUAL, as_word(b, left), as_word(b, right));
}

Ref translate_identity_case(Builder *b) {
  require_either_kind(b, KIND_CONSTANT | KIND_REFERENCE);
  return is_reachable(b) ? identical(b, operand(b, 0), operand(b, 1)) : NONE;
}
