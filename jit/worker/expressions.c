// Each instruction becomes an assignment to a local of its own. GCC turns those back into SSA
// form, allocates the registers and picks the machine instructions.
#include "jit/worker/lowering.h"

#include <stdio.h>

static const Instruction *at(const Lowering *l, Ref ref) {
  return &l->graph->instructions.items[ref];
}

RValue *word(Lowering *l, uint64_t number) {
  return gcc_jit_context_new_rvalue_from_long(l->context, l->types[WORD], (long)number);
}

RValue *cast(Lowering *l, RValue *value, gcc_jit_type *type) {
  return gcc_jit_context_new_cast(l->context, l->location, value, type);
}

RValue *bitcast(Lowering *l, RValue *value, gcc_jit_type *type) {
  return gcc_jit_context_new_bitcast(l->context, l->location, value, type);
}

static LValue *named_local(Lowering *l, gcc_jit_type *type, char letter, int number) {
  char name[16];
  snprintf(name, sizeof name, "%c%d", letter, number);
  return gcc_jit_function_new_local(l->function, NULL, type, name);
}

LValue *new_local(Lowering *l, gcc_jit_type *type) {
  return named_local(l, type, 't', l->name_count++);
}

LValue *local_of(Lowering *l, Ref ref) {
  if (!l->values[ref])
    l->values[ref] = named_local(l, l->types[at(l, ref)->representation], 'v', ref);
  return l->values[ref];
}

LValue *second_of(Lowering *l, Ref ref, Representation representation) {
  if (!l->seconds[ref]) l->seconds[ref] = named_local(l, l->types[representation], 'w', ref);
  return l->seconds[ref];
}

RValue *value_of(Lowering *l, Ref ref) {
  const Instruction *instruction = at(l, ref);
  if (instruction->op != OP_CONSTANT) return gcc_jit_lvalue_as_rvalue(local_of(l, ref));
  RValue *bits = word(l, (uint64_t)instruction->number);
  if (instruction->representation == WORD) return bits;
  return (instruction->representation == FLOAT ? bitcast : cast)(
      l, bits, l->types[instruction->representation]);
}

void assign(Lowering *l, LValue *place, RValue *value) {
  gcc_jit_block_add_assignment(l->block, l->location, place, value);
}

gcc_jit_block *fresh_block(Lowering *l) {
  return gcc_jit_function_new_block(l->function, NULL);
}

static RValue *call_builtin(Lowering *l, const char *name, RValue **arguments, int count) {
  return gcc_jit_context_new_call(l->context, l->location,
                                  gcc_jit_context_get_builtin_function(l->context, name), count,
                                  arguments);
}

void branch(Lowering *l, RValue *condition, int share, gcc_jit_block *if_true,
            gcc_jit_block *if_false) {
  // Never quite certain, or GCC would optimize the other side for size.
  double probability = (share + 0.01) / (CERTAIN + 0.02);
  RValue *hint[] = {
      cast(l, condition, l->types[WORD]), gcc_jit_context_one(l->context, l->types[WORD]),
      gcc_jit_context_new_rvalue_from_double(l->context, l->types[FLOAT], probability)};
  condition =
      cast(l, call_builtin(l, "__builtin_expect_with_probability", hint, 3), l->types[BOOL]);
  gcc_jit_block_end_with_conditional(l->block, l->location, condition, if_true, if_false);
}

// Starts a block that runs only if the condition holds. The caller ends it with join().
static gcc_jit_block *only_if(Lowering *l, RValue *condition, int share) {
  gcc_jit_block *then = fresh_block(l), *after = fresh_block(l);
  branch(l, condition, share, then, after);
  l->block = then;
  return after;
}

static void join(Lowering *l, gcc_jit_block *after) {
  gcc_jit_block_end_with_jump(l->block, l->location, after);
  l->block = after;
}

static RValue *binary(Lowering *l, enum gcc_jit_binary_op op, RValue *left, RValue *right) {
  return gcc_jit_context_new_binary_op(l->context, l->location, op, gcc_jit_rvalue_get_type(left),
                                       left, right);
}

static RValue *compare(Lowering *l, enum gcc_jit_comparison op, RValue *left, RValue *right) {
  return gcc_jit_context_new_comparison(l->context, l->location, op, left, right);
}

