// Says, at the end of a run, why a trace had nothing to show.
#pragma once

#include "profile/listeners/listeners.h"

// A trace that is on.
typedef struct Flag {
  const char *name; // Without its dashes.
  bool needs_compiler;
  const Logger *logger;
} Flag;

typedef LIST(Flag) Flags;

void watch_silence(Log *log, Flags flags);
