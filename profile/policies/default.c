// Trifle's own policy: spend a budget of nodes where it saves the most calls for each node.
#include "profile/policies/policy.h"

enum { BUDGET, TINY, MIN_FREQUENCY, MAX_RECURSION, PARAMETER_COUNT };

static const Parameter parameters[PARAMETER_COUNT] = {
    [BUDGET] = {"budget", 800, "nodes that inlining may add to a compilation", false},
    [TINY] = {"tiny", 12, "a callee of up to this many nodes is inlined even if cold", false},
    [MIN_FREQUENCY] = {"min-frequency", 0.02, "a call is cold below this many calls per root call",
                       true},
    [MAX_RECURSION] = {"max-recursion", 3, "levels of a function inlined into itself", false},
};

static double benefit(Plan *plan, Call *call, const double *values) {
  (void)plan, (void)values;
  // Counts overrate recursion: each level looks as frequent as the last, but fewer calls get there.
  double score = call->frequency / call->size / (1 + call->recursion);
  plan_note(call, "score", score);
  return score;
}

static void decide_call(Plan *plan, Call *call, const double *values) {
  int spent = plan->size - plan->root->size + call->size;
  // Tiny callees may overdraw the budget, but thousands of them must not swamp the compiler.
  bool is_tiny = call->size <= values[TINY] && spent <= 2 * values[BUDGET];
  if (call->recursion > values[MAX_RECURSION])
    plan_refuse_by(plan, call, "recursion too deep", MAX_RECURSION, call->recursion);
  else if (is_tiny && call->recursion == 0)
    plan_accept(plan, call, "tiny");
  else if (call->frequency < values[MIN_FREQUENCY])
    plan_refuse_by(plan, call, "cold", MIN_FREQUENCY, call->frequency);
  else if (spent > values[BUDGET])
    plan_refuse_by(plan, call, "over budget", BUDGET, spent);
  else
    plan_accept(plan, call, "hot");
}

static void decide(Plan *plan, const double *values) {
  decide_greedily(plan, values, (Greedy){benefit, decide_call});
}

const Policy default_policy = {
    "default", "Trifle's own: the most calls saved for each node first, under a budget.",
    parameters, PARAMETER_COUNT, decide};
