// Lowering: a graph becomes one function of libgccjit's, block by block. GCC is then left with
// instruction selection and register allocation. `--dump=c` shows the result, which is roughly:
//
//   v5 = checked-subtract v2 2          w5 = __builtin_ssubl_overflow(v2, 2, &t0);  v5 = t0;
//   v6 = overflowed v5                  v6 = w5;
//   v7 = not v6                         v7 = !v6;
//   guard v7 keeping v2                 if (v7) goto passed; else goto stub;
//
// A guard's stub is its side exit. It stores the values that the interpreter needs, here v2, and
// calls the deoptimizer. This file has the control flow, and expressions.c the other instructions.
#include "jit/worker/lowering.h"

#include <stdio.h>
#include <stdlib.h>

static void declare_function(Lowering *l, const char *name) {
  gcc_jit_param *parameters[MAX_CALL_ARGUMENTS];
  for (int i = 0; i < l->graph->parameter_count; i++)
    parameters[i] = gcc_jit_context_new_param(l->context, NULL, l->types[WORD],
                                              (char[]){'p', (char)('0' + i), '\0'});
  l->function = gcc_jit_context_new_function(l->context, l->location, GCC_JIT_FUNCTION_EXPORTED,
                                             l->types[WORD], name, l->graph->parameter_count,
                                             parameters, false);
}

// All at once, since a jump may lead to a later block.
static void declare_blocks(Lowering *l) {
  for (int i = 0; i < l->graph->blocks.count; i++) {
    char label[16];
    snprintf(label, sizeof label, "block%d", i);
    if (l->graph->blocks.items[i].first)
      l->blocks[i] = gcc_jit_function_new_block(l->function, label);
  }
}

static void lower_guard(Lowering *l, const Instruction *guard) {
  gcc_jit_block *passed = fresh_block(l), *failed = exit_stub(l, guard);
  branch(l, value_of(l, guard->a), CERTAIN, passed, failed);
  l->block = passed;
}

static void lower_in_block(Lowering *l, Ref ref, const Block *block) {
  const Instruction *instruction = at(l, ref);
  switch (instruction->op) {
  case OP_GUARD: return lower_guard(l, instruction);
  case OP_EXIT: return jump(l, exit_stub(l, instruction));
  case OP_JUMP: return jump(l, l->blocks[block->successors[0]]);
  case OP_BRANCH:
    return branch(l, value_of(l, instruction->a), (int)instruction->number,
                  l->blocks[block->successors[0]], l->blocks[block->successors[1]]);
  case OP_RETURN:
    return gcc_jit_block_end_with_return(l->block, l->location, value_of(l, instruction->a));
  default: return lower_instruction(l, ref);
  }
}

static void move_to_line(Lowering *l, const char *path, int line) {
  if (path && line) l->location = gcc_jit_context_new_location(l->context, path, line, 1);
}

void lower_graph(gcc_jit_context *context, const Graph *graph, const char *name, const char *path) {
  size_t count = (size_t)graph->instructions.count;
  Lowering l = {.context = context,
                .graph = graph,
                .types = {[WORD] = gcc_jit_context_get_type(context, GCC_JIT_TYPE_LONG),
                          [FLOAT] = gcc_jit_context_get_type(context, GCC_JIT_TYPE_DOUBLE),
                          [BOOL] = gcc_jit_context_get_type(context, GCC_JIT_TYPE_BOOL)},
                .unsigned_word = gcc_jit_context_get_type(context, GCC_JIT_TYPE_UNSIGNED_LONG),
                .blocks = calloc((size_t)graph->blocks.count, sizeof(gcc_jit_block *)),
                .locals = calloc(count, sizeof(LValue *)),
                .companions = calloc(count, sizeof(LValue *))};
  move_to_line(&l, path, graph->line);
  declare_function(&l, name);
  l.block = fresh_block(&l); // The first to be made is the entry.
  declare_blocks(&l);
  lower_takeovers(&l);
  jump(&l, l.blocks[0]);
  for (int i = 0; i < graph->blocks.count; i++) {
    l.block = l.blocks[i];
    FOR_INSTRUCTIONS (ref, graph, &graph->blocks.items[i]) {
      move_to_line(&l, path, at(&l, ref)->line);
      lower_in_block(&l, ref, &graph->blocks.items[i]);
    }
  }
  free_stubs(l.stubs);
  free(l.blocks);
  free(l.locals);
  free(l.companions);
}
