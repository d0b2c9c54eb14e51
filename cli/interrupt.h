// Stopping a running program on Ctrl-C, SIGTERM or SIGHUP, in time to print the tables and tidy up.
#pragma once

#include "profile/profile.h"

void catch_interrupts(Profile *profile);
// Once the program has ended, an interrupt no longer hurries anything. A second still kills.
void stop_chasing_interrupts(void);
