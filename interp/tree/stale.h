// Clearing the stale words that would keep garbage alive; see stale.c.
#pragma once

#include "interp/engine.h"

// An interpreted frame that waits for a hook, and so perhaps for compiled code that runs for long.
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

// Brackets a call of a hook.
static inline void begin_pause(Engine *engine, Pause *pause, Frame *frame) {
  *pause = (Pause){frame, engine->pause};
  engine->pause = pause;
  if (LIKELY(engine->collections_at_pause == engine->collections)) return;
  engine->collections_at_pause = engine->collections;
  clear_waiting_frames(engine);
  wipe_stack(DEEP_WIPE);
}

static inline void end_pause(Engine *engine, const Pause *pause) {
  engine->pause = pause->outer;
}
