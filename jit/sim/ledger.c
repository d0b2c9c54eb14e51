// Keeps the books behind the virtual clock.
//
// A probe only adds its stretch's price to the clock and counts down. When the count runs out, the
// runs so far are entered in the ledger and the stretch is priced again, since interpreted nodes
// change as they specialize. That is also when quick code reports its heat.
#include "jit/sim/simulator.h"

#include <sys/param.h>

enum { MAX_RUNS_AT_ONE_PRICE = 1 << 14, DROP_INTERVAL = 1024 };
#define FIRST_POINT_TIME 100000000 // 0.1 ms; each later one is at half as much again.

static const Account accounts[TIER_COUNT] = {[TIER_INTERPRETER] = ACCOUNT_INTERPRETER,
                                             [TIER_QUICK] = ACCOUNT_QUICK,
                                             [TIER_GCC] = ACCOUNT_GCC};

void spend(Simulator *sim, Account account, Cost cost, uint64_t thousandths) {
  uint64_t each = sim->costs.of[cost];
  uint64_t time = thousandths / ONCE * each + thousandths % ONCE * each / ONCE;
  sim->now += time;
  sim->settled.spent[account] += time;
  sim->settled.counts[cost] += (double)thousandths / ONCE;
  sim->settled.progress += (double)time;
}

void spend_running(Simulator *sim, Cost cost, uint64_t times) {
  Tier tier = sim->context ? compilation_tier(sim->context->compilation) : TIER_INTERPRETER;
  spend(sim, accounts[tier], cost, ONCE * times);
}

static uint64_t price_of(const Simulator *sim, const Work *work) {
  unsigned __int128 price = 0;
  for (Cost cost = 0; cost < COST_COUNT; cost++)
    price += (unsigned __int128)work->of[cost] * sim->costs.of[cost];
  return (uint64_t)(price / ONCE);
}

static void enter_runs(Ledger *ledger, const Stretch *stretch) {
  const Spot *spot = &stretch->context->spots[stretch->head->index];
  int runs = stretch->runs - spot->runs_left;
  ledger->spent[accounts[stretch->tier]] += spot->price * (uint64_t)runs;
  ledger->progress += (double)stretch->interpreted_price * runs;
  for (Cost cost = 0; cost < COST_COUNT; cost++)
    ledger->counts[cost] += (double)stretch->work.of[cost] * runs / ONCE;
}

static Account account_of(Cost cost) {
  switch (cost) {
  case COST_PARSE:
  case COST_REWRITE: return ACCOUNT_INTERPRETER;
  case COST_PLAN:
  case COST_BUILD: return ACCOUNT_BUILDING;
  case COST_LOWER:
  case COST_PLACE: return ACCOUNT_LOWERING;
  case COST_DEOPT: return ACCOUNT_DEOPT;
  default: return ACCOUNT_CALLS;
  }
}

Ledger current_ledger(const Simulator *sim) {
  Ledger ledger = sim->settled;
  FOR_EACH (stretch, sim->stretches)
    enter_runs(&ledger, *stretch);
  for (Cost cost = 0; cost < COST_COUNT; cost++) {
    ledger.spent[account_of(cost)] += sim->paid[cost] * sim->costs.of[cost];
    ledger.counts[cost] += (double)sim->paid[cost];
  }
  return ledger;
}

void simulator_count_costs(const Backend *backend, double counts[COST_COUNT]) {
  Ledger ledger = current_ledger((const Simulator *)backend);
  memcpy(counts, ledger.counts, sizeof ledger.counts);
}

CurvePoint current_point(const Simulator *sim) {
  Ledger ledger = current_ledger(sim);
  const uint64_t *spent = ledger.spent;
  return (CurvePoint){sim->now, spent[ACCOUNT_QUICK] + spent[ACCOUNT_GCC] + spent[ACCOUNT_CALLS],
                      spent[ACCOUNT_GCC], ledger.progress};
}

static void add_point_if_due(Simulator *sim) {
  if (!sim->next_point_at) sim->next_point_at = FIRST_POINT_TIME;
  if (sim->now < sim->next_point_at) return;
  LIST_ADD(sim->curve, current_point(sim));
  while (sim->next_point_at <= sim->now && sim->next_point_at < UINT64_MAX / 2)
    sim->next_point_at += sim->next_point_at / 2;
}

