// What inlining a call would remove, found by trial translations; see jit/trial.c.
#pragma once

#include "profile/plan.h"

// Places in a graph, however often each runs.
typedef struct Overheads {
  int checks, allocations, branches;
  int indirect_calls; // Sites that must find out at run time which function they call.
} Overheads;

// What the back end makes of a plan as it stands, in which an undecided call stays a call.
typedef struct TrialResult {
  bool has_failed; // The graph would be too large.
  Overheads left;
  // The Kinds that each argument of the watched call may have; NULL if the code never gets there.
  unsigned *argument_kinds;
} TrialResult;

typedef struct Savings {
  int decision_count; // The plan's, when they were found. They hold until its next decision.
  Overheads removed;
  const unsigned *argument_kinds; // As in a TrialResult.
} Savings;

// Supposes that the call's callers will be inlined, and the calls that supply its arguments. It
// costs one or two translations of the whole plan.
const Savings *call_savings(Plan *plan, Call *call);

static inline int total_overheads(Overheads overheads) {
  return overheads.checks + overheads.allocations + overheads.branches + overheads.indirect_calls;
}
