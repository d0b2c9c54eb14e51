// What the files that lower a graph share. Read lower.c and expressions.c first.
#pragma once

#include "jit/worker/lower.h"

typedef gcc_jit_rvalue RValue; // An expression.
typedef gcc_jit_lvalue LValue; // A place that can be assigned.

typedef struct Lowering {
  gcc_jit_context *context;
  const Graph *graph;
  gcc_jit_function *function;
  gcc_jit_block **blocks, *block; // By the graph's index, and the one being filled.
  gcc_jit_location *location;
  gcc_jit_type *types[REPRESENTATION_COUNT], *unsigned_word; // The first by representation.
  LValue **locals;                                           // By Ref.
  LValue **companions; // A phi's incoming value, or whether a checked operation overflowed.
  LValue *scratch;
  int name_count;
  struct Stub *stubs;
  int64_t last_exit; // Neighbouring guards often have the same one.
  gcc_jit_block *last_stub;
} Lowering;

static inline const Instruction *at(const Lowering *l, Ref ref) {
  return &l->graph->instructions.items[ref];
}

// expressions.c
void lower_instruction(Lowering *l, Ref ref); // Any but a guard, or one that ends a block.
RValue *value_of(Lowering *l, Ref ref);
LValue *local_of(Lowering *l, Ref ref);
LValue *incoming_of(Lowering *l, Ref phi);
RValue *has_tag(Lowering *l, RValue *value, int tag, int mask);

// shorthand.c
RValue *word(Lowering *l, uint64_t number);
RValue *cast(Lowering *l, RValue *value, gcc_jit_type *type);
RValue *bitcast(Lowering *l, RValue *value, gcc_jit_type *type);
RValue *as_unsigned(Lowering *l, RValue *value);
RValue *unary(Lowering *l, enum gcc_jit_unary_op op, RValue *operand);
RValue *binary(Lowering *l, enum gcc_jit_binary_op op, RValue *left, RValue *right);
RValue *unsigned_binary(Lowering *l, enum gcc_jit_binary_op op, RValue *left, RValue *right);
RValue *compare(Lowering *l, enum gcc_jit_comparison op, RValue *left, RValue *right);
RValue *call_builtin(Lowering *l, const char *name, RValue **arguments, int count);
RValue *call_address(Lowering *l, RValue *address, gcc_jit_type *result, RValue **arguments,
                     int count);
LValue *memory_at(Lowering *l, RValue *address, gcc_jit_type *type);
LValue *named_local(Lowering *l, gcc_jit_type *type, char letter, int number);
LValue *new_local(Lowering *l, gcc_jit_type *type);
void assign(Lowering *l, LValue *place, RValue *value);
gcc_jit_block *fresh_block(Lowering *l);
// These two end the present block. The condition holds in `share` cases of CERTAIN.
void jump(Lowering *l, gcc_jit_block *to);
void branch(Lowering *l, RValue *condition, int share, gcc_jit_block *if_true,
            gcc_jit_block *if_false);
// Starts a block that runs only if the condition holds. Passing the result to join() ends it.
gcc_jit_block *only_if(Lowering *l, RValue *condition, int share);
void join(Lowering *l, gcc_jit_block *after);

// fast_paths.c. Those that return nothing assign their result themselves.
void lower_tag_float(Lowering *l, Ref ref, RValue *number);
void lower_is_float(Lowering *l, Ref ref, RValue *value);
RValue *lower_untag_float(Lowering *l, RValue *value);
RValue *lower_allocate(Lowering *l, Ref ref, RValue *run, RValue *refill);
void lower_barrier(Lowering *l, const Instruction *barrier, RValue *holder, RValue *index);

// takeover.c
void lower_takeovers(Lowering *l);

// stubs.c
gcc_jit_block *exit_stub(Lowering *l, const Instruction *exit);
void free_stubs(struct Stub *stub);
