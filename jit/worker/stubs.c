// Side exits. Each stores its Exit's address and its values in the exit buffer, and then tail-calls
// the deoptimizer. The rest of this file is an optimization, which a first reading can skip.
//
// Exits are many and never hot, so what matters is how long GCC takes over them. Neighbouring ones
// mostly save the same values, so they share their stores, in a trie. For (a, b) and (a, b, c):
//
//   exit2:  buffer[0] = 2nd Exit;  buffer[3] = c;  goto ab;
//   exit1:  buffer[0] = 1st Exit;                  goto ab;
//   ab:     buffer[2] = b;  buffer[1] = a;  return handler(buffer);
#include "jit/worker/lowering.h"

#include <stdlib.h>

typedef struct Stub {
  Ref value;
  gcc_jit_block *block;
  struct Stub *first_child, *sibling;
} Stub;

static gcc_jit_block *store_and_jump(Lowering *l, int index, RValue *value, gcc_jit_block *next) {
  gcc_jit_block *block = fresh_block(l);
  gcc_jit_type *type = gcc_jit_rvalue_get_type(value);
  if (type == l->types[BOOL]) value = cast(l, value, type = l->types[WORD]);
  LValue *place =
      memory_at(l, word(l, l->graph->exit_buffer + (size_t)index * sizeof(Value)), type);
  gcc_jit_block_add_assignment(block, l->location, place, value);
  gcc_jit_block_end_with_jump(block, l->location, next);
  return block;
}

static Stub *root_stub(Lowering *l) {
  if (l->stubs) return l->stubs;
  l->stubs = calloc(1, sizeof(Stub));
  l->stubs->block = fresh_block(l);
  RValue *buffer = word(l, l->graph->exit_buffer);
  RValue *call = call_address(l, word(l, l->graph->exit_handler), l->types[WORD], &buffer, 1);
  gcc_jit_rvalue_set_bool_require_tail_call(call, true);
  gcc_jit_block_end_with_return(l->stubs->block, l->location, call);
  return l->stubs;
}

static Stub *child_stub(Lowering *l, Stub *parent, int index, Ref value) {
  for (Stub *child = parent->first_child; child; child = child->sibling)
    if (child->value == value) return child;
  Stub *child = malloc(sizeof(Stub));
  *child = (Stub){value, store_and_jump(l, index, value_of(l, value), parent->block), NULL,
                  parent->first_child};
  return parent->first_child = child;
}

gcc_jit_block *exit_stub(Lowering *l, const Instruction *exit) {
  if (exit->number == l->last_exit) return l->last_stub;
  Stub *stub = root_stub(l);
  for (int i = 0; i < exit->list_size; i++)
    stub = child_stub(l, stub, i + 1, l->graph->lists.items[exit->list + i]);
  l->last_exit = exit->number;
  return l->last_stub = store_and_jump(l, 0, word(l, (uint64_t)exit->number), stub->block);
}

void free_stubs(Stub *stub) {
  for (Stub *next; stub; stub = next) {
    next = stub->sibling;
    free_stubs(stub->first_child);
    free(stub);
  }
}
