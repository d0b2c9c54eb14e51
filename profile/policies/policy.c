// What the policies share: their list, their units of size, and the greedy loop.
#include "profile/policies/policy.h"

#include "profile/inlining.h"
#include "profile/profile.h"

#include <math.h>

const Policy *const builtin_policies[] = {
#define X(name) &name##_policy,
    POLICIES(X)
#undef X
        NULL};

bool parameter_takes(const Parameter *parameter, double value) {
  return value >= 0 && value <= MAX_PARAMETER_VALUE &&
         (parameter->is_real || value == floor(value));
}

double scaled_size(int nodes, double factor) {
  return round(nodes * factor);
}

int compiled_size(const Target *target) {
  const Unit *unit = target->unit;
  return unit && unit->compilation ? unit->compilation->plan->size : 0;
}

double frequency_per_invocation(const Plan *plan, const Call *call) {
  const Call *root = plan->root;
  return (double)(call->product * fmaxl(1, root->count) / fmaxl(1, root->target->calls));
}

void refuse_as_cold(Plan *plan, Call *call, int parameter, double factor) {
  plan_note(call, "minFrequency", plan->inlining->values[parameter] * factor);
  plan_refuse_by(plan, call, "cold", parameter, call->frequency / factor);
}

static void offer_children(Plan *plan, Call *caller, const double *values, Greedy greedy,
                           PriorityQueue *queue) {
  FOR_EACH (child, caller->children) {
    Call *call = *child;
    double priority = call->fate == FATE_UNDECIDED ? greedy.priority(plan, call, values) : 0;
    if (call->fate == FATE_UNDECIDED) priority_queue_add(queue, call, priority);
    if (call->fate == FATE_INLINED) offer_children(plan, call, values, greedy, queue);
  }
}

void decide_greedily(Plan *plan, const double *values, Greedy greedy) {
  PriorityQueue queue = {0};
  offer_children(plan, plan->root, values, greedy, &queue);
  for (Call *call; (call = priority_queue_take(&queue));) {
    greedy.decide(plan, call, values);
    if (call->fate == FATE_INLINED) offer_children(plan, call, values, greedy, &queue);
  }
}
