// What the heap costs, beyond the price of each cell.
//
// The nursery costs what survives. That is taken to grow with the live data: nothing survives in a
// program that keeps nothing, and a fixed share in one that keeps many nurseries' worth. The same
// data is what outgrows the processor's cache, so reads get slower too.
#include "jit/sim/simulator.h"

#include <sys/param.h>

enum {
  // The live bytes at which each of these costs is half its most.
  HALF_SURVIVING = NURSERY_SIZE / 2,
  HALF_FAR = 8 << 20,
  FIRST_CENSUS = 1 << 18,
  CENSUS_SPACING = 16, // Between two, the program allocates up to this many times what is live.
};

static void pay_for_heap(Simulator *sim, Cost cost, uint64_t thousandths) {
  spend(sim, ACCOUNT_HEAP, cost, thousandths);
}

// In thousandths.
static uint64_t crowding(const Nursery *nursery, uint64_t half) {
  return ONCE * nursery->live / (nursery->live + half);
}

void note_heap_use(Simulator *sim, uint64_t bytes, uint64_t reads) {
  Nursery *nursery = &sim->nursery;
  if (nursery->allocated < NURSERY_SIZE)
    pay_for_heap(sim, COST_FRESH_BYTE, ONCE * MIN(bytes, NURSERY_SIZE - nursery->allocated));
  nursery->allocated += bytes;
  pay_for_heap(sim, COST_SURVIVOR_BYTE, bytes * crowding(nursery, HALF_SURVIVING));
  pay_for_heap(sim, COST_FAR_READ, reads * crowding(nursery, HALF_FAR));
}

// Compiled code would have asked the runtime for the same stores as the interpreter has.
void pay_for_stores(Simulator *sim) {
  StoreTotals *paid = &sim->nursery.stores;
  uint64_t bytes = store_totals.bytes - paid->bytes;
  pay_for_heap(sim, COST_BUFFER, ONCE * (store_totals.count - paid->count));
  pay_for_heap(sim, COST_BUFFER_BYTE, ONCE * bytes);
  note_heap_use(sim, bytes, 0);
  *paid = store_totals;
}

void count_live_data_if_due(Simulator *sim, const Frame *frame, const Node *block) {
  Nursery *nursery = &sim->nursery;
  if (nursery->allocated < MAX(nursery->next_census, FIRST_CENSUS)) return;
  uint64_t live = live_bytes(frame, block, nursery->live),
           spacing = MAX(NURSERY_SIZE, CENSUS_SPACING * live);
  if (live > nursery->most_live) {
    pay_for_heap(sim, COST_KEPT_BYTE, ONCE * (live - nursery->most_live));
    nursery->most_live = live;
  }
  nursery->live = MAX(live, (nursery->live + live) / 2);
  nursery->next_census = nursery->allocated + MIN(spacing, nursery->allocated / 2);
}