static RValue *as_unsigned(Lowering *l, RValue *value) {
  return cast(l, value, l->unsigned_word);
}

static RValue *unsigned_binary(Lowering *l, enum gcc_jit_binary_op op, RValue *left,
                               RValue *right) {
  return binary(l, op, as_unsigned(l, left), as_unsigned(l, right));
}

static RValue *rotate_left(Lowering *l, RValue *bits, unsigned count) {
  RValue *high = unsigned_binary(l, GCC_JIT_BINARY_OP_LSHIFT, bits, word(l, count));
  RValue *low = unsigned_binary(l, GCC_JIT_BINARY_OP_RSHIFT, bits, word(l, 64 - count));
  return cast(l, binary(l, GCC_JIT_BINARY_OP_BITWISE_OR, high, low), l->types[WORD]);
}

LValue *memory_at(Lowering *l, RValue *address, gcc_jit_type *type) {
  return gcc_jit_rvalue_dereference(bitcast(l, address, gcc_jit_type_get_pointer(type)),
                                    l->location);
}

RValue *call_address(Lowering *l, RValue *address, gcc_jit_type *result, RValue **arguments,
                     int count) {
  gcc_jit_type *types[MAX_CALL_ARGUMENTS];
  for (int i = 0; i < count; i++)
    types[i] = gcc_jit_rvalue_get_type(arguments[i]);
  gcc_jit_type *pointer =
      gcc_jit_context_new_function_ptr_type(l->context, NULL, result, count, types, 0);
  return gcc_jit_context_new_call_through_ptr(l->context, l->location, bitcast(l, address, pointer),
                                              count, arguments);
}

static LValue *accessed(Lowering *l, const Instruction *access) {
  RValue *address = value_of(l, access->a);
  if (access->b != NONE)
    address = binary(l, GCC_JIT_BINARY_OP_PLUS, address,
                     binary(l, GCC_JIT_BINARY_OP_MULT, value_of(l, access->b), word(l, 4)));
  if (access->number)
    address = binary(l, GCC_JIT_BINARY_OP_PLUS, address, word(l, (uint64_t)access->number));
  int size = access->op == OP_LOAD_8                                 ? 1
             : access->op == OP_LOAD_32 || access->op == OP_STORE_32 ? 4
                                                                     : 8;
  return memory_at(l, address,
                   access->op == OP_LOAD_FLOAT || access->op == OP_STORE_FLOAT ? l->types[FLOAT]
                   : size == 8                                                 ? l->types[WORD]
                               : gcc_jit_context_get_int_type(l->context, size, false));
}

static RValue *lower_checked(Lowering *l, Ref ref, const char *builtin, RValue *a, RValue *b) {
  LValue *result = new_local(l, l->types[WORD]);
  RValue *arguments[] = {a, b, gcc_jit_lvalue_get_address(result, NULL)};
  assign(l, second_of(l, ref, BOOL), call_builtin(l, builtin, arguments, 3));
  return gcc_jit_lvalue_as_rvalue(result);
}

static RValue *lower_select(Lowering *l, Ref ref, RValue *condition) {
  assign(l, local_of(l, ref), value_of(l, at(l, ref)->c));
  gcc_jit_block *after = only_if(l, condition, CERTAIN / 2);
  assign(l, local_of(l, ref), value_of(l, at(l, ref)->b));
  join(l, after);
  return NULL;
}

static RValue *has_tag(Lowering *l, RValue *value, int tag, int mask) {
  RValue *untagged = binary(l, GCC_JIT_BINARY_OP_MINUS, value, word(l, (uint64_t)tag));
  return compare(l, GCC_JIT_COMPARISON_EQ,
                 binary(l, GCC_JIT_BINARY_OP_BITWISE_AND, untagged, word(l, (uint64_t)mask)),
                 word(l, 0));
}

// Like only_if(), for a value that is no tagged float, which is rare.
static gcc_jit_block *unless_tagged_float(Lowering *l, RValue *value) {
  RValue *is_tagged = has_tag(l, value, TAG_FLOAT, 3);
  return only_if(
      l, compare(l, GCC_JIT_COMPARISON_EQ, cast(l, is_tagged, l->types[WORD]), word(l, 0)), 0);
}

