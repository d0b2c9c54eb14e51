// Inlines nothing: the baseline that shows what inlining is worth.
#include "profile/policies/policy.h"

static void decide(Plan *plan, const double *values) {
  (void)values;
  plan_refuse_rest(plan, plan->root, "inlining is off");
}

const Policy none_policy = {"none", "Inlines nothing.", NULL, 0, decide};
