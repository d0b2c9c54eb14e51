// Trial translations, which tell a policy what inlining a call would remove.
#pragma once

#include "profile/policies/trial.h"

// For Backend.try_plan, in any back end.
TrialResult try_plan(const Plan *plan, const Call *watched);

struct Builder;
// The translator calls this at each direct call of a trial, with the operands on the stack.
void watch_call(struct Builder *b, const Target *callee);
