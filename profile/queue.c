// The queue of hot functions and loops.
//
// There is one slow compiler, so the order matters more than the thresholds. Whenever it is free,
// the busiest units are planned from the freshest profile, and the one that takes the most work
// off the interpreter for its compile time goes first. That favours a caller that will inline its
// callees; they then go cold, and leave the queue.
#include "profile/tiering.h"

#include <math.h>
#include <stdlib.h>

enum {
  MAX_CANDIDATES = 48,    // Planning more would cost more than a better choice gains.
  LOOK_INTERVAL = 700000, // Nanoseconds between two looks through the queue.
  COLD_AFTER = 20000000,  // Nanoseconds without a run.
  SHORT_LOOP = 100,       // Iterations each time, on average.
  FIXED_COST = 130,       // What any trip through GCC takes, in nodes compiled.
  COMPILED_DISCOUNT = 8,  // Inlining a callee that has code already saves this much less.
  CROSSING_COST = 8,      // Entering compiled code from the interpreter, in nodes run.
  // A unit waits until the interpreter has run this many nodes in it for each that its compilation
  // costs. That is a few percent of the compile time, and weeds out what was only briefly hot.
  RIPENING_WORK = 500,
};

typedef struct Candidate {
  Unit *unit;
  double rate; // Runs for each nanosecond.
  Plan *plan;
  double score;
} Candidate;

typedef LIST(Candidate) Candidates;

static uint64_t runs_of(const Unit *unit) {
  return unit->loop ? unit_count(unit) : unit->target->calls;
}

void enqueue(Profile *profile, Unit *unit) {
  unit->tier = TIER_QUEUED;
  unit->queued_at = unit->seen_at = profile_now(profile);
  unit->runs_when_queued = unit->runs_when_seen = unit->runs_when_ripe = runs_of(unit);
  LIST_ADD(profile->queue, unit);
  profile_emit(profile, (Event){.kind = EVENT_QUEUED, .unit = unit});
}

void unqueue(Profile *profile, Unit *unit, const char *reason) {
  LIST_REMOVE(profile->queue, unit);
  unit->tier = TIER_INTERPRETED;
  const Tiering *tiering = &profile->tiering;
  unit->threshold =
      unit_count(unit) + (unit->loop ? tiering->osr_threshold : tiering->compile_threshold);
  set_alarm(profile, unit);
  profile_emit(profile, (Event){.kind = EVENT_UNQUEUED, .unit = unit, .reason = reason});
}

static Plan *plan_unit(const Profile *profile, const Unit *unit) {
  return plan_inlining(profile->tiering.inlining, unit->target, unit->loop);
}

static bool start(Profile *profile, Unit *unit, Plan *plan) {
  LIST_REMOVE(profile->queue, unit);
  return start_compilation(profile, unit, plan);
}

static bool start_in_order(Profile *profile) {
  Backend *backend = profile->backend;
  while (profile->queue.count && backend->is_ready(backend, profile->tiering.sync)) {
    Unit *unit = profile->queue.items[0];
    if (!start(profile, unit, plan_unit(profile, unit))) return false;
    if (profile->tiering.sync) backend->poll(backend, true);
  }
  return true;
}

// The nodes that one run of the root would no longer interpret. The root's own count has its
// recursive calls in it already.
static double work_saved(const Call *call) {
  const Unit *unit = call->target->unit;
  if (call->recursion) return 0;
  double work = call->frequency * call_work(call, true);
  FOR_EACH (child, call->children)
    if ((*child)->fate == FATE_INLINED) work += work_saved(*child);
  return call->parent && unit && unit->tier == TIER_COMPILED ? work / COMPILED_DISCOUNT : work;
}

static void appraise(const Profile *profile, Candidate *candidate) {
  Unit *unit = candidate->unit;
  candidate->plan = plan_unit(profile, unit);
  double work = work_saved(candidate->plan->root), cost = FIXED_COST + candidate->plan->size;
  double runs_to_ripen = candidate->plan->error ? 0 : cost * RIPENING_WORK / fmax(1, work);
  unit->runs_when_ripe = unit->runs_when_queued + (uint64_t)runs_to_ripen;
  double gain = unit->loop ? work : fmax(1, work - CROSSING_COST);
  candidate->score = candidate->rate * gain / cost;
}

