// Parallel moves. They are put in an order in which none overwrites what another has yet to read.
// Moves that form a cycle have no such order, so one value goes through a spare register:
//
//   a <- b, b <- a, c <- a      becomes      c <- a;  spare <- b;  b <- a;  a <- spare
#include "jit/quick/moves.h"

// What is still to be done with one place. All zero is nothing.
typedef struct PendingMove {
  int readers;
  bool is_awaited;
  Place source;
} PendingMove;

// Makes the move to this place if nothing needs what it holds. That may free its source in turn.
static void emit_chain(Emitter *e, Place to) {
  while (to >= 0 && e->pending[to].is_awaited && !e->pending[to].readers) {
    Place from = e->pending[to].source;
    make_room(e);
    cpu_move(e, to, from);
    e->pending[to].is_awaited = false;
    if (from >= 0) e->pending[from].readers--;
    to = from;
  }
}

static void break_cycle(Emitter *e, PendingMove *move) {
  Place freed = move->source;
  cpu_move(e, cpu.spare, freed);
  e->pending[freed].readers--;
  e->pending[move->source = cpu.spare].readers++;
  emit_chain(e, freed);
}

void emit_moves(Emitter *e, const Move *moves, int count) {
  if (!e->pending) e->pending = QUICK_NEW(e->q, PendingMove, FIRST_SLOT + e->q->slot_count);
  for (const Move *move = moves; move < moves + count; move++) {
    if (move->to == move->from) continue;
    e->pending[move->to].is_awaited = true;
    e->pending[move->to].source = move->from;
    if (move->from >= 0) e->pending[move->from].readers++;
  }
  for (int i = 0; i < count; i++)
    emit_chain(e, moves[i].to);
  for (int i = 0; i < count; i++)
    if (e->pending[moves[i].to].is_awaited) break_cycle(e, &e->pending[moves[i].to]);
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