static RValue *lower_tag_float(Lowering *l, Ref ref, RValue *number) {
  RValue *biased =
      binary(l, GCC_JIT_BINARY_OP_PLUS, bitcast(l, number, l->types[WORD]), word(l, FLOAT_BIAS));
  assign(l, local_of(l, ref), rotate_left(l, biased, FLOAT_ROTATION));
  gcc_jit_block *after = unless_tagged_float(l, value_of(l, ref));
  assign(l, local_of(l, ref),
         call_address(l, word(l, (uint64_t)at(l, ref)->number), l->types[WORD], &number, 1));
  join(l, after);
  return NULL;
}

static RValue *load_word(Lowering *l, RValue *address, int64_t offset) {
  address = binary(l, GCC_JIT_BINARY_OP_PLUS, address, word(l, (uint64_t)offset));
  return gcc_jit_lvalue_as_rvalue(memory_at(l, address, l->types[WORD]));
}

static RValue *lower_is_float(Lowering *l, Ref ref, RValue *value) {
  assign(l, local_of(l, ref), gcc_jit_context_one(l->context, l->types[BOOL]));
  gcc_jit_block *after = unless_tagged_float(l, value);
  assign(l, local_of(l, ref), gcc_jit_context_zero(l->context, l->types[BOOL]));
  gcc_jit_block *cell = fresh_block(l);
  branch(l, has_tag(l, value, TAG_CELL, 7), CERTAIN / 2, cell, after);
  l->block = cell;
  RValue *shape =
      binary(l, GCC_JIT_BINARY_OP_BITWISE_AND, load_word(l, value, -TAG_CELL), word(l, UINT32_MAX));
  assign(l, local_of(l, ref), compare(l, GCC_JIT_COMPARISON_EQ, shape, word(l, SHAPE_BOXED_FLOAT)));
  join(l, after);
  return NULL;
}

static RValue *lower_untag_float(Lowering *l, RValue *value) {
  LValue *bits = new_local(l, l->types[WORD]);
  assign(l, bits,
         binary(l, GCC_JIT_BINARY_OP_MINUS, rotate_left(l, value, 64 - FLOAT_ROTATION),
                word(l, FLOAT_BIAS)));
  gcc_jit_block *after = unless_tagged_float(l, value);
  assign(l, bits, load_word(l, value, (int64_t)offsetof(BoxedFloat, number) - TAG_CELL));
  join(l, after);
  return bitcast(l, gcc_jit_lvalue_as_rvalue(bits), l->types[FLOAT]);
}

static RValue *lower_allocate(Lowering *l, Ref ref, RValue *run, RValue *refill) {
  assign(l, local_of(l, ref), load_word(l, run, offsetof(FreeRun, next)));
  RValue *cell = value_of(l, ref), *limit = load_word(l, run, offsetof(FreeRun, limit));
  gcc_jit_block *after = only_if(l, compare(l, GCC_JIT_COMPARISON_EQ, cell, limit), 5);
  assign(l, local_of(l, ref), call_address(l, refill, l->types[WORD], &run, 1));
  join(l, after);
  assign(l, memory_at(l, run, l->types[WORD]),
         binary(l, GCC_JIT_BINARY_OP_PLUS, cell, word(l, (uint64_t)at(l, ref)->number)));
  return binary(l, GCC_JIT_BINARY_OP_PLUS, cell, word(l, TAG_CELL));
}

static RValue *lower_barrier(Lowering *l, const Instruction *barrier, RValue *holder,
                             RValue *index) {
  RValue *header = load_word(l, holder, -TAG_CELL);
  gcc_jit_block *after = only_if(l, compare(l, GCC_JIT_COMPARISON_LT, header, word(l, 0)), 5);
  gcc_jit_block *slow = fresh_block(l);
  branch(l, has_tag(l, value_of(l, barrier->c), TAG_CELL, 7), CERTAIN / 2, slow, after);
  l->block = slow;
  gcc_jit_block_add_eval(slow, l->location,
                         call_address(l, word(l, (uint64_t)barrier->number), l->types[WORD],
                                      (RValue *[]){holder, index}, index ? 2 : 1));
  join(l, after);
  return NULL;
}

