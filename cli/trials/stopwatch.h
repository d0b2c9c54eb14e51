// Tells apart the first call of main, the steady state, and the time spent on compiling.
//
// The first run lasts from parsing until main first returns. The steady state is the median of the
// last half of the calls that --repeat makes. Both are on the engine's clock, real or simulated.
#pragma once

#include "cli/trials/samples.h"
#include "profile/log/log.h"

typedef struct Stopwatch {
  Listener listener;
  Log *log; // If set, it gets the times when the program ends.
  int64_t build_time, lower_time, queue_time, gcc_time;
  int64_t last_compiled_at;
} Stopwatch;

typedef struct Timing {
  Samples calls_ms;   // Of each call of main that returned.
  double first_ms;    // The whole run, if main never returned.
  double steady_ms;   // 0 unless main returned at least twice.
  double compile_ms;  // In both tiers.
  bool is_warming_up; // Code was still being made during the calls that count as steady.
} Timing;

Stopwatch *stopwatch_install(Profile *profile);
// For the shutdown, which comes at `now`.
Timing stopwatch_read(const Stopwatch *stopwatch, const Profile *profile, int64_t now);
