// When a unit is worth compiling.
//
// Nobody knows how long it will stay hot. Waiting until the interpreter has spent about as much on
// it as its plan will cost bounds the loss either way, as in the problem of renting or buying skis.
// It also gives the largest plans the oldest counts. A threshold that the user has given is obeyed
// instead.
#include "profile/tiering.h"

enum {
  WORK_PER_NODE = 400, // The nodes that the interpreter runs in the time that one is compiled.
  FIXED_SIZE = 20,     // What any compilation costs, in nodes compiled.
  CALL_WORK = 4,       // A call, or a crossing into compiled code, in nodes run.
  TRIVIAL_NODES = 5,   // As in `{ return a + 1; }`.
  FREQUENT_CALLS = 4,  // Of a function, while one of its loops reaches its threshold.
  MAX_BACKOFF = 2,     // How often the wait after an invalidation doubles.
  // Trees past this many nodes no longer fit in the processor's cache, and so take about this many
  // times as long to interpret.
  CACHED_NODES = 1 << 16,
  UNCACHED_FACTOR = 4,
};
// A unit this far on is compiled at once, since waiting means planning twice.
static const double nearly_ripe = 0.8;

static uint64_t given_threshold(const Unit *unit) {
  const Tiering *tiering = &unit->target->engine->profile->tiering;
  return unit->loop ? tiering->osr_threshold : tiering->compile_threshold;
}

uint64_t first_threshold(const Tiering *tiering, bool is_loop) {
  uint64_t given = is_loop ? tiering->osr_threshold : tiering->compile_threshold;
  return given ? given : DEFAULT_THRESHOLD;
}

static bool is_trivial(const Target *target) {
  const Node *body = target->body;
  if (!body || target->node_count > TRIVIAL_NODES) return false;
  if (!body->child_count) return true;
  const Node *only = body->children[0];
  return only->kind == NODE_RETURN && only->children[0]->kind != NODE_CALL;
}

void start_profiling(Profile *profile, Unit *unit) {
  unit->is_trivial = !unit->loop && !given_threshold(unit) && is_trivial(unit->target);
  if (!unit->loop) profile->warm_nodes += (uint64_t)unit->target->node_count;
  bool is_uncached = !unit->loop && profile->warm_nodes > CACHED_NODES;
  unit->haste = is_uncached && !given_threshold(unit) ? UNCACHED_FACTOR : 1;
  unit->threshold = first_threshold(&profile->tiering, unit->loop) / (uint64_t)unit->haste;
}

static uint64_t runs_of(const Unit *unit) {
  return unit->loop ? unit_count(unit) : unit->target->calls;
}

static bool is_in_compiled_loop(const Node *node) {
  while (node &&
         !(node->kind == NODE_LOOP && node->flow.loop->unit && node->flow.loop->unit->compilation))
    node = node->parent;
  return node != NULL;
}

// The nodes that one run of the root leaves to the interpreter. The root's own count has its
// recursive calls in it already.
static double interpreted_work(const Call *call) {
  const Unit *unit = call->target->unit;
  if (call->recursion || (call->parent && is_in_compiled_loop(call->site))) return 0;
  if (call->parent && unit && unit->compilation) return call->frequency * CALL_WORK;
  double work = call->frequency * (CALL_WORK + call_work(call, true));
  FOR_EACH (child, call->children)
    if ((*child)->fate == FATE_INLINED) work += interpreted_work(*child);
  return work;
}

// The wait is a prime, so that callers who take turns are not always met at the same turn.
void put_off_if_due(Unit *unit) {
  enum { WAIT = 997 };
  if (unit_count(unit) >= unit->threshold) unit->threshold = unit_count(unit) + WAIT;
}

// A loop whose function keeps being called will soon be compiled as a part of that function.
static bool is_left_to_function(Unit *unit) {
  uint64_t calls = unit->target->calls - unit->calls_at_review;
  unit->calls_at_review = unit->target->calls;
  return unit->loop && !given_threshold(unit) && calls >= FREQUENT_CALLS &&
         !unit_of(unit->target, NULL)->has_failed;
}

bool is_ripening(Unit *unit) {
  if (is_left_to_function(unit)) {
    put_off_if_due(unit);
    return true;
  }
  if (runs_of(unit) >= unit->ripe_at) return false;
  unit->threshold = unit_count(unit) + unit->ripe_at - runs_of(unit);
  return true;
}

bool starts_ripening(Unit *unit, const Plan *plan) {
  if (given_threshold(unit) || unit->ripe_at) return false;
  double work = interpreted_work(plan->root) * unit->haste;
  double runs = (double)WORK_PER_NODE * (FIXED_SIZE + plan->size) / work;
  if ((double)(runs_of(unit) - unit->interpreted_since) >= nearly_ripe * runs) return false;
  unit->ripe_at = unit->interpreted_since + (uint64_t)runs;
  return is_ripening(unit);
}

// One recompilation should take in a burst of changes. But it costs only about a threshold's worth
// of interpreting, so a much longer wait would lose more than it could save.
void profile_again(const Profile *profile, Unit *unit) {
  int backoff = unit->invalidations - 1 < MAX_BACKOFF ? unit->invalidations - 1 : MAX_BACKOFF;
  unit->threshold = unit_count(unit) + (first_threshold(&profile->tiering, unit->loop) << backoff);
  unit->interpreted_since = runs_of(unit);
  unit->ripe_at = 0;
}
