// The operations that expand to an inline fast path, with a branch to a rare slow one: tagged
// floats, allocation and the write barrier. They are an optimization, which a first reading can
// skip.
#include "jit/worker/lowering.h"

enum { RARELY = 5 }; // In CERTAIN.

static RValue *rotate_left(Lowering *l, RValue *bits, unsigned count) {
  RValue *high = unsigned_binary(l, GCC_JIT_BINARY_OP_LSHIFT, bits, word(l, count));
  RValue *low = unsigned_binary(l, GCC_JIT_BINARY_OP_RSHIFT, bits, word(l, 64 - count));
  return cast(l, binary(l, GCC_JIT_BINARY_OP_BITWISE_OR, high, low), l->types[WORD]);
}

static RValue *load_word(Lowering *l, RValue *address, int64_t offset) {
  address = binary(l, GCC_JIT_BINARY_OP_PLUS, address, word(l, (uint64_t)offset));
  return gcc_jit_lvalue_as_rvalue(memory_at(l, address, l->types[WORD]));
}

// Like only_if(), for a value that is no tagged float, which is rare.
static gcc_jit_block *unless_tagged_float(Lowering *l, RValue *value) {
  RValue *is_tagged = has_tag(l, value, TAG_FLOAT, 3);
  return only_if(
      l, compare(l, GCC_JIT_COMPARISON_EQ, cast(l, is_tagged, l->types[WORD]), word(l, 0)), 0);
}

// See tag_float_bits(). A float that does not fit gets a box from the runtime.
void lower_tag_float(Lowering *l, Ref ref, RValue *number) {
  RValue *biased =
      binary(l, GCC_JIT_BINARY_OP_PLUS, bitcast(l, number, l->types[WORD]), word(l, FLOAT_BIAS));
  assign(l, local_of(l, ref), rotate_left(l, biased, FLOAT_ROTATION));
  gcc_jit_block *after = unless_tagged_float(l, value_of(l, ref));
  assign(l, local_of(l, ref),
         call_address(l, word(l, (uint64_t)at(l, ref)->number), l->types[WORD], &number, 1));
  join(l, after);
}

void lower_is_float(Lowering *l, Ref ref, RValue *value) {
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
}

RValue *lower_untag_float(Lowering *l, RValue *value) {
  LValue *bits = new_local(l, l->types[WORD]);
  assign(l, bits,
         binary(l, GCC_JIT_BINARY_OP_MINUS, rotate_left(l, value, 64 - FLOAT_ROTATION),
                word(l, FLOAT_BIAS)));
  gcc_jit_block *after = unless_tagged_float(l, value);
  assign(l, bits, load_word(l, value, (int64_t)offsetof(BoxedFloat, number) - TAG_CELL));
  join(l, after);
  return bitcast(l, gcc_jit_lvalue_as_rvalue(bits), l->types[FLOAT]);
}

// Bump allocation, as in allocate_young().
RValue *lower_allocate(Lowering *l, Ref ref, RValue *run, RValue *refill) {
  assign(l, local_of(l, ref), load_word(l, run, offsetof(FreeRun, next)));
  RValue *cell = value_of(l, ref), *limit = load_word(l, run, offsetof(FreeRun, limit));
  gcc_jit_block *after = only_if(l, compare(l, GCC_JIT_COMPARISON_EQ, cell, limit), RARELY);
  assign(l, local_of(l, ref), call_address(l, refill, l->types[WORD], &run, 1));
  join(l, after);
  assign(l, memory_at(l, run, l->types[WORD]),
         binary(l, GCC_JIT_BINARY_OP_PLUS, cell, word(l, (uint64_t)at(l, ref)->number)));
  return binary(l, GCC_JIT_BINARY_OP_PLUS, cell, word(l, TAG_CELL));
}

// The write barrier. NEEDS_BARRIER is the sign of the holder's header.
void lower_barrier(Lowering *l, const Instruction *barrier, RValue *holder, RValue *index) {
  RValue *header = load_word(l, holder, -TAG_CELL);
  gcc_jit_block *after = only_if(l, compare(l, GCC_JIT_COMPARISON_LT, header, word(l, 0)), RARELY);
  gcc_jit_block *slow = fresh_block(l);
  branch(l, has_tag(l, value_of(l, barrier->c), TAG_CELL, 7), CERTAIN / 2, slow, after);
  l->block = slow;
  gcc_jit_block_add_eval(slow, l->location,
                         call_address(l, word(l, (uint64_t)barrier->number), l->types[WORD],
                                      (RValue *[]){holder, index}, index ? 2 : 1));
  join(l, after);
}
