#include "profile/policies/priority_queue.h"

static bool comes_before(Waiting a, Waiting b) {
  return a.priority != b.priority ? a.priority > b.priority : a.arrival < b.arrival;
}

void priority_queue_add(PriorityQueue *queue, void *item, double priority) {
  Waiting added = {item, priority, queue->arrivals};
  queue->arrivals += queue->is_newest_first ? -1 : 1;
  LIST_ADD(queue->heap, added);
  Waiting *heap = queue->heap.items;
  int hole = queue->heap.count - 1;
  for (; hole > 0 && comes_before(added, heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
    heap[hole] = heap[(hole - 1) / 2];
  heap[hole] = added;
}

void *priority_queue_take(PriorityQueue *queue) {
  if (queue->heap.count == 0) return NULL;
  Waiting *heap = queue->heap.items;
  void *first = heap[0].item;
  int count = --queue->heap.count, hole = 0;
  for (int child = 1; child < count; hole = child, child = 2 * hole + 1) {
    if (child + 1 < count && comes_before(heap[child + 1], heap[child])) child++;
    if (comes_before(heap[count], heap[child])) break;
    heap[hole] = heap[child];
  }
  heap[hole] = heap[count];
  return first;
}
