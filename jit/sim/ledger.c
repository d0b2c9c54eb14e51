// Keeps the books behind the virtual clock.
//
// A probe only adds its stretch's price to the clock and counts down. When the count runs out, the
// runs so far are entered in the ledger and the stretch is priced again, since interpreted nodes
// change as they specialize.
#include "jit/sim/simulator.h"

enum { MAX_RUNS_AT_ONE_PRICE = 1 << 14, DROP_INTERVAL = 1024 };
#define FIRST_SAMPLE_TIME 1000000000 // 1 ms; each later one is at half as much again.

static uint64_t price_of(const Simulator *sim, const Work *work) {
  unsigned __int128 price = 0;
  for (int class = 0; class < WORK_CLASS_COUNT; class ++)
    price += (unsigned __int128)work->of[class] * sim->costs.of[class];
  return (uint64_t)(price / ONCE);
}

static void enter_runs(Ledger *ledger, const Stretch *stretch) {
  const Spot *spot = &stretch->context->spots[stretch->block->index];
  int runs = stretch->runs - spot->runs_left;
  Account account = stretch->context->compilation ? ACCOUNT_COMPILED : ACCOUNT_INTERPRETER;
  ledger->spent[account] += spot->price * (uint64_t)runs;
  ledger->progress += (double)stretch->interpreted_price * runs;
  for (int class = 0; class < WORK_CLASS_COUNT; class ++)
    ledger->counts[class] += (double)stretch->work.of[class] * runs / ONCE;
}

Ledger current_ledger(const Simulator *sim) {
  Ledger ledger = sim->settled;
  FOR_EACH (stretch, sim->stretches)
    enter_runs(&ledger, *stretch);
  for (Cost cost = 0; cost < COST_COUNT; cost++) {
    Account account = cost == COST_BUILD   ? ACCOUNT_BUILDING
                      : cost == COST_DEOPT ? ACCOUNT_DEOPT
                                           : ACCOUNT_CALLS;
    ledger.spent[account] += sim->paid[cost] * sim->costs.of[cost];
    ledger.counts[cost] += (double)sim->paid[cost];
  }
  return ledger;
}

void simulator_count_costs(const Backend *backend, double counts[COST_COUNT]) {
  Ledger ledger = current_ledger((const Simulator *)backend);
  memcpy(counts, ledger.counts, sizeof ledger.counts);
}

Sample current_sample(const Simulator *sim) {
  Ledger ledger = current_ledger(sim);
  return (Sample){sim->now, ledger.spent[ACCOUNT_COMPILED] + ledger.spent[ACCOUNT_CALLS],
                  ledger.progress};
}

static void sample_if_due(Simulator *sim) {
  if (!sim->next_sample) sim->next_sample = FIRST_SAMPLE_TIME;
  if (sim->now < sim->next_sample) return;
  LIST_ADD(sim->samples, current_sample(sim));
  while (sim->next_sample <= sim->now && sim->next_sample < UINT64_MAX / 2)
    sim->next_sample += sim->next_sample / 2;
}

// Settles the stretches of replaced functions, whose trees the list would else keep for ever. One
// that runs again after all starts afresh.
static void drop_stale_stretches(Simulator *sim) {
  int kept = 0;
  for (int i = 0; i < sim->stretches.count; i++) {
    Stretch *stretch = sim->stretches.items[i];
    sim->stretches.items[i] = NULL;
    if (target_is_stale(stretch->context->target)) {
      enter_runs(&sim->settled, stretch);
      Spot *spot = &stretch->context->spots[stretch->block->index];
      spot->stretch = NULL;
      spot->runs_left = 0;
    } else {
      sim->stretches.items[kept++] = stretch;
    }
  }
  sim->stretches.count = kept;
  sim->next_drop = 2 * kept + DROP_INTERVAL;
}

void renew_price(Simulator *sim, Context *context, const Node *block) {
  sample_if_due(sim);
  if (sim->stretches.count >= sim->next_drop) drop_stale_stretches(sim);
  Spot *spot = &context->spots[block->index];
  Stretch *stretch = spot->stretch;
  if (stretch) {
    enter_runs(&sim->settled, stretch);
    if (stretch->runs < MAX_RUNS_AT_ONE_PRICE) stretch->runs *= 2;
  } else {
    stretch = spot->stretch = NEW(Stretch);
    *stretch = (Stretch){.context = context, .block = block, .runs = 1};
    LIST_ADD(sim->stretches, stretch);
  }
  Work interpreted = work_of_stretch(NULL, block);
  stretch->interpreted_price = price_of(sim, &interpreted);
  stretch->work = context->compilation ? work_of_stretch(context, block) : interpreted;
  spot->price = price_of(sim, &stretch->work);
  spot->runs_left = stretch->runs;
}
