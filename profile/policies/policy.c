// What the policies share: their list, a priority queue of calls, and the greedy loop.
#include "profile/policies/policy.h"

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
  return unit && unit->tier == TIER_COMPILED ? unit->compilation->plan->size : 0;
}

static bool comes_before(Waiting a, Waiting b) {
  return a.priority != b.priority ? a.priority > b.priority : a.arrival < b.arrival;
}

void call_queue_add(CallQueue *queue, void *call, double priority) {
  Waiting added = {call, priority, queue->arrivals};
  queue->arrivals += queue->is_newest_first ? -1 : 1;
  LIST_ADD(queue->heap, added);
  Waiting *heap = queue->heap.items;
  int hole = queue->heap.count - 1;
  for (; hole > 0 && comes_before(added, heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
    heap[hole] = heap[(hole - 1) / 2];
  heap[hole] = added;
}

void *call_queue_take(CallQueue *queue) {
  if (queue->heap.count == 0) return NULL;
  Waiting *heap = queue->heap.items;
  void *first = heap[0].call;
  int count = --queue->heap.count, hole = 0;
  for (int child = 1; child < count; hole = child, child = 2 * hole + 1) {
    if (child + 1 < count && comes_before(heap[child + 1], heap[child])) child++;
    if (comes_before(heap[count], heap[child])) break;
    heap[hole] = heap[child];
  }
  heap[hole] = heap[count];
  return first;
}

static void offer_children(Plan *plan, Call *caller, const double *values, Greedy greedy,
                           CallQueue *queue) {
  FOR_EACH (child, caller->children) {
    Call *call = *child;
    if (call->fate != FATE_UNDECIDED) continue;
    double priority = greedy.priority(plan, call, values);
    if (call->fate == FATE_UNDECIDED) call_queue_add(queue, call, priority);
    if (call->fate == FATE_INLINED) offer_children(plan, call, values, greedy, queue);
  }
}

void decide_greedily(Plan *plan, const double *values, Greedy greedy) {
  CallQueue queue = {0};
  offer_children(plan, plan->root, values, greedy, &queue);
  for (Call *call; (call = call_queue_take(&queue));) {
    greedy.decide(plan, call, values);
    if (call->fate == FATE_INLINED) offer_children(plan, call, values, greedy, &queue);
  }
}
