// Orders moves so that none overwrites what another has yet to read. Moves that form a cycle, such
// as a swap, have no such order, so one value goes through a spare register.
#include "jit/quick/moves.h"

// What is still to be done with one place. All zero is nothing.
typedef struct Traffic {
  int readers;
  bool is_awaited;
  Place source;
} Traffic;

// Makes the move to this place if nothing needs what it holds. That may free its source in turn.
static void emit_chain(Emitter *e, Place to) {
  while (to >= 0 && e->traffic[to].is_awaited && !e->traffic[to].readers) {
    Place from = e->traffic[to].source;
    make_room(e);
    target_move(e, to, from);
    e->traffic[to].is_awaited = false;
    if (from >= 0) e->traffic[from].readers--;
    to = from;
  }
}

static void break_cycle(Emitter *e, Traffic *move) {
  Place freed = move->source;
  target_move(e, target.spare, freed);
  e->traffic[freed].readers--;
  e->traffic[move->source = target.spare].readers++;
  emit_chain(e, freed);
}

void emit_moves(Emitter *e, const Move *moves, int count) {
  if (!e->traffic) e->traffic = QUICK_NEW(e->q, Traffic, FIRST_SLOT + e->q->slot_count);
  for (const Move *move = moves; move < moves + count; move++) {
    if (move->to == move->from) continue;
    e->traffic[move->to].is_awaited = true;
    e->traffic[move->to].source = move->from;
    if (move->from >= 0) e->traffic[move->from].readers++;
  }
  for (int i = 0; i < count; i++)
    emit_chain(e, moves[i].to);
  for (int i = 0; i < count; i++)
    if (e->traffic[moves[i].to].is_awaited) break_cycle(e, &e->traffic[moves[i].to]);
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
