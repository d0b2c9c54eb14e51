// Nobody knows how long a unit will stay hot. Waiting until the interpreter has spent about as much
// on it as its plan will cost bounds the loss either way, as in the ski rental problem. It also
// gives the largest plans the most counts to go by.
//
// Say that a plan has 80 nodes, and a call interprets 10. Compiling takes as long as interpreting
// 400 * (20 + 80) nodes, so the function is ripe at 4,000 calls, and is planned again then.
#include "profile/profile.h"
#include "profile/sizes.h"

enum {
  WORK_PER_NODE = 400, // The nodes that the interpreter runs in the time that one is compiled.
  FIXED_SIZE = 20,     // What any compilation costs, in nodes compiled.
  CALL_WORK = 4,       // A call, or a crossing into compiled code, in nodes run.
  TRIVIAL_NODES = 5,   // As in `{ return a + 1; }`.
  FREQUENT_CALLS = 4,  // Of a function, while one of its loops reaches its threshold.
  // A prime, so that if callers take turns, it is not always the same one that ends a wait.
  SHORT_WAIT = 997,
  // Trees past this many nodes no longer fit in the processor's cache, and so take about this many
  // times as long to interpret.
  CACHED_NODES = 1 << 16,
  UNCACHED_SLOWDOWN = 4,
};
// A unit this far on is compiled at once, since waiting means planning twice.
static const double nearly_ripe = 0.8;

static bool has_given_threshold(const Unit *unit) {
  const Tiering *tiering = &unit->target->engine->profile->tiering;
  return unit->loop ? tiering->osr_threshold : tiering->compile_threshold;
}

uint64_t first_threshold(const Tiering *tiering, bool is_loop) {
  uint64_t given = is_loop ? tiering->osr_threshold : tiering->compile_threshold;
  return given ? given : DEFAULT_THRESHOLD;
}

static uint64_t runs_of(const Unit *unit) {
  return unit->loop ? unit_count(unit) : unit->target->calls;
}

static bool is_trivial(const Target *target) {
  const Node *body = target->body;
  if (!body || target->node_count > TRIVIAL_NODES) return false;
  if (!body->child_count) return true;
  const Node *only = body->children[0];
  return only->kind == NODE_RETURN && only->children[0]->kind != NODE_CALL;
}

void start_ripening(Unit *unit) {
  Profile *profile = unit->target->engine->profile;
  if (!unit->loop) profile->warm_nodes += (uint64_t)unit->target->node_count;
  bool may_adjust = !unit->loop && !has_given_threshold(unit);
  int slowdown = may_adjust && profile->warm_nodes > CACHED_NODES ? UNCACHED_SLOWDOWN : 1;
  unit->ripeness.slowdown = slowdown;
  unit->ripeness.is_trivial = may_adjust && is_trivial(unit->target);
  unit->threshold = first_threshold(&profile->tiering, unit->loop) / (uint64_t)slowdown;
}

void restart_ripening(Unit *unit) {
  unit->ripeness.interpreted_since = runs_of(unit);
  unit->ripeness.ripe_at = 0;
}

static void postpone_briefly(Unit *unit) {
  if (unit_count(unit) >= unit->threshold) unit->threshold = unit_count(unit) + SHORT_WAIT;
}

bool postpone_trivial_call(Unit *unit, const Frame *frame) {
  bool is_from_interpreter = frame->site && frame->caller->profiling;
  if (!is_from_interpreter) return false;
  postpone_briefly(unit);
  schedule_hook(unit->target->engine->profile, unit);
  return true;
}

static bool postpone_until_ripe(Unit *unit) {
  if (runs_of(unit) >= unit->ripeness.ripe_at) return false;
  unit->threshold = unit_count(unit) + unit->ripeness.ripe_at - runs_of(unit);
  return true;
}

// A loop whose function keeps being called will soon be compiled as a part of that function.
static bool is_left_to_function(const Unit *unit, uint64_t recent_calls) {
  return unit->loop && !has_given_threshold(unit) && recent_calls >= FREQUENT_CALLS &&
         !unit_of(unit->target, NULL)->has_failed;
}

bool postpone_before_planning(Unit *unit) {
  uint64_t recent_calls = unit->target->calls - unit->ripeness.calls_at_review;
  unit->ripeness.calls_at_review = unit->target->calls;
  if (!is_left_to_function(unit, recent_calls)) return postpone_until_ripe(unit);
  postpone_briefly(unit);
  return true;
}

static bool is_in_compiled_loop(const Node *node) {
  while (node && !is_compiled_loop(node))
    node = node->parent;
  return node != NULL;
}

// The nodes that the interpreter runs in this call and those inlined into it, for each run of the
// root. Recursive calls add nothing, since they count as runs of the root themselves.
static double interpreted_work(const Call *call) {
  if (call->recursion || (call->parent && is_in_compiled_loop(call->site))) return 0;
  if (call->parent && compiled_size(call->target)) return call->frequency * CALL_WORK;
  double work = call->frequency * (CALL_WORK + uncompiled_work(call));
  FOR_EACH (child, call->children)
    if ((*child)->fate == FATE_INLINED) work += interpreted_work(*child);
  return work;
}

bool postpone_after_planning(Unit *unit, const Plan *plan) {
  Ripeness *ripeness = &unit->ripeness;
  if (has_given_threshold(unit) || ripeness->ripe_at) return false; // It waits only once.
  double work = interpreted_work(plan->root) * ripeness->slowdown;
  double runs = (double)WORK_PER_NODE * (FIXED_SIZE + plan->size) / work;
  if ((double)(runs_of(unit) - ripeness->interpreted_since) >= nearly_ripe * runs) return false;
  ripeness->ripe_at = ripeness->interpreted_since + (uint64_t)runs;
  if (!postpone_until_ripe(unit)) return false;
  unit->target->engine->profile->instruments.dropped_plan_nodes += (uint64_t)plan->root->size;
  return true;
}
