// Keeps a function from being compiled over and over, which is known as a deoptimization loop.
// This only saves time, and a first reading can skip it.
#pragma once

#include "profile/instruments.h"

typedef struct Backoff {
  int invalidations;
  // The rest is for a function only.
  int surprises;     // See count_surprise().
  bool was_compiled; // It, one of its loops or one of its clones.
  int wasted_bodies; // Earlier definitions that were compiled. Each doubles the first threshold.
} Backoff;

// Each of these sets a later threshold: for a unit that has lost its code,
void back_off_after_invalidation(Unit *unit);
// for the body that replaces one that was compiled,
void back_off_after_redefinition(const Target *replaced);
// and for a new loop or clone of such a body.
void back_off_like_original(Unit *unit);

// Takes note that a rewrite in this function has cost some code. May rewrite more of its nodes.
void count_surprise(Unit *unit, const Rewrite *rewrite);
