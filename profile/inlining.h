// How a run inlines: the chosen policy and the values of its parameters.
#pragma once

#include "profile/policies/policy.h"

struct Inlining {
  const Policy *policy;
  double *values; // One for each of the policy's parameters.
};

// Reads one "KEY=VALUE". On failure, returns false and a message in `error`.
bool inlining_set(Inlining *inlining, const char *setting, const char **error);
