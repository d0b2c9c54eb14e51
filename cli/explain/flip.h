// Finds the smallest change that would have inlined a refused call, by planning again.
//
// Planning reads the profile, so these work only while it is as it was: at EVENT_STARTED.
#pragma once

#include "profile/inlining_options.h"

// Both give NULL if they find nothing, and take what they explore, in nodes, out of `effort`.

// The plan's inlining with other values for its parameters.
const Inlining *flip_by_parameters(const Plan *plan, const Call *call, int64_t *effort);
// A --force-inline flag.
const char *flip_by_force(const Plan *plan, const Call *call, int64_t *effort);
