// Most cells die young, so most blocks are empty at the next collection. bdwgc frees such a block
// and later sets it up anew, which costs three times as much as chaining its cells again. So this
// file keeps the empty blocks back, by marking one cell in each, and chains them itself.
//
// The collector takes a kept block for one that is partly in use, and would hand out its cells if
// asked for that kind and size. So recycled blocks are of kinds of their own, and between two
// collections each size either gathers blocks of that kind or reuses them, never both.
#include "interp/values/recycling.h"

#include "interp/values/weak.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>

enum {
  MAX_BLOCKS = 8192,    // Of one size.
  MAX_GRANULES = 6,     // Larger cells are too rare to matter.
  SHORTFALL_SHARE = 8,  // A pool that falls short by this part of itself gathers anew.
  LIVE_FLAGS = 1 << 15, // Blocks that share a flag only look less empty than they are.
};

typedef struct Pool {
  bool is_reusing;
  int count, used; // The first `used` blocks have been handed out since the last collection.
  int shortfall;   // Refills that found no block left.
  char *blocks[MAX_BLOCKS];
} Pool;

// The collector does not scan static data, so the pools keep nothing alive.
static struct {
  int kinds[2]; // Both are indexed by whether the cells are scanned.
  Pool pools[2][MAX_GRANULES + 1];
  bool is_wanted;
  size_t kept_blocks;
  bool is_live[LIVE_FLAGS];
} recycling;

static bool *live_flag(const void *address) {
  return &recycling.is_live[(uintptr_t)address / BLOCK_SIZE % LIVE_FLAGS];
}

static void note_live_cell(void *cell, size_t size, void *unused) {
  (void)size, (void)unused;
  *live_flag(cell) = true;
}

static void keep_empty_blocks(Pool *pool) {
  bool keeps = recycling.is_wanted && pool->shortfall <= pool->used / SHORTFALL_SHARE;
  pool->count = 0;
  for (int i = 0; keeps && i < pool->used; i++) {
    if (*live_flag(pool->blocks[i])) continue;
    GC_set_mark_bit(pool->blocks[i]);
    pool->blocks[pool->count++] = pool->blocks[i];
  }
  recycling.kept_blocks += (size_t)pool->count;
  pool->is_reusing = pool->count > 0;
  pool->used = pool->shortfall = 0;
}

static void on_collection_event(GC_EventType event) {
  if (event != GC_EVENT_RECLAIM_START) return;
  clear_weak_references(); // Before the marks below make dead cells look alive.
  if (recycling.is_wanted) {
    memset(recycling.is_live, 0, sizeof recycling.is_live);
    GC_enumerate_reachable_objects_inner(note_live_cell, NULL);
  }
  recycling.kept_blocks = 0;
  for (size_t granules = 1; granules <= MAX_GRANULES; granules++) {
    keep_empty_blocks(&recycling.pools[false][granules]);
    keep_empty_blocks(&recycling.pools[true][granules]);
  }
}

void start_recycling(void) {
  recycling.kinds[false] = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, false, false);
  recycling.kinds[true] = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, true, true);
  GC_set_on_collection_event(on_collection_event);
}

size_t collect_and_recycle(bool is_mostly_garbage) {
  recycling.is_wanted = is_mostly_garbage;
  GC_gcollect();
  recycling.is_wanted = false;
  return recycling.kept_blocks * BLOCK_SIZE;
}

ALWAYS_INLINE void *chain_cells(char *block, size_t granules, bool clears) {
  typedef uintptr_t Granule __attribute__((vector_size(GRANULE)));
  Granule *cell = (Granule *)block, *last = cell + (BLOCK_SIZE / GRANULE / granules - 1) * granules;
  Granule link = {(uintptr_t)(cell + granules)};
#pragma GCC unroll 4
  for (; cell <= last; cell += granules, link += (Granule){granules * GRANULE}) {
    cell[0] = link;
    for (size_t i = 1; clears && i < granules; i++)
      cell[i] = (Granule){0};
  }
  *last = (Granule){0};
  return block;
}

static void *reuse(char *block, size_t granules, bool is_scanned) {
  if (!is_scanned) return chain_cells(block, granules, false);
  switch (granules) {
  case 2: return chain_cells(block, 2, true);
  case 3: return chain_cells(block, 3, true);
  default: return chain_cells(block, granules, true);
  }
}

static void gather(Pool *pool, void *chain, size_t granules) {
  char *block = (char *)chain - (uintptr_t)chain % BLOCK_SIZE;
  size_t cells = 0;
  for (char *cell = chain; cell >= block && cell < block + BLOCK_SIZE; cell = *(void **)cell)
    cells++;
  if (cells == BLOCK_SIZE / GRANULE / granules && pool->used < MAX_BLOCKS)
    pool->blocks[pool->used++] = block;
}

void *take_cells(size_t granules, bool is_scanned) {
  Pool *pool = granules <= MAX_GRANULES ? &recycling.pools[is_scanned][granules] : NULL;
  if (pool && pool->used < pool->count)
    return reuse(pool->blocks[pool->used++], granules, is_scanned);
  bool gathers = pool && !pool->is_reusing;
  if (pool && pool->is_reusing) pool->shortfall++;
  int usual_kind = is_scanned ? GC_I_NORMAL : GC_I_PTRFREE;
  void *chain;
  GC_generic_malloc_many(granules * GRANULE, gathers ? recycling.kinds[is_scanned] : usual_kind,
                         &chain);
  if (gathers && chain) gather(pool, chain, granules);
  return chain;
}