static RValue *lower_call(Lowering *l, const Instruction *call) {
  RValue *arguments[MAX_CALL_ARGUMENTS];
  for (int i = 0; i < call->list_size; i++)
    arguments[i] = value_of(l, l->graph->lists.items[call->list + i]);
  if (call->a == NONE)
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

static RValue *lower_stack_pointer(Lowering *l) {
  return bitcast(l, call_builtin(l, "__builtin_dwarf_cfa", NULL, 0), l->types[WORD]);
}

static RValue *unary(Lowering *l, enum gcc_jit_unary_op op, RValue *operand) {
  return gcc_jit_context_new_unary_op(l->context, l->location, op, gcc_jit_rvalue_get_type(operand),
                                      operand);
}

// NULL if the instruction has no result, or has set it itself.
static RValue *lower_result(Lowering *l, Ref ref, RValue *a, RValue *b) {
  const Instruction *instruction = at(l, ref);
  switch (instruction->op) {
  case OP_PARAMETER:
    return gcc_jit_param_as_rvalue(
        gcc_jit_function_get_param(l->function, (int)instruction->number));
  case OP_PHI: return gcc_jit_lvalue_as_rvalue(second_of(l, ref, instruction->representation));
  case OP_MOVE:
    assign(l, second_of(l, instruction->a, at(l, instruction->a)->representation), b);
    return NULL;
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
  case OP_OVERFLOWED: return gcc_jit_lvalue_as_rvalue(second_of(l, instruction->a, BOOL));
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
    return has_tag(l, a, (int)at(l, at(l, ref)->b)->number, (int)at(l, at(l, ref)->c)->number);
  case OP_BELOW: return compare(l, GCC_JIT_COMPARISON_LT, as_unsigned(l, a), as_unsigned(l, b));
  case OP_LESS:
  case OP_FLOAT_LESS: return compare(l, GCC_JIT_COMPARISON_LT, a, b);
  case OP_FLOAT_LESS_EQUAL: return compare(l, GCC_JIT_COMPARISON_LE, a, b);
  case OP_NOT: return unary(l, GCC_JIT_UNARY_OP_LOGICAL_NEGATE, a);
  case OP_SELECT: return lower_select(l, ref, a);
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
  case OP_TAG_FLOAT: return lower_tag_float(l, ref, a);
  case OP_IS_FLOAT: return lower_is_float(l, ref, a);
  case OP_UNTAG_FLOAT: return lower_untag_float(l, a);
  case OP_STORE:
  case OP_STORE_FLOAT:
  case OP_STORE_32: {
    LValue *place = accessed(l, instruction);
    assign(l, place,
           cast(l, value_of(l, instruction->c),
                gcc_jit_rvalue_get_type(gcc_jit_lvalue_as_rvalue(place))));
    return NULL;
  }
  case OP_COUNT_IN_GCC:
  case OP_COUNT_UP:
    gcc_jit_block_add_assignment_op(l->block, l->location, accessed(l, instruction),
                                    GCC_JIT_BINARY_OP_PLUS, value_of(l, instruction->c));
    return NULL;
  case OP_ALLOCATE: return lower_allocate(l, ref, a, b);
  case OP_BARRIER: return lower_barrier(l, instruction, a, b);
  case OP_SCRATCH: return lower_scratch(l);
  case OP_STACK_POINTER: return lower_stack_pointer(l);
  case OP_CALL: return lower_call(l, instruction);
  default: return gcc_jit_lvalue_as_rvalue(accessed(l, instruction));
  }
}

void lower_instruction(Lowering *l, Ref ref) {
  const Instruction *instruction = at(l, ref);
  RValue *a = instruction->a == NONE ? NULL : value_of(l, instruction->a);
  RValue *b = instruction->b == NONE ? NULL : value_of(l, instruction->b);
  RValue *result = lower_result(l, ref, a, b);
  if (!result) return;
  gcc_jit_type *type = l->types[instruction->representation];
  assign(l, local_of(l, ref),
         gcc_jit_rvalue_get_type(result) == type ? result : cast(l, result, type));
}
