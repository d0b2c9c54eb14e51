// Moves that happen at once, as those to a block's phis or to a call's arguments do.
#pragma once

#include "jit/quick/cpu.h"

typedef struct Move {
  Place to, from;
} Move;

// No two have the same destination.
void emit_moves(Emitter *e, const Move *moves, int count);
// Those at the end of a block.
void emit_phi_moves(Emitter *e, int block);
