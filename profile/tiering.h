// What the files behind profile.h share.
#pragma once

#include "profile/events.h"

// queue.c
void enqueue(Profile *profile, Unit *unit);
void unqueue(Profile *profile, Unit *unit, const char *reason);
void restart_rates(Profile *profile);
// Installs what has finished compiling, and starts what is next. False if a policy has failed.
bool advance_queue(Profile *profile);

// compilation.c
bool start_compilation(Profile *profile, Unit *unit, Plan *plan);
// Throws away the code, or cancels it if it is not installed yet.
void invalidate(Profile *profile, Compilation *compilation, const char *reason,
                const Rewrite *cause);
// Empties the queue, and cancels what is still compiling.
void cancel_pending(Profile *profile, const char *reason);
void invalidate_for_rewrite(Profile *profile, const Rewrite *rewrite);
void invalidate_for_redefinition(Profile *profile, const Target *replaced);

// splitting.c
void consider_splitting(Profile *profile, const Rewrite *rewrite);
// May give a new frame, and the site that it came from, a clone of its target.
void split_call(Profile *profile, Frame *frame);

// profile.c
// Sets when the interpreter next calls the hook for this unit.
void set_alarm(const Profile *profile, Unit *unit);
// counting.c
void tally_call(Profile *profile, const Frame *frame);
