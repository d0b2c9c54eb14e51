// Starting, limiting and observing the garbage collector, which all engines in a process share.
//
// It is generational. A young collection goes through the nursery alone; see nursery.h. A full one
// has bdwgc, a conservative mark-and-sweep collector, go through the whole heap.
#pragma once

#include "interp/heap/heap.h"

// Names the high end of the stack that the caller now runs on.
void heap_use_stack(void *top);
// Starts the collector, once; later calls do nothing.
void heap_start(void);
void heap_set_limit(size_t bytes);
// Lets the heap grow this much further past its limit, for data that is not the program's.
void heap_lend(size_t bytes);
// Collects far more often than needed and checks the write barrier, to expose a reference that the
// collector cannot see.
void heap_stress(void);

typedef struct Collection {
  bool is_full;
  int64_t started_at, finished_at; // In nanoseconds, by CLOCK_MONOTONIC.
  size_t survived; // In bytes: the young cells or, if it is full, all pages that have a live cell.
  size_t scanned;  // The bytes that a young one has looked at, apart from the stack.
} Collection;

// Is told of each collection, whichever engine caused it. It runs in the middle of some allocation
// or store, so it must not allocate from the heap.
typedef void HeapObserver(void *context, const Collection *collection);
// Replaces the one observer, perhaps with NULL.
void heap_observe(HeapObserver *observer, void *context);
// Whether a cache of this size would leave at least half of the heap's limit free.
bool heap_can_spare(size_t size);

// Whoever is running a program.
typedef struct HeapClient {
  void (*will_collect)(void);             // A chance to let go of what it no longer needs.
  void (*exhausted)(const char *message); // Must not return. It may keep the message.
} HeapClient;

// Replaces the client, and returns the previous one.
const HeapClient *heap_serve(const HeapClient *client);

// These three are for a signal's handler; see interrupt.h. After the first, memory comes from
// malloc() for good.
void heap_stop_collecting(void);
// Whether the collector is in the middle of what may take long.
bool heap_is_busy(void);
// Once collecting has stopped, jumps out of that work, to the allocation that began it.
_Noreturn void heap_abandon_work(void);
