// Tells apart the first call of main, the steady state, and the time spent on compiling.
//
// The first run lasts from parsing until main first returns. The steady state is the median of the
// last half of the calls that --repeat makes. Both are on the engine's clock, real or simulated.
#pragma once

#include "profile/log/log.h"

// At the shutdown, the result gets the times that a Job's `measures` have. If there is a log, it
// shows them.
json_t *stopwatch_install(Profile *profile, Log *log);
