// A binary heap, for such things as calls that wait for a decision. The highest priority comes out
// first; of equals, the oldest.
#pragma once

#include "interp/heap/heap.h"

typedef struct Waiting {
  void *item;
  double priority;
  int arrival;
} Waiting;

typedef struct PriorityQueue {
  LIST(Waiting) heap;
  int arrivals;
  bool is_newest_first; // Turns the order of equals round.
} PriorityQueue;

void priority_queue_add(PriorityQueue *queue, void *item, double priority);
// NULL if the queue is empty.
void *priority_queue_take(PriorityQueue *queue);
