// Short names for libgccjit's calls, which all want a context and a source location. A first
// reading needs only their list in lowering.h.
#include "jit/worker/lowering.h"

#include <stdio.h>

RValue *word(Lowering *l, uint64_t number) {
  return gcc_jit_context_new_rvalue_from_long(l->context, l->types[WORD], (long)number);
}

RValue *cast(Lowering *l, RValue *value, gcc_jit_type *type) {
  return gcc_jit_context_new_cast(l->context, l->location, value, type);
}

RValue *bitcast(Lowering *l, RValue *value, gcc_jit_type *type) {
  return gcc_jit_context_new_bitcast(l->context, l->location, value, type);
}

LValue *named_local(Lowering *l, gcc_jit_type *type, char letter, int number) {
  char name[16];
  snprintf(name, sizeof name, "%c%d", letter, number);
  return gcc_jit_function_new_local(l->function, NULL, type, name);
}

LValue *new_local(Lowering *l, gcc_jit_type *type) {
  return named_local(l, type, 't', l->name_count++);
}

void assign(Lowering *l, LValue *place, RValue *value) {
  gcc_jit_block_add_assignment(l->block, l->location, place, value);
}

gcc_jit_block *fresh_block(Lowering *l) {
  return gcc_jit_function_new_block(l->function, NULL);
}

RValue *call_builtin(Lowering *l, const char *name, RValue **arguments, int count) {
  return gcc_jit_context_new_call(l->context, l->location,
                                  gcc_jit_context_get_builtin_function(l->context, name), count,
                                  arguments);
}

void branch(Lowering *l, RValue *condition, int share, gcc_jit_block *if_true,
            gcc_jit_block *if_false) {
  // The odds are never quite certain, or GCC would optimize the other side for size.
  double probability = (share + 0.01) / (CERTAIN + 0.02);
  RValue *hint[] = {
      cast(l, condition, l->types[WORD]), gcc_jit_context_one(l->context, l->types[WORD]),
      gcc_jit_context_new_rvalue_from_double(l->context, l->types[FLOAT], probability)};
  condition =
      cast(l, call_builtin(l, "__builtin_expect_with_probability", hint, 3), l->types[BOOL]);
  gcc_jit_block_end_with_conditional(l->block, l->location, condition, if_true, if_false);
}

gcc_jit_block *only_if(Lowering *l, RValue *condition, int share) {
  gcc_jit_block *then = fresh_block(l), *after = fresh_block(l);
  branch(l, condition, share, then, after);
  l->block = then;
  return after;
}

void jump(Lowering *l, gcc_jit_block *to) {
  gcc_jit_block_end_with_jump(l->block, l->location, to);
}

void join(Lowering *l, gcc_jit_block *after) {
  jump(l, after);
  l->block = after;
}

RValue *unary(Lowering *l, enum gcc_jit_unary_op op, RValue *operand) {
  return gcc_jit_context_new_unary_op(l->context, l->location, op, gcc_jit_rvalue_get_type(operand),
                                      operand);
}

RValue *binary(Lowering *l, enum gcc_jit_binary_op op, RValue *left, RValue *right) {
  return gcc_jit_context_new_binary_op(l->context, l->location, op, gcc_jit_rvalue_get_type(left),
                                       left, right);
}

RValue *compare(Lowering *l, enum gcc_jit_comparison op, RValue *left, RValue *right) {
  return gcc_jit_context_new_comparison(l->context, l->location, op, left, right);
}

RValue *as_unsigned(Lowering *l, RValue *value) {
  return cast(l, value, l->unsigned_word);
}

RValue *unsigned_binary(Lowering *l, enum gcc_jit_binary_op op, RValue *left, RValue *right) {
  return binary(l, op, as_unsigned(l, left), as_unsigned(l, right));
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
