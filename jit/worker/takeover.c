// On-stack replacement from quick code: a loop that is running there moves into GCC's code at its
// header. This is an optimization, which a first reading can skip.
//
// C has one entry to a function, so the first parameter selects where to start; see Block:
//
//   if (p0 == 4) { v7 = buffer[0]; v9 = buffer[1]; goto block4; }
//   goto block0;
#include "jit/worker/lowering.h"

static void load_live_values(Lowering *l, const Block *header) {
  for (int i = 0; i < header->live_count; i++) {
    Ref ref = l->graph->lists.items[header->live + i];
    Representation representation = at(l, ref)->representation;
    RValue *address = word(l, l->graph->takeover_buffer + (size_t)i * sizeof(Value));
    RValue *stored = gcc_jit_lvalue_as_rvalue(
        memory_at(l, address, l->types[representation == FLOAT ? FLOAT : WORD]));
    RValue *value = cast(l, stored, l->types[representation]);
    assign(l, local_of(l, ref), value);
    // The header starts by setting its own phis from their incoming values.
    if (at(l, ref)->op == OP_PHI) assign(l, incoming_of(l, ref), value);
  }
}

// An ordinary call's first parameter is an address, and so larger than any block's index.
void lower_takeovers(Lowering *l) {
  RValue *selector = gcc_jit_param_as_rvalue(gcc_jit_function_get_param(l->function, 0));
  for (int i = 0; i < l->graph->blocks.count; i++) {
    if (!l->graph->blocks.items[i].is_takeover) continue;
    gcc_jit_block *chosen = fresh_block(l), *other = fresh_block(l);
    branch(l, compare(l, GCC_JIT_COMPARISON_EQ, selector, word(l, (uint64_t)i)), 0, chosen, other);
    l->block = chosen;
    load_live_values(l, &l->graph->blocks.items[i]);
    jump(l, l->blocks[i]);
    l->block = other;
  }
}
