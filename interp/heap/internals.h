// What the files of this folder share.
#pragma once

#include "interp/heap/collector.h"
#include "interp/heap/nursery.h"

// From this size, clearing or copying a cell is long work, which an interrupt may cut short.
enum { LARGE_CELL = 1 << 20 };

// bdwgc gives each page of small cells, which it calls a heap block, over to one size and kind. The
// first cell is at the page's start.
enum { CELL_WORDS = PAGE_SIZE / GRANULE / 64, PAGE_TABLE_SIZE = 1 << 14 };

// A page in which the nursery has cells. The bitmaps have a bit for each of the page's cells.
typedef struct Page {
  char *start;
  struct Page *next_in_table;
  uint32_t reciprocal; // 2^32 / cell_size, rounded up; or 0 if the cell fills the page.
  uint32_t cell_size;
  uint8_t pages_before; // In a cell of several pages, whose first Page stands for all of them.
  uint8_t contents;
  bool is_listed;
  uint64_t young[CELL_WORDS];   // Young or free. To bdwgc they are all in use.
  uint64_t held[2][CELL_WORDS]; // See nursery.h. One is for the last collection, one for the next.
  struct Page *next;            // Of the same size and contents.
} Page;

extern Page *page_table[PAGE_TABLE_SIZE];

// NULL if the nursery has no cells there. The address may be any word.
static inline Page *page_at(uintptr_t address) {
  Page *page = page_table[address / PAGE_SIZE % PAGE_TABLE_SIZE];
  while (page && address - (uintptr_t)page->start >= PAGE_SIZE)
    page = page->next_in_table;
  return page ? page - page->pages_before : NULL;
}

static inline unsigned cell_index(const Page *page, uintptr_t address) {
  return (unsigned)(address % PAGE_SIZE * page->reciprocal >> 32);
}

static inline bool has_bit(const uint64_t *bitmap, unsigned index) {
  return bitmap[index / 64] >> index % 64 & 1;
}

static inline void flip_bit(uint64_t *bitmap, unsigned index) {
  bitmap[index / 64] ^= (uint64_t)1 << index % 64;
}

static inline bool is_young(uintptr_t address) {
  const Page *page = page_at(address);
  return page && has_bit(page->young, cell_index(page, address));
}

typedef struct Root {
  struct Root *next;
  size_t size;
  uintptr_t words[];
} Root;

// heap.c
const Root *heap_roots(void);
// Before a full collection, which then takes their cells back.
void drop_free_lists(void);

// collector.c
// A chain of cells from bdwgc, linked through their first words. It may collect everything.
void *take_cells(size_t size, Contents contents);
// The same for heap.c. Past MAX_SMALL_CELL it is a single cell.
void *take_old_cells(size_t size, bool is_scanned);
_Noreturn void run_out_of_memory(size_t wanted);
// The size of the cell that bdwgc answers a request with.
size_t size_given_for(size_t size);
// Collects the nursery, unless an interrupt has stopped all collecting.
void collect_nursery(void);
bool has_heap_stopped(void);
// For one of bdwgc's kinds of cell.
bool holds_references(int kind);
// realloc(), for the collector's own data.
void *resize_private(void *memory, size_t size);

// pages.c
// Lets the program allocate this many bytes before the next young collection.
void set_nursery_budget(size_t budget, bool is_stressed);
// After a young collection, when all the cells that are still young are free.
void rewind_nursery(void);
// Leaves every free cell to bdwgc, which is about to sweep.
void release_pages(void);

// tenuring.c
// Makes old each young cell that can be reached, and fills in the collection's sizes.
void tenure_survivors(const void *stack_top, const Root *roots, Collection *collection);
// The start and end of the list of held cells, which must outlive a full collection.
void list_held_cells(void **start, void **end);

// verifier.c
// Aborts if a cell that bdwgc has just marked refers to one that the nursery takes for free.
void verify_barrier(void);
