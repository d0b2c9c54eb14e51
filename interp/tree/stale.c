// The collector is conservative: it takes any word on the stack for a pointer. One stale word that
// leads to an old cell of a queue or a lazy list keeps every later cell, so memory would grow
// without bound. Such words come from three places, and each is cleared where that costs next to
// nothing.
//
// A variable that is never read again. The interpreter clears those of the running frame at a
// loop's hook, and those of its callers once for each collection.
//
// A copy that was left behind. Whatever passes values on, to a callee, to compiled code or back to
// the interpreter, moves them with take_value().
//
// What an earlier call left on the stack, where a new frame has a gap that it never writes. The
// free stack is wiped at each collection, at a loop's hook, and before the frames that tend to
// last.
#include "interp/tree/stale.h"

#include "interp/tree/liveness.h"

void clear_dead_variables(Frame *frame, const Node *node) {
  const Variables *live = read_after(frame->target, node);
  int slot_count = frame->target->slot_count;
  for (int slot = 0, next = 0; slot < slot_count; slot++) {
    if (next < live->count && live->slots[next] == slot)
      next++;
    else
      frame->slots[slot] = VALUE_UNSET;
  }
  memset(frame->slots + slot_count, 0,
         (size_t)(frame_room(frame->target) - slot_count) * sizeof(Value));
}

// A frame with no site was called by compiled code, and an outer pause leads on from there.
void clear_waiting_frames(Engine *engine) {
  for (const Pause *pause = engine->pause; pause; pause = pause->outer) {
    const Frame *end = pause->outer ? pause->outer->frame : NULL;
    for (const Frame *frame = pause->frame; frame != end && frame->site; frame = frame->caller)
      clear_dead_variables(frame->caller, frame->site);
  }
}
