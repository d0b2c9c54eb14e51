// What the models of other VMs share.
#pragma once

#include "profile/policies/policy.h"
#include "profile/policies/priority_queue.h"
#include "profile/sizes.h"

#include <math.h>

// A size in nodes as another VM would measure it, in whole units.
static inline double scaled_size(int nodes, double factor) {
  return round(nodes * factor);
}

// A call's frequency as HotSpot and V8 count it: for each call of the root's function, even if only
// a loop of it is being compiled.
static inline double frequency_per_invocation(const Plan *plan, const Call *call) {
  const Call *root = plan->root;
  return (double)(call->product * fmaxl(1, root->count) / fmaxl(1, root->target->calls));
}
