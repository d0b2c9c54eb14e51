// Say that the plan has 10 guards while the call stays a call, the callee has 6 when it is compiled
// alone, and the plan has 12 with the call inlined. Then inlining saves 10 + 6 - 12 = 4 guards.
// That takes in both what the arguments tell the callee, and what its result tells the caller.
#include "profile/policies/trial.h"

#include "profile/policies/arguments.h"
#include "profile/profile.h"

static TrialResult try(const Plan *plan, const Call *watched) {
  const Profile *profile = plan->root->target->engine->profile;
  return profile->backend->try_plan(plan, watched);
}

static TrialResult try_alone(const Call *call) {
  Call root = *call;
  root.parent = NULL;
  root.site = NULL;
  return try(&(Plan){.root = &root, .size = call->size}, NULL);
}

// The last trial of the plan as it stands, which serves all the calls that are waiting in it.
typedef struct PlanTrial {
  int plan_size;
  TrialResult result;
} PlanTrial;

static TrialResult try_as_planned(Plan *plan) {
  if (!plan->trial) plan->trial = NEW(PlanTrial);
  if (plan->trial->plan_size != plan->size) *plan->trial = (PlanTrial){plan->size, try(plan, NULL)};
  return plan->trial->result;
}

static Savings compare(Plan *plan, Call *call, bool is_as_planned) {
  Fate fate = call->fate;
  call->fate = FATE_INLINED;
  plan_find_calls(plan, call);
  TrialResult together = try(plan, call);
  call->fate = FATE_REFUSED;
  TrialResult without = is_as_planned ? try_as_planned(plan) : try(plan, NULL);
  call->fate = fate;
  TrialResult alone = try_alone(call);

  Savings savings = {.argument_kinds = together.argument_kinds};
  bool is_reached = together.argument_kinds;
  if (!is_reached || together.has_failed || without.has_failed || alone.has_failed) return savings;
#define REMOVED(what) (without.left.what + alone.left.what - together.left.what)
  savings.removed = (Overheads){REMOVED(checks), REMOVED(allocations), REMOVED(branches),
                                REMOVED(indirect_calls)};
#undef REMOVED
  return savings;
}

// Marks an undecided call and its callers as inlined, and lists them so that this can be undone.
static void suppose(Plan *plan, Call *call, CallList *supposed) {
  for (; call->fate == FATE_UNDECIDED; call = call->parent) {
    call->fate = FATE_INLINED;
    plan_find_calls(plan, call);
    LIST_ADD(*supposed, call);
  }
}

const Savings *call_savings(Plan *plan, Call *call) {
  if (call->fate == FATE_INDIRECT) return NEW(Savings);
  if (call->savings && call->savings->decision_count == plan->decision_count) return call->savings;
  CallList suppliers = find_suppliers(plan, call), supposed = {0};
  suppose(plan, call->parent, &supposed);
  FOR_EACH (supplier, suppliers)
    suppose(plan, *supplier, &supposed);
  Savings *savings = NEW(Savings);
  *savings = compare(plan, call, !supposed.count && call->fate != FATE_INLINED);
  savings->decision_count = plan->decision_count;
  FOR_EACH (other, supposed)
    (*other)->fate = FATE_UNDECIDED;
  return call->savings = savings;
}
