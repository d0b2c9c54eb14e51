// Checks that no word is used as what it is not: a raw number as a value of the program, say, or
// an integer as an address. The tests run it on every graph that the builder makes.
//
// Checks that narrow a type are not followed, so an operand need only be able to have its kind.
#include "jit/optimize/builder.h"

typedef struct Operands {
  unsigned a, b; // The kinds that each may have; 0 for any.
} Operands;

static const Operands allowed[OPERATION_COUNT] = {
    [OP_MOVE] = {KIND_ANY, KIND_ANY},
    [OP_ADD] = {KIND_RANGED | KIND_ADDRESS | KIND_CELL, KIND_RANGED},
    [OP_SUBTRACT] = {KIND_RANGED, KIND_RANGED},
    [OP_MULTIPLY] = {KIND_RANGED, KIND_RANGED},
    [OP_CHECKED_ADD... OP_CHECKED_SUBTRACT] = {KIND_INT, KIND_INT},
    [OP_CHECKED_MULTIPLY] = {KIND_INT, KIND_RANGED},
    [OP_DIVIDE... OP_DIVIDE_32] = {KIND_INT, KIND_RANGED},
    [OP_AND] = {KIND_RANGED | KIND_STRING, KIND_RANGED},
    [OP_OR... OP_SHIFT_RIGHT_UNSIGNED] = {KIND_RANGED, KIND_RANGED},
    [OP_LESS] = {KIND_RANGED, KIND_RANGED},
    [OP_HAS_TAG] = {KIND_ANY, KIND_RAW},
    [OP_TO_FLOAT] = {KIND_RANGED, 0},
    [OP_IS_FLOAT... OP_UNTAG_FLOAT] = {KIND_ANY_FLOAT, 0},
    [OP_LOAD] = {KIND_ADDRESS | KIND_CELL, KIND_INT},
    [OP_LOAD_32] = {KIND_ADDRESS | KIND_CELL, KIND_RANGED}, // A raw index steps through halves.
    [OP_LOAD_8... OP_COUNT_UP] = {KIND_ADDRESS | KIND_CELL, KIND_INT},
    [OP_ALLOCATE] = {KIND_ADDRESS, KIND_ADDRESS},
    [OP_BARRIER] = {KIND_CELL, KIND_INT},
    [OP_CALL] = {KIND_ADDRESS, 0},
    [OP_RETURN] = {KIND_ANY, 0},
};

static bool is_well_typed(const Builder *b, Ref ref) {
  const Instruction *value = instruction_at(b, ref);
  Type type = info_of(b, ref)->type;
  if (value->representation != WORD) return true;
  if (type.kinds == KIND_RAW || type.kinds == KIND_ADDRESS) return type.low <= type.high;
  if (!type.kinds || type.kinds & ~KIND_ANY) return false;
  if (value->op == OP_CONSTANT) return is_int((Value)value->number) == (type.kinds == KIND_INT);
  return !(type.kinds & KIND_INT) || (type.low <= type.high && !((type.low | type.high) & 1));
}

static bool may_be(const Builder *b, Ref ref, unsigned kinds) {
  return ref == NONE || (is_well_typed(b, ref) && (!kinds || info_of(b, ref)->type.kinds & kinds));
}

static const char *fault_of(const Builder *b, Ref ref) {
  const Instruction *user = instruction_at(b, ref);
  if (!is_well_typed(b, ref)) return "has an impossible type";
  if (!may_be(b, user->a, allowed[user->op].a) || !may_be(b, user->b, allowed[user->op].b) ||
      !may_be(b, user->c, 0))
    return "has an operand of the wrong type";
  for (int i = 0; i < user->list_size; i++) {
    Ref operand = b->graph->lists.items[user->list + i];
    if (!may_be(b, operand, user->op == OP_CALL || operand == b->frame ? 0 : KIND_ANY))
      return "lists an operand of the wrong type";
  }
  return NULL;
}

const char *verify_types(const Builder *b) {
  FOR_EACH (block, b->graph->blocks) {
    FOR_INSTRUCTIONS (ref, b->graph, block) {
      const char *fault = fault_of(b, ref);
      if (fault)
        return format_text("v%d (%s) %s", ref, operations[instruction_at(b, ref)->op].name, fault);
    }
  }
  return NULL;
}
