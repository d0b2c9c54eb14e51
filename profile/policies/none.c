// Inlines nothing: the baseline that shows what inlining is worth.
#include "profile/policies/policy.h"

static void refuse_below(Plan *plan, Call *caller) {
  FOR_EACH (call, caller->children) {
    if ((*call)->fate == FATE_UNDECIDED) plan_refuse(plan, *call, "inlining is off");
    if ((*call)->fate == FATE_INLINED) refuse_below(plan, *call); // The user forced it.
  }
}

static void decide(Plan *plan, const double *values) {
  (void)values;
  refuse_below(plan, plan->root);
}

const Policy none_policy = {"none", "Inlines nothing.", NULL, 0, decide};
