// A graph becomes one function, block by block.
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

static void lower_in_block(Lowering *l, Ref ref, const Block *block, gcc_jit_block **blocks) {
  const Instruction *instruction = &l->graph->instructions.items[ref];
  switch (instruction->op) {
  case OP_GUARD: {
    gcc_jit_block *passed = fresh_block(l);
    branch(l, value_of(l, instruction->a), CERTAIN, passed, exit_stub(l, instruction));
    l->block = passed;
    return;
  }
  case OP_EXIT:
    return gcc_jit_block_end_with_jump(l->block, l->location, exit_stub(l, instruction));
  case OP_JUMP:
    return gcc_jit_block_end_with_jump(l->block, l->location, blocks[block->successors[0]]);
  case OP_BRANCH:
    return branch(l, value_of(l, instruction->a), (int)instruction->number,
                  blocks[block->successors[0]], blocks[block->successors[1]]);
  case OP_RETURN:
    return gcc_jit_block_end_with_return(l->block, l->location, value_of(l, instruction->a));
  default: return lower_instruction(l, ref);
  }
}

static void load_live_values(Lowering *l, const Block *header) {
  for (int i = 0; i < header->live_count; i++) {
    Ref ref = l->graph->lists.items[header->live + i];
    Representation representation = l->graph->instructions.items[ref].representation;
    RValue *address = word(l, l->graph->takeover_buffer + (size_t)i * sizeof(Value));
    RValue *stored = gcc_jit_lvalue_as_rvalue(
        memory_at(l, address, l->types[representation == FLOAT ? FLOAT : WORD]));
    RValue *value = cast(l, stored, l->types[representation]);
    assign(l, local_of(l, ref), value);
    // The header's own phis have yet to take what was moved to them.
    if (l->graph->instructions.items[ref].op == OP_PHI)
      assign(l, second_of(l, ref, representation), value);
  }
}

// An ordinary call's first parameter is an address, and so larger than any block's index.
static void lower_takeovers(Lowering *l, gcc_jit_block **blocks) {
  RValue *selector = gcc_jit_param_as_rvalue(gcc_jit_function_get_param(l->function, 0));
  for (int i = 0; i < l->graph->blocks.count; i++) {
    if (!l->graph->blocks.items[i].is_takeover) continue;
    gcc_jit_block *chosen = fresh_block(l), *other = fresh_block(l);
    branch(l,
           gcc_jit_context_new_comparison(l->context, l->location, GCC_JIT_COMPARISON_EQ, selector,
                                          word(l, (uint64_t)i)),
           0, chosen, other);
    l->block = chosen;
    load_live_values(l, &l->graph->blocks.items[i]);
    gcc_jit_block_end_with_jump(chosen, l->location, blocks[i]);
    l->block = other;
  }
  gcc_jit_block_end_with_jump(l->block, l->location, blocks[0]);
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
                .values = calloc(count, sizeof(LValue *)),
                .seconds = calloc(count, sizeof(LValue *))};
  move_to_line(&l, path, graph->line);
  declare_function(&l, name);
  l.block = fresh_block(&l); // The first to be made is the entry.
  gcc_jit_block **blocks = calloc((size_t)graph->blocks.count, sizeof(gcc_jit_block *));
  for (int i = 0; i < graph->blocks.count; i++) {
    char label[16];
    snprintf(label, sizeof label, "block%d", i);
    if (graph->blocks.items[i].first) blocks[i] = gcc_jit_function_new_block(l.function, label);
  }
  lower_takeovers(&l, blocks);
  for (int i = 0; i < graph->blocks.count; i++) {
    l.block = blocks[i];
    FOR_INSTRUCTIONS (ref, graph, &graph->blocks.items[i]) {
      move_to_line(&l, path, graph->instructions.items[ref].line);
      lower_in_block(&l, ref, &graph->blocks.items[i], blocks);
    }
  }
  free_stubs(l.stubs);
  free(blocks);
  free(l.values);
  free(l.seconds);
}
