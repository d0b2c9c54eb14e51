// Checks that no word is used as what it is not: a raw number as a value of the program, say, or
// an integer as an address. The tests run it on every graph that the builder makes.
//
// Checks that narrow a type are not followed, so an operand need only be able to have its kind.
#include "jit/optimize/builder.h"

typedef struct Operands {
  unsigned a, b; // The kinds that each may have; 0 for any.
} Operands;

static Operands allowed_for(Operation op) {
  const unsigned pointer = KIND_ADDRESS | KIND_CELL;
  switch (op) {
  case OP_MOVE: return (Operands){KIND_ANY, KIND_ANY};
  case OP_ADD: return (Operands){KIND_RANGED | pointer, KIND_RANGED};
  case OP_AND: return (Operands){KIND_RANGED | KIND_STRING, KIND_RANGED};
  case OP_SUBTRACT:
  case OP_MULTIPLY:
  case OP_OR:
  case OP_XOR:
  case OP_SHIFT_LEFT:
  case OP_SHIFT_RIGHT:
  case OP_SHIFT_RIGHT_UNSIGNED:
  case OP_LESS:
  case OP_TO_FLOAT: return (Operands){KIND_RANGED, KIND_RANGED};
  case OP_CHECKED_ADD:
  case OP_CHECKED_SUBTRACT: return (Operands){KIND_INT, KIND_INT};
  case OP_CHECKED_MULTIPLY:
  case OP_DIVIDE:
  case OP_DIVIDE_UNSIGNED:
  case OP_DIVIDE_32: return (Operands){KIND_INT, KIND_RANGED};
  case OP_HAS_TAG: return (Operands){KIND_ANY, KIND_RAW};
  case OP_IS_FLOAT:
  case OP_UNTAG_FLOAT: return (Operands){KIND_ANY_FLOAT, 0};
  case OP_LOAD_32: return (Operands){pointer, KIND_RANGED}; // A raw index steps through halves.
  case OP_ALLOCATE:
  case OP_CALL: return (Operands){KIND_ADDRESS, KIND_ADDRESS};
  case OP_BARRIER: return (Operands){KIND_CELL, KIND_INT};
  case OP_RETURN: return (Operands){KIND_ANY, 0};
  default: return op_has(op, HAS_ADDRESS) ? (Operands){pointer, KIND_INT} : (Operands){0};
  }
}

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
  Operands allowed = allowed_for(user->op);
  if (!is_well_typed(b, ref)) return "has an impossible type";
  if (!may_be(b, user->a, allowed.a) || !may_be(b, user->b, allowed.b) || !may_be(b, user->c, 0))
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
