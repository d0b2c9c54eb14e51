// What the files that lower a graph share.
#pragma once

#include "jit/worker/lower.h"

typedef gcc_jit_rvalue RValue;
typedef gcc_jit_lvalue LValue;

typedef struct Lowering {
  gcc_jit_context *context;
  const Graph *graph;
  gcc_jit_function *function;
  gcc_jit_block *block; // The one being filled.
  gcc_jit_location *location;
  gcc_jit_type *types[VOID]; // By representation.
  gcc_jit_type *unsigned_word;
  LValue **values;  // By Ref.
  LValue **seconds; // A phi's incoming value, or whether a checked operation overflowed.
  LValue *scratch;
  struct Stub *stubs;
  int64_t last_exit; // Neighbouring guards often have the same one.
  gcc_jit_block *last_stub;
  int name_count;
} Lowering;

// expressions.c
RValue *value_of(Lowering *l, Ref ref);
RValue *word(Lowering *l, uint64_t number);
LValue *memory_at(Lowering *l, RValue *address, gcc_jit_type *type);
RValue *cast(Lowering *l, RValue *value, gcc_jit_type *type);
RValue *bitcast(Lowering *l, RValue *value, gcc_jit_type *type);
RValue *call_address(Lowering *l, RValue *address, gcc_jit_type *result, RValue **arguments,
                     int count);
LValue *new_local(Lowering *l, gcc_jit_type *type);
LValue *local_of(Lowering *l, Ref ref);
LValue *second_of(Lowering *l, Ref ref, Representation representation);
void assign(Lowering *l, LValue *place, RValue *value);
gcc_jit_block *fresh_block(Lowering *l);
// Ends the present block. The condition holds in `share` cases of CERTAIN.
void branch(Lowering *l, RValue *condition, int share, gcc_jit_block *if_true,
            gcc_jit_block *if_false);
// Any instruction but those that end a block, and guards.
void lower_instruction(Lowering *l, Ref ref);

// stubs.c
gcc_jit_block *exit_stub(Lowering *l, const Instruction *exit);
void free_stubs(struct Stub *stub);