static void settle(Simulator *sim, Stretch *stretch) {
  enter_runs(&sim->settled, stretch);
  Spot *spot = &stretch->context->spots[stretch->head->index];
  uint64_t runs = (uint64_t)(stretch->runs - spot->runs_left);
  note_heap_use(sim, runs * stretch->work.of[COST_YOUNG_BYTE] / ONCE,
                runs * stretch->work.reads / ONCE);
  stretch->runs = spot->runs_left = 0;
}

// Settles the stretches of replaced functions, whose trees the list would else keep for ever. One
// that runs again after all starts afresh.
static void drop_retired_stretches(Simulator *sim) {
  int kept = 0;
  for (int i = 0; i < sim->stretches.count; i++) {
    Stretch *stretch = sim->stretches.items[i];
    sim->stretches.items[i] = NULL;
    const Target *target = stretch->context->target->original;
    if (target_is_replaced(target) || target->is_in_replaced_function) {
      settle(sim, stretch);
      stretch->context->spots[stretch->head->index].stretch = NULL;
    } else {
      sim->stretches.items[kept++] = stretch;
    }
  }
  sim->stretches.count = kept;
  sim->next_drop = 2 * kept + DROP_INTERVAL;
}

void expire_prices(Simulator *sim, const Compilation *compilation) {
  const Context *root = compilation->code;
  FOR_EACH (stretch, root->stretches)
    if ((*stretch)->runs) settle(sim, *stretch);
}

static Stretch *stretch_new(Simulator *sim, Context *context, const Node *head) {
  Stretch *stretch = NEW(Stretch);
  *stretch = (Stretch){.context = context, .head = head};
  LIST_ADD(sim->stretches, stretch);
  Context *root = context->compilation ? context->compilation->code : NULL;
  if (root) LIST_ADD(root->stretches, stretch);
  return stretch;
}

// Whether quick code counts each run of the stretch, as a call or as an iteration.
static bool gives_heat(const Simulator *sim, const Stretch *stretch) {
  const Compilation *compilation = stretch->context->compilation;
  if (!compilation || !can_promote(sim->profile, compilation)) return false;
  PromotionStage stage = compilation->promotion.stage;
  if (stage == PROMOTION_DONE || stage == PROMOTION_ABANDONED) return false;
  const Node *owner = stretch->head->parent;
  return owner ? owner->kind == NODE_LOOP && owner->children[BODY] == stretch->head
               : !stretch->context->parent;
}

static void set_price(const Simulator *sim, Stretch *stretch, Spot *spot) {
  const Compilation *compilation = stretch->context->compilation;
  Work interpreted = work_of_stretch(NULL, stretch->head);
  stretch->interpreted_price = price_of(sim, &interpreted);
  stretch->tier = compilation ? compilation_tier(compilation) : TIER_INTERPRETER;
  stretch->work = compilation ? work_of_stretch(stretch->context, stretch->head) : interpreted;
  stretch->work.reads = interpreted.reads;
  spot->size = (uint32_t)(stretch->work.of[compilation ? COST_QUICK : COST_NODE] / ONCE);
  const Node *head = stretch->head;
  spot->branch =
      is_branched_to(stretch->context, head) ? site_number(stretch->context, head->parent) : 0;
  spot->is_taken = head->parent && head->parent->children[THEN] == head;
  if (stretch->tier == TIER_GCC) stretch->work.of[COST_QUICK] = 0;
  spot->price = price_of(sim, &stretch->work);
}

void renew_price(Simulator *sim, Context *context, const Node *head) {
  add_point_if_due(sim);
  if (sim->stretches.count >= sim->next_drop) drop_retired_stretches(sim);
  Spot *spot = &context->spots[head->index];
  if (!spot->stretch) spot->stretch = stretch_new(sim, context, head);
  Stretch *stretch = spot->stretch;
  uint64_t runs = (uint64_t)stretch->runs, next_runs = MIN(MAX(1, 2 * runs), MAX_RUNS_AT_ONE_PRICE);
  settle(sim, stretch);
  if (gives_heat(sim, stretch)) {
    add_heat(sim->profile, context->compilation, runs);
    advance_gcc(sim);
    next_runs = MIN(next_runs, heat_until_report(sim->profile, context->compilation));
  }
  set_price(sim, stretch, spot);
  stretch->runs = spot->runs_left = (int)next_runs;
}