static int by_falling_score(const void *left, const void *right) {
  const Candidate *a = left, *b = right;
  if (a->score != b->score) return a->score < b->score ? 1 : -1;
  return (a->unit->queued_at > b->unit->queued_at) - (a->unit->queued_at < b->unit->queued_at);
}

static void sort(Candidates *candidates) {
  if (candidates->count)
    qsort(candidates->items, (size_t)candidates->count, sizeof(Candidate), by_falling_score);
}

static bool is_on_its_way(const Unit *unit) {
  return unit && (unit->tier == TIER_QUEUED || unit->tier == TIER_COMPILING);
}

// A loop that soon ends is better compiled with the loop or function around it.
static bool can_wait(const Unit *unit) {
  if (!unit->loop || unit_count(unit) > SHORT_LOOP * unit->loop->flow.loop->entries) return false;
  for (const Node *node = unit->loop->parent; node; node = node->parent)
    if (node->kind == NODE_LOOP && is_on_its_way(node->flow.loop->unit)) return true;
  return is_on_its_way(unit->target->unit);
}

static Candidates find_candidates(Profile *profile, int64_t now) {
  Candidates candidates = {0};
  bool has_ripe = false;
  for (int i = profile->queue.count - 1; i >= 0; i--) {
    Unit *unit = profile->queue.items[i];
    uint64_t runs = runs_of(unit);
    if (runs == unit->runs_when_seen) {
      if (now - unit->seen_at > COLD_AFTER) unqueue(profile, unit, "it has gone cold");
      continue;
    }
    double rate = (double)(runs - unit->runs_when_seen) / (double)(now - unit->seen_at + 1);
    unit->runs_when_seen = runs;
    unit->seen_at = now;
    has_ripe |= runs >= unit->runs_when_ripe && !can_wait(unit);
    if (!can_wait(unit))
      LIST_ADD(candidates, (Candidate){.unit = unit, .rate = rate, .score = rate});
  }
  if (!has_ripe) return (Candidates){0};
  sort(&candidates);
  if (candidates.count > MAX_CANDIDATES) candidates.count = MAX_CANDIDATES;
  FOR_EACH (candidate, candidates)
    appraise(profile, candidate);
  sort(&candidates);
  return candidates;
}

static bool includes(const Call *call, const Target *target) {
  if (call->target == target) return true;
  FOR_EACH (child, call->children)
    if ((*child)->fate == FATE_INLINED && includes(*child, target)) return true;
  return false;
}

// One of two overlapping units may well make the other needless, so they never start together.
static bool overlaps_running(const Profile *profile, const Candidate *candidate) {
  FOR_EACH (other, profile->live) {
    if ((*other)->outcome != COMPILATION_RUNNING) continue;
    if (includes((*other)->plan->root, candidate->unit->target) ||
        includes(candidate->plan->root, (*other)->unit->target))
      return true;
  }
  return false;
}

// New code changes who is busy, so the rates from before it mean nothing.
void restart_rates(Profile *profile) {
  int64_t now = profile_now(profile);
  profile->next_look = now + LOOK_INTERVAL;
  FOR_EACH (unit, profile->queue) {
    if ((*unit)->runs_when_seen == runs_of(*unit)) continue;
    (*unit)->runs_when_seen = runs_of(*unit);
    (*unit)->seen_at = now;
  }
}

static bool start_hottest(Profile *profile) {
  Backend *backend = profile->backend;
  int64_t now = profile_now(profile);
  if (!profile->queue.count || now < profile->next_look || !backend->is_ready(backend, false))
    return true;
  profile->next_look = now + LOOK_INTERVAL;
  Candidates candidates = find_candidates(profile, now);
  FOR_EACH (candidate, candidates) {
    // Joining a batch delays the units before it, which only a unit nearly as good may do.
    if (candidate->score <= candidates.items[0].score / 3 || !backend->is_ready(backend, false))
      break;
    if (runs_of(candidate->unit) < candidate->unit->runs_when_ripe) continue;
    if (!overlaps_running(profile, candidate) && !start(profile, candidate->unit, candidate->plan))
      return false;
  }
  return true;
}

bool advance_queue(Profile *profile) {
  const Tiering *tiering = &profile->tiering;
  profile->backend->poll(profile->backend, false);
  bool is_planned = tiering->sync || tiering->queue_order == QUEUE_FIRST_COME
                        ? start_in_order(profile)
                        : start_hottest(profile);
  profile->backend->poll(profile->backend, false);
  return is_planned;
}
