// Each instruction becomes an assignment to a local of its own, and GCC turns those back into SSA
// form. C has no phi, so a phi takes a second local, which the jumps to its block assign:
//
//   move v3 v4;  move v4 v3;  jump          w3 = v4;  w4 = v3;  goto block1;
//   block 1:  v3 = phi;  v4 = phi           block1:  v3 = w3;  v4 = w4;
//
// With only one local for each, the first move of this swap would destroy what the second reads.
#include "jit/worker/lowering.h"

LValue *local_of(Lowering *l, Ref ref) {
  if (!l->locals[ref])
    l->locals[ref] = named_local(l, l->types[at(l, ref)->representation], 'v', ref);
  return l->locals[ref];
}

static LValue *companion_of(Lowering *l, Ref ref, Representation representation) {
  if (!l->companions[ref]) l->companions[ref] = named_local(l, l->types[representation], 'w', ref);
  return l->companions[ref];
}

LValue *incoming_of(Lowering *l, Ref phi) {
  return companion_of(l, phi, at(l, phi)->representation);
}

static LValue *overflow_of(Lowering *l, Ref checked) {
  return companion_of(l, checked, BOOL);
}

RValue *value_of(Lowering *l, Ref ref) {
  const Instruction *instruction = at(l, ref);
  if (instruction->op != OP_CONSTANT) return gcc_jit_lvalue_as_rvalue(local_of(l, ref));
  RValue *bits = word(l, (uint64_t)instruction->number);
  if (instruction->representation == WORD) return bits;
  gcc_jit_type *type = l->types[instruction->representation];
  return instruction->representation == FLOAT ? bitcast(l, bits, type) : cast(l, bits, type);
}

static gcc_jit_type *type_in_memory(const Lowering *l, Operation access) {
  switch (access) {
  case OP_LOAD_8: return gcc_jit_context_get_int_type(l->context, 1, false);
  case OP_LOAD_32:
  case OP_STORE_32: return gcc_jit_context_get_int_type(l->context, 4, false);
  case OP_LOAD_FLOAT:
  case OP_STORE_FLOAT: return l->types[FLOAT];
  default: return l->types[WORD];
  }
}

// An index is a tagged integer, and so doubled already: 4 times it steps by words.
static LValue *accessed(Lowering *l, const Instruction *access) {
  RValue *address = value_of(l, access->a);
  if (access->b != NONE)
    address = binary(l, GCC_JIT_BINARY_OP_PLUS, address,
                     binary(l, GCC_JIT_BINARY_OP_MULT, value_of(l, access->b), word(l, 4)));
  if (access->number)
    address = binary(l, GCC_JIT_BINARY_OP_PLUS, address, word(l, (uint64_t)access->number));
  return memory_at(l, address, type_in_memory(l, access->op));
}

static void lower_store(Lowering *l, const Instruction *store) {
  LValue *place = accessed(l, store);
  assign(l, place, cast(l, value_of(l, store->c), type_in_memory(l, store->op)));
}

static RValue *lower_checked(Lowering *l, Ref ref, const char *builtin, RValue *a, RValue *b) {
  LValue *result = new_local(l, l->types[WORD]);
  RValue *arguments[] = {a, b, gcc_jit_lvalue_get_address(result, NULL)};
  assign(l, overflow_of(l, ref), call_builtin(l, builtin, arguments, 3));
  return gcc_jit_lvalue_as_rvalue(result);
}

// GCC makes a conditional move of this.
static void lower_select(Lowering *l, Ref ref, RValue *condition) {
  assign(l, local_of(l, ref), value_of(l, at(l, ref)->c));
  gcc_jit_block *after = only_if(l, condition, CERTAIN / 2);
  assign(l, local_of(l, ref), value_of(l, at(l, ref)->b));
  join(l, after);
}

RValue *has_tag(Lowering *l, RValue *value, int tag, int mask) {
  RValue *untagged = binary(l, GCC_JIT_BINARY_OP_MINUS, value, word(l, (uint64_t)tag));
  return compare(l, GCC_JIT_COMPARISON_EQ,
                 binary(l, GCC_JIT_BINARY_OP_BITWISE_AND, untagged, word(l, (uint64_t)mask)),
                 word(l, 0));
}

static RValue *lower_call(Lowering *l, const Instruction *call) {
  RValue *arguments[MAX_CALL_ARGUMENTS];
  for (int i = 0; i < call->list_size; i++)
    arguments[i] = value_of(l, l->graph->lists.items[call->list + i]);
  if (call->a == THIS_CODE)
    return gcc_jit_context_new_call(l->context, l->location, l->function, call->list_size,
                                    arguments);
  return call_address(l, value_of(l, call->a), l->types[WORD], arguments, call->list_size);
}

static RValue *lower_scratch(Lowering *l) {
  if (!l->scratch)
    l->scratch = new_local(l, gcc_jit_context_new_array_type(l->context, NULL, l->types[WORD],
                                                             l->graph->scratch_words + 1));
  return bitcast(l, gcc_jit_lvalue_get_address(l->scratch, NULL), l->types[WORD]);
}

