// The nursery: where a program's values start, and where most of them end.
//
// A young cell comes from bumping a pointer. A young collection marks those that can still be
// reached, from the stack and from the old cells that have been written to. They become old where
// they stand, and the rest is used again at no cost. Nothing ever moves, so compiled code needs no
// stack maps and may hold any address.
//
// The price is the write barrier: the collector must hear of every young reference that goes into
// an old cell. There are three ways to tell it, and one case that needs none.
//
//   note_store()    and note_element_store(), for objects and arrays. They test WATCHED.
//   store_value()   for a store to anywhere else, such as a dictionary or the engine's data.
//   keep_cell()     for a reference that the engine stores once, and for long.
//   nothing         to fill in a young cell whose address has been on the stack ever since it was
//                   made. Such a cell is *held*; see below.
//
// Code may take a cell, then allocate a value for it, and only then store that. A collection in
// between makes the cell old, and the store has no barrier. So a cell that the stack points at as
// it becomes old is looked at again by each collection, up to the first to find it off the stack.
// The rule does not cover a cell that was read back from the heap, or one that was never young.
#pragma once

#include "interp/heap/heap.h"

typedef enum Contents {
  HOLDS_BYTES, // Not zeroed.
  HOLDS_VALUES,
  HOLDS_HEADER, // Values, after a first word that has the bit WATCHED.
  CONTENTS_COUNT
} Contents;

// Set while a store to the cell must be reported: when it is old, and has had none since the last
// young collection.
#define WATCHED ((uint64_t)1 << 63)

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

// Any size. Past MAX_YOUNG_CELL the cell is old from the start, and so needs the barrier.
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
// Clears WATCHED until the next young collection, which looks at the cell's first `count` words and
// at the `extra` ones elsewhere.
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
