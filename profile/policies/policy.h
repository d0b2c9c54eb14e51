// What an inlining policy is: a name, some numeric parameters, and a function that decides.
//
// To add one, list it in POLICIES and write its file; docs/extending.md has a short example.
#pragma once

#include "profile/plan.h"

#define POLICIES(X) X(default) X(none) X(truffle) X(graal) X(hotspot) X(v8)

// No parameter is negative or larger than this.
#define MAX_PARAMETER_VALUE 1e15

typedef struct Parameter {
  const char *name;
  double initial;
  const char *meaning;
  bool is_real; // Otherwise it takes whole numbers only.
} Parameter;

typedef struct Policy {
  const char *name;
  const char *summary;
  const Parameter *parameters;
  int parameter_count;
  // Gets a value for each parameter, and a plan whose root is expanded. What it leaves undecided
  // is refused.
  void (*decide)(Plan *plan, const double *values);
} Policy;

#define X(name) extern const Policy name##_policy;
POLICIES(X)
#undef X

extern const Policy *const builtin_policies[]; // Ends with NULL.

bool parameter_takes(const Parameter *parameter, double value);

// The usual order of work: decide the waiting call with the highest priority and, if it is
// inlined, let its own calls wait too. `priority` may also decide a call on the spot, and
// `decide` may inline calls below its own.
typedef struct Greedy {
  double (*priority)(Plan *plan, Call *call, const double *values);
  void (*decide)(Plan *plan, Call *call, const double *values);
} Greedy;

void decide_greedily(Plan *plan, const double *values, Greedy greedy);
