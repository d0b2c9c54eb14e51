// How a run inlines: the chosen policy, the values of its parameters, and the user's overrides.
//
// Functions with an `error` return false or NULL on failure, and leave a message there.
#pragma once

#include "profile/decisions.h"
#include "profile/overrides.h"
#include "profile/policies/policy.h"

struct Inlining {
  const Policy *policy;
  double *values;             // One for each of the policy's parameters.
  Overrides overrides;        // The last that matches a call wins.
  const Decisions *decisions; // For calls that no override matches; may be NULL.
  bool plans_again;           // Whether plans keep what plan_again() needs.
  bool records_properties;    // Whether a decision keeps its call's properties in `Call.seen`.
};

// Reads "POLICY[:KEY=VALUE,...]".
Inlining *inlining_new(const char *text, const char **error);
// A copy that can be changed on its own.
Inlining *inlining_copy(const Inlining *inlining);
// The index of a parameter, or -1.
int inlining_find(const Inlining *inlining, const char *name, const char **error);
// Reads one "KEY=VALUE".
bool inlining_set(Inlining *inlining, const char *setting, const char **error);
// The policy and the parameters that differ from their defaults, as inlining_new() reads them.
const char *inlining_text(const Inlining *inlining);