// For an instruction whose result is one expression. The caller casts that to the right type.
static RValue *lower_expression(Lowering *l, Ref ref, RValue *a, RValue *b) {
  const Instruction *instruction = at(l, ref);
  switch (instruction->op) {
  case OP_PARAMETER:
    return gcc_jit_param_as_rvalue(
        gcc_jit_function_get_param(l->function, (int)instruction->number));
  case OP_PHI: return gcc_jit_lvalue_as_rvalue(incoming_of(l, ref));
  case OP_ADD:
  case OP_FLOAT_ADD: return binary(l, GCC_JIT_BINARY_OP_PLUS, a, b);
  case OP_SUBTRACT:
  case OP_FLOAT_SUBTRACT: return binary(l, GCC_JIT_BINARY_OP_MINUS, a, b);
  case OP_MULTIPLY:
  case OP_FLOAT_MULTIPLY: return binary(l, GCC_JIT_BINARY_OP_MULT, a, b);
  case OP_DIVIDE:
  case OP_FLOAT_DIVIDE: return binary(l, GCC_JIT_BINARY_OP_DIVIDE, a, b);
  case OP_DIVIDE_UNSIGNED: return unsigned_binary(l, GCC_JIT_BINARY_OP_DIVIDE, a, b);
  case OP_DIVIDE_32: {
    gcc_jit_type *half = gcc_jit_context_get_int_type(l->context, 4, false);
    return binary(l, GCC_JIT_BINARY_OP_DIVIDE, cast(l, a, half), cast(l, b, half));
  }
  case OP_CHECKED_ADD: return lower_checked(l, ref, "__builtin_saddl_overflow", a, b);
  case OP_CHECKED_SUBTRACT: return lower_checked(l, ref, "__builtin_ssubl_overflow", a, b);
  case OP_CHECKED_MULTIPLY: return lower_checked(l, ref, "__builtin_smull_overflow", a, b);
  case OP_OVERFLOWED: return gcc_jit_lvalue_as_rvalue(overflow_of(l, instruction->a));
  case OP_AND: return binary(l, GCC_JIT_BINARY_OP_BITWISE_AND, a, b);
  case OP_OR:
  case OP_EITHER: return binary(l, GCC_JIT_BINARY_OP_BITWISE_OR, a, b);
  case OP_XOR: return binary(l, GCC_JIT_BINARY_OP_BITWISE_XOR, a, b);
  case OP_SHIFT_LEFT: return binary(l, GCC_JIT_BINARY_OP_LSHIFT, a, b);
  case OP_SHIFT_RIGHT: return binary(l, GCC_JIT_BINARY_OP_RSHIFT, a, b);
  case OP_SHIFT_RIGHT_UNSIGNED: return unsigned_binary(l, GCC_JIT_BINARY_OP_RSHIFT, a, b);
  case OP_EQUAL:
  case OP_FLOAT_EQUAL: return compare(l, GCC_JIT_COMPARISON_EQ, a, b);
  case OP_HAS_TAG:
    return has_tag(l, a, (int)at(l, instruction->b)->number, (int)at(l, instruction->c)->number);
  case OP_BELOW: return compare(l, GCC_JIT_COMPARISON_LT, as_unsigned(l, a), as_unsigned(l, b));
  case OP_LESS:
  case OP_FLOAT_LESS: return compare(l, GCC_JIT_COMPARISON_LT, a, b);
  case OP_FLOAT_LESS_EQUAL: return compare(l, GCC_JIT_COMPARISON_LE, a, b);
  case OP_NOT: return unary(l, GCC_JIT_UNARY_OP_LOGICAL_NEGATE, a);
  case OP_FLOAT_NEGATE: return unary(l, GCC_JIT_UNARY_OP_MINUS, a);
  case OP_FLOAT_ABS: return unary(l, GCC_JIT_UNARY_OP_ABS, a);
  case OP_FLOAT_SQRT: return call_builtin(l, "__builtin_sqrt", &a, 1);
  case OP_FLOAT_CALL:
    return call_address(l, word(l, (uint64_t)instruction->number), l->types[FLOAT],
                        (RValue *[]){a, b}, b ? 2 : 1);
  case OP_TO_FLOAT:
  case OP_TRUNCATE: return a;
  case OP_TAG_BOOL:
    a = binary(l, GCC_JIT_BINARY_OP_MULT, cast(l, a, l->types[WORD]),
               word(l, VALUE_TRUE - VALUE_FALSE));
    return binary(l, GCC_JIT_BINARY_OP_PLUS, a, word(l, VALUE_FALSE));
  case OP_UNTAG_FLOAT: return lower_untag_float(l, a);
  case OP_ALLOCATE: return lower_allocate(l, ref, a, b);
  case OP_SCRATCH: return lower_scratch(l);
  case OP_STACK_POINTER:
    return bitcast(l, call_builtin(l, "__builtin_dwarf_cfa", NULL, 0), l->types[WORD]);
  case OP_CALL: return lower_call(l, instruction);
  default: return gcc_jit_lvalue_as_rvalue(accessed(l, instruction)); // The loads.
  }
}

void lower_instruction(Lowering *l, Ref ref) {
  const Instruction *instruction = at(l, ref);
  RValue *a = instruction->a == NONE ? NULL : value_of(l, instruction->a);
  RValue *b = instruction->b == NONE ? NULL : value_of(l, instruction->b);
  switch (instruction->op) {
  case OP_MOVE: return assign(l, incoming_of(l, instruction->a), b);
  case OP_SELECT: return lower_select(l, ref, a);
  case OP_STORE:
  case OP_STORE_FLOAT:
  case OP_STORE_32: return lower_store(l, instruction);
  case OP_COUNT_IN_GCC:
  case OP_COUNT_UP:
    return gcc_jit_block_add_assignment_op(l->block, l->location, accessed(l, instruction),
                                           GCC_JIT_BINARY_OP_PLUS, value_of(l, instruction->c));
  case OP_TAG_FLOAT: return lower_tag_float(l, ref, a);
  case OP_IS_FLOAT: return lower_is_float(l, ref, a);
  case OP_BARRIER: return lower_barrier(l, instruction, a, b);
  default: break;
  }
  RValue *result = lower_expression(l, ref, a, b);
  gcc_jit_type *type = l->types[instruction->representation];
  assign(l, local_of(l, ref),
         gcc_jit_rvalue_get_type(result) == type ? result : cast(l, result, type));
}
