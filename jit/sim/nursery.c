// What the heap costs, beyond the price of each cell.
//
// A young collection costs what survives it. So whenever the program has allocated a nursery's
// worth, a census finds the live data that is new since the last. The more is live, the less of it
// fits in the processor's cache, so reads get slower too.
#include "jit/sim/simulator.h"

#include <sys/param.h>

enum {
  CACHED_BYTES = 512 << 10, // What the processor's second cache holds.
  HALF_FAR = 8 << 20,       // The live bytes at which a read costs half its most.
  FIRST_CENSUS = 1 << 18,
};

void note_heap_use(Simulator *sim, uint64_t bytes, uint64_t reads) {
  Nursery *nursery = &sim->nursery;
  if (nursery->allocated < NURSERY_SIZE)
    spend(sim, ACCOUNT_HEAP, COST_FRESH_BYTE, ONCE * MIN(bytes, NURSERY_SIZE - nursery->allocated));
  nursery->allocated += bytes;
  uint64_t live = nursery->live.bytes;
  spend(sim, ACCOUNT_HEAP, COST_FAR_READ, reads * (ONCE * live / (live + HALF_FAR)));
}

// The processor hides most cache misses by running ahead, which a mispredicted branch prevents.
void note_surprise(Simulator *sim) {
  uint64_t live = sim->nursery.live.bytes;
  if (live > CACHED_BYTES)
    spend(sim, ACCOUNT_HEAP, COST_FAR_SURPRISE, ONCE - ONCE * CACHED_BYTES / live);
}

// Compiled code would have asked the runtime for the same stores as the interpreter has.
void pay_for_stores(Simulator *sim) {
  StoreTotals *paid = &sim->nursery.stores;
  uint64_t bytes = store_totals.bytes - paid->bytes;
  spend(sim, ACCOUNT_HEAP, COST_BUFFER, ONCE * (store_totals.count - paid->count));
  spend(sim, ACCOUNT_HEAP, COST_BUFFER_BYTE, ONCE * bytes);
  note_heap_use(sim, bytes, 0);
  *paid = store_totals;
}

// Until the nursery first fills, a census only measures. And a large one is slow, so the program
// must allocate as much as is live before the next.
void collect_if_due(Simulator *sim, const Frame *frame, const Node *block) {
  Nursery *nursery = &sim->nursery;
  if (nursery->allocated < MAX(nursery->next_census, FIRST_CENSUS)) return;
  LiveData *live = &nursery->live;
  *live = take_census(frame, block, live);
  if (live->bytes > nursery->most_live) {
    spend(sim, ACCOUNT_HEAP, COST_KEPT_BYTE, ONCE * (live->bytes - nursery->most_live));
    nursery->most_live = live->bytes;
  }
  if (nursery->allocated < NURSERY_SIZE) {
    live->sample.count = 0;
    nursery->next_census = MIN(2 * nursery->allocated, NURSERY_SIZE);
  } else {
    spend(sim, ACCOUNT_HEAP, COST_SURVIVOR_BYTE, ONCE * live->new_bytes);
    nursery->next_census = nursery->allocated + MAX(NURSERY_SIZE, live->bytes);
  }
}
