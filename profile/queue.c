// The queue of hot functions and loops.
//
// There is one slow compiler, so the order matters more than the thresholds. A unit is planned
// only when the compiler is free for it, from the freshest profile, and the unit that goes first
// is the one that would take the most work off the interpreter.
#include "profile/tiering.h"

// Planning every unit of a long queue would cost more than a better choice gains.
enum { MAX_CANDIDATES = 16 };
// What any compilation costs, in tree nodes' worth of compile time.
enum { FIXED_COST = 150 };

void enqueue(Profile *profile, Unit *unit) {
  unit->tier = TIER_QUEUED;
  unit->queued_at = unit->seen_at = profile_now(profile);
  unit->count_when_seen = unit_count(unit);
  LIST_ADD(profile->queue, unit);
  profile_emit(profile, (Event){.kind = EVENT_QUEUED, .unit = unit});
}

static void take_out(Profile *profile, const Unit *unit) {
  LIST_REMOVE(profile->queue, (Unit *)unit);
}

void unqueue(Profile *profile, Unit *unit, const char *reason) {
  take_out(profile, unit);
  unit->tier = TIER_INTERPRETED;
  const Tiering *tiering = &profile->tiering;
  unit->threshold =
      unit_count(unit) + (unit->loop ? tiering->osr_threshold : tiering->compile_threshold);
  set_alarm(profile, unit);
  profile_emit(profile, (Event){.kind = EVENT_UNQUEUED, .unit = unit, .reason = reason});
}

static bool advance_in_order(Profile *profile) {
  Backend *backend = profile->backend;
  while (profile->queue.count && backend->is_ready(backend, profile->tiering.sync)) {
    Unit *unit = profile->queue.items[0];
    take_out(profile, unit);
    if (!start_compilation(profile, unit)) return false;
    if (profile->tiering.sync) backend->poll(backend, true);
  }
  return true;
}

bool advance_queue(Profile *profile) {
  profile->backend->poll(profile->backend, false);
  bool is_planned = advance_in_order(profile);
  profile->backend->poll(profile->backend, false);
  return is_planned;
}
