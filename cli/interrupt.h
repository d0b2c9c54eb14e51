// Stopping on Ctrl-C, SIGTERM or SIGHUP, in time to print the results and tidy up. A signal that
// the parent had ignored, as nohup and a shell's `&` do, stays ignored.
#pragma once

#include "profile/profile.h"

// Stops a run whatever else is ignored, and never counts as a second Ctrl-C.
enum { STOP_SIGNAL = SIGALRM };

// Stops the profile's program. With NULL, for a command that only waits for runs, notes the signal.
void catch_interrupts(Profile *profile);
// Once the program has ended, an interrupt no longer hurries anything. A second still kills.
void stop_chasing_interrupts(void);
// Stops the program as a signal would, but the process ends with a status.
void stop_for_closed_pipe(void);
// The first signal that has come, or 0.
int interrupting_signal(void);
// A shell stops its loop or script only if the command dies of the signal; a status will not do.
void die_if_interrupted(void);
