// The nursery: where a program's values start, and where most of them end.
//
// A young cell comes from bumping a pointer. A young collection marks those that can still be
// reached. They become old where they stand, and the rest is used again at no cost. Nothing ever
// moves, so compiled code needs no stack maps and may hold any address.
//
// A young collection does not go through the old cells, so it would miss a reference from one:
//
//   list = new();         A collection finds `list` on the stack, and makes it old.
//   list.head = new();    Only the old `list` points at this young object.
//
// So each store has a write barrier. It adds `list` to the remembered set, where the next young
// collection starts along with the stack and the roots. C code has three forms of it:
//
//   note_store()    and note_element_store(), for objects and arrays. They test NEEDS_BARRIER.
//   store_value()   for a store to anywhere else, such as a dictionary or the engine's data.
//   keep_cell()     for a reference that the engine stores once, and for long.
//
// Filling in a new cell needs no barrier, as long as its address has been on the stack ever since
// it was made. Yet allocating what goes into it may start a collection, which makes it old. So a
// cell that the stack points at as it becomes old is held: each collection scans it again, up to
// the first that finds it off the stack. This covers only cells of up to MAX_SHARING_CELL bytes.
#pragma once

#include "interp/heap/heap.h"

typedef enum Contents {
  HOLDS_BYTES, // Not zeroed.
  HOLDS_VALUES,
  HOLDS_HEADER, // Values, after a first word that has the bit NEEDS_BARRIER.
  CONTENTS_COUNT
} Contents;

// Set while a store to the cell must be reported: when it is old, and has had none since the last
// young collection.
#define NEEDS_BARRIER ((uint64_t)1 << 63)

// Cells share a page up to the first size, with a class for each number of granules. Larger ones
// take whole pages, with a class for each number of those, and are never held.
enum { MAX_SHARING_CELL = 2048, PAGE_SIZE = 4096, MAX_YOUNG_CELL = 32 * PAGE_SIZE };
enum { SIZE_CLASS_COUNT = 1 + MAX_SHARING_CELL / GRANULE + MAX_YOUNG_CELL / PAGE_SIZE };

// Large enough for most cells to die in, and small enough to be marked in a few milliseconds.
enum { NURSERY_SIZE = 4 << 20 };

// Free cells of one size, side by side. Compiled code takes from these too.
typedef struct FreeRun {
  char *next, *limit;
} FreeRun;

extern FreeRun young_runs[CONTENTS_COUNT][SIZE_CLASS_COUNT];

// Points a run that is used up at more cells, and returns the first. It may collect.
char *refill_run(FreeRun *run);

// For up to MAX_SMALL_CELL bytes. A larger size must be rounded, as allocate_store() does.
static inline void *allocate_young(Contents contents, size_t size) {
  size_t granules = (size + GRANULE - 1) / GRANULE;
  FreeRun *run = &young_runs[contents][granules];
  char *cell = LIKELY(run->next != run->limit) ? run->next : refill_run(run);
  run->next = cell + granules * GRANULE;
  return cell;
}

// For a backing store, such as an array's elements, of any size. Past MAX_YOUNG_CELL the cell is
// old from the start, and so needs the barrier.
void *allocate_store(Contents contents, size_t size);

// The stores of arrays, long strings and large integers so far, which the simulator charges.
typedef struct StoreTotals {
  uint64_t count, bytes;
} StoreTotals;

extern StoreTotals store_totals;

// Returns the size.
static inline size_t count_store(size_t size) {
  store_totals.count++;
  store_totals.bytes += size;
  return size;
}

// Points `*place` at a new store of `size` bytes, which starts with the `used` bytes of the old
// one.
void grow_store(void *place, size_t used, size_t size);

// The barrier's slow paths. Each has the next young collection look at some words, whatever they
// hold by then. It may start that collection itself, so it comes after the store.
void remember_slot(const void *slot);
void remember_in_large_store(const Value *slot); // Of more than MAX_SHARING_CELL bytes.
void remember_words(const void *start, size_t count);
// Clears NEEDS_BARRIER until the next young collection, which looks at the cell's first `count`
// words and at the `extra` ones elsewhere.
void remember_cell(void *cell, size_t count, const Value *extra, size_t extra_count);

static inline Value store_value(Value *slot, Value value) {
  *slot = value;
  if (is_cell(value)) remember_slot(slot);
  return value;
}

// The cell will survive the next young collection. Returns it.
void *keep_cell(void *cell);

static inline Value keep_value(Value value) {
  return is_cell(value) ? (Value)keep_cell((void *)value) : value;
}
