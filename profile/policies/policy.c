// What the policies share: their list, and the greedy loop.
#include "profile/policies/policy.h"

#include "profile/policies/priority_queue.h"

#include <math.h>

#define X(name) &name##_policy,
const Policy *const builtin_policies[] = {POLICIES(X) NULL};
#undef X

bool parameter_takes(const Parameter *parameter, double value) {
  return value >= 0 && value <= MAX_PARAMETER_VALUE &&
         (parameter->is_real || value == floor(value));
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
