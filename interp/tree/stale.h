// Care for the collector, which a first reading can skip: clearing the stale words on the stack
// that would keep garbage alive. stale.c says where they come from.
#pragma once

#include "interp/engine.h"

// Marks an interpreted frame that waits for a hook, and so perhaps for compiled code that runs for
// long. A collection finds the waiting frames through these.
typedef struct Pause {
  Frame *frame;
  struct Pause *outer;
} Pause;

// Clears what a frame holds and will not read once `node` is done.
void clear_dead_variables(Frame *frame, const Node *node);
// Clears the dead variables of all frames that wait for a call from the paused ones to return.
void clear_waiting_frames(Engine *engine);

// Goes before a tail call to a function whose C frame may last for long, such as a loop's. It
// zeroes the words that the frame will take up, since the function does not write them all.
#define WIPE_NEXT_FRAME(words)     \
  do {                             \
    Value next_frame[words];       \
    wipe_words(next_frame, words); \
  } while (0)

// Goes before a call of a hook or of machine code, and end_pause() after it.
static inline void begin_pause(Engine *engine, Pause *pause, Frame *frame) {
  *pause = (Pause){frame, engine->pause};
  engine->pause = pause;
  if (LIKELY(engine->collections_at_pause == engine->collections)) return;
  engine->collections_at_pause = engine->collections;
  clear_waiting_frames(engine);
  wipe_stack(DEEP_WIPE);
}

// The same for the loop hook. The loop may last, so its own frame is cleared too.
ALWAYS_INLINE void begin_loop_pause(Engine *engine, Pause *pause, Frame *frame, const Node *loop) {
  begin_pause(engine, pause, frame);
  clear_dead_variables(frame, loop->children[STEP]);
  wipe_stack(SHALLOW_WIPE);
}

static inline void end_pause(Engine *engine, const Pause *pause) {
  engine->pause = pause->outer;
}
