// Standard input, kept as the program reads it, so that later runs can read the same.
#pragma once

#include "interp/syntax/source.h"

#include <stdio.h>

typedef struct Replay {
  FILE *stream; // For the first run. It can be rewound.
  LIST(char) bytes;
  int position;
} Replay;

// The collector does not see the stream's pointer to it, so the caller must keep one.
Replay *replay_new(void);
// What has been read so far.
Source *replay_text(const Replay *replay);
