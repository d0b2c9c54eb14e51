// The life of a compilation: planned, compiled, installed, and invalidated when a node that it
// contains rewrites or a function that it calls is redefined.
//
// Say that `area` is compiled with `square` inlined. That compilation becomes a dependent of both
// functions. If the multiplication in `square` later meets a float, even in a call from elsewhere,
// each dependent that contains that node is thrown away, so `area` goes back to the interpreter.
#include "interp/tree/crossing.h"
#include "profile/events.h"

void route_calls(const Profile *profile, Unit *unit) {
  if (!unit->loop)
    set_entry_points(unit->target, unit->compilation ? unit->compilation->entry : NULL);
  schedule_hook(profile, unit);
}

// Calls are routed last. If the heap runs out on the way, no code runs that a rewrite cannot find.
static void install(Profile *profile, Compilation *compilation) {
  FOR_EACH (call, compilation->plan->inlined) {
    Compilations *dependents = &unit_of((*call)->target, NULL)->dependents;
    bool is_listed = dependents->count && dependents->items[dependents->count - 1] == compilation;
    if (!is_listed) LIST_ADD(*dependents, compilation);
  }
  LIST_ADD(profile->live, compilation);
  compilation->outcome = COMPILATION_INSTALLED;
  compilation->unit->compilation = compilation;
  route_calls(profile, compilation->unit);
}

static void compile_plan(Profile *profile, Unit *unit, Plan *plan, int64_t started_at) {
  Compilation *compilation = NEW(Compilation);
  *compilation = (Compilation){.id = ++profile->compilation_count, .unit = unit, .plan = plan};
  compilation->details.started_at = started_at;
  profile->compiled_nodes += plan->size;
  unit_of(unit->target->original, NULL)->backoff.was_compiled = true;
  announce(profile, EVENT_STARTED, compilation, TIER_QUICK, NULL);

  const char *failure = profile->backend->compile(profile->backend, compilation);
  compilation->details.made_by[TIER_QUICK].time =
      profile_now(profile) - compilation->details.built_at;
  if (failure) {
    unit->has_failed = true;
    compilation->outcome = COMPILATION_FAILED;
  } else {
    install(profile, compilation);
  }
  announce(profile, failure ? EVENT_FAILED : EVENT_DONE, compilation, TIER_QUICK, failure);
}

bool compile_unit(Profile *profile, Unit *unit) {
  if (postpone_before_planning(unit)) return true;
  int64_t started_at = profile_now(profile);
  Plan *plan =
      plan_inlining(profile->tiering.inlining, unit->target, unit->loop, profile->compiled_nodes);
  if (plan->error) {
    profile->has_policy_failed = true;
    fail(profile->engine, "%s", plan->error);
    return false;
  }
  if (!postpone_after_planning(unit, plan)) compile_plan(profile, unit, plan, started_at);
  return true;
}

// `cause` is NULL for a redefinition.
static void invalidate(Profile *profile, Compilation *compilation, const char *reason,
                       const Rewrite *cause) {
  LIST_REMOVE(profile->live, compilation);
  FOR_EACH (call, compilation->plan->inlined)
    LIST_REMOVE(unit_of((*call)->target, NULL)->dependents, compilation);
  Unit *unit = compilation->unit;
  if (unit->compilation != compilation) return; // The heap ran out before it was installed.
  compilation->outcome = COMPILATION_INVALIDATED;
  unit->compilation = NULL;
  profile->engine->invalidations++;
  back_off_after_invalidation(unit);
  route_calls(profile, unit);
  if (profile->backend->discard) profile->backend->discard(profile->backend, compilation);
  announce_invalidation(profile, compilation, reason, cause);
  cancel_promotion(profile, compilation, reason);
}

// A compiled loop holds only its own part of its function.
static bool contains_node(const Plan *plan, const Target *target, const Node *node) {
  FOR_EACH (call, plan->inlined)
    if ((*call)->target == target && node_is_within(node, call_body(*call))) return true;
  return false;
}

void invalidate_for_rewrite(Profile *profile, const Rewrite *rewrite) {
  Unit *unit = rewrite->target->unit;
  if (!unit) return;
  const char *reason = rewrite->reason ? rewrite->reason : "a node was rewritten";
  int count_before = unit->dependents.count;
  for (int i = 0; i < unit->dependents.count;) {
    Compilation *compilation = unit->dependents.items[i];
    if (contains_node(compilation->plan, rewrite->target, rewrite->node))
      invalidate(profile, compilation, reason, rewrite); // That takes it off the list.
    else
      i++;
  }
  if (unit->dependents.count < count_before) count_surprise(unit, rewrite);
}

// Whether an inline cache in this tree holds the function, or a clone of it.
static bool calls_directly(const Node *node, const Target *original) {
  const CallCache *cache = node->kind == NODE_CALL ? node->call.cache : NULL;
  for (int i = 0; cache && i < cache->count; i++)
    if (cache->entries[i].target->original == original) return true;
  for (uint32_t i = 0; i < node->child_count; i++)
    if (calls_directly(node->children[i], original)) return true;
  return false;
}

static bool relies_on(const Plan *plan, const Target *original) {
  FOR_EACH (call, plan->inlined)
    if ((*call)->target->original == original || calls_directly(call_body(*call), original))
      return true;
  return false;
}

// Redefinitions are rare, so no list of callers is kept for them: all live code is searched.
void invalidate_for_redefinition(Profile *profile, const Target *replaced) {
  for (int i = 0; i < profile->live.count;) {
    Compilation *compilation = profile->live.items[i];
    if (relies_on(compilation->plan, replaced))
      invalidate(profile, compilation, format_text("%s was redefined", target_name(replaced)),
                 NULL);
    else
      i++;
  }
}
