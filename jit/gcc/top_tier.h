// The top tier: libgccjit, in a worker process, compiles the graphs that wait in the queue.
#pragma once

#include "profile/profile.h"

typedef struct TopTier TopTier;

// `keep_code` is NULL, or a library_folder() that keeps each library, with debug information.
// `timeout` is the seconds that GCC may take over one request.
TopTier *top_tier_new(Profile *profile, const char *keep_code, int timeout);
// Installs what has come back, and sends the next batch. Only with --sync does it wait for either.
void top_tier_advance(TopTier *gcc);
void top_tier_stop(TopTier *gcc);
