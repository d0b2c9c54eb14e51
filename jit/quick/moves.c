// Orders moves so that none overwrites what another has yet to read. Moves that form a cycle, such
// as a swap, have no such order, so one value goes through a spare register.
#include "jit/quick/moves.h"

static bool is_still_read(const Move *moves, int count, Place place) {
  for (int i = 0; i < count; i++)
    if (moves[i].from == place) return true;
  return false;
}

// Returns how many are left, which are then at the start of the array.
static int emit_unblocked(Emitter *e, Move *moves, int count) {
  for (int i = count - 1; i >= 0; i--) {
    Move move = moves[i];
    if (move.to != move.from && is_still_read(moves, count, move.to)) continue;
    make_room(e);
    target_move(e, move.to, move.from);
    moves[i] = moves[--count];
  }
  return count;
}

void emit_moves(Emitter *e, Move *moves, int count) {
  while (count > 0) {
    int left = emit_unblocked(e, moves, count);
    if (left == count) { // Only cycles remain, and each place in them is read once.
      target_move(e, target.spare, moves[0].from);
      moves[0].from = target.spare;
    }
    count = left;
  }
}

void emit_phi_moves(Emitter *e, int block) {
  Quick *q = e->q;
  int count = 0;
  FOR_INSTRUCTIONS (ref, q->graph, block_of(q, block)) {
    const Instruction *move = instruction_of(q, ref);
    if (!is_real_move(q, move)) continue;
    Move places = {q->values[move->a].place, q->values[move->b].place};
    obstack_grow(&q->arena, &places, sizeof places);
    count++;
  }
  if (count) emit_moves(e, obstack_finish(&q->arena), count);
}
