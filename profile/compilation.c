// The life of a compilation: planned, compiled, installed, and thrown away when a node that it
// contains rewrites or a function that it calls is redefined.
#include "interp/tree/execute.h"
#include "interp/tree/generic.h"
#include "profile/tiering.h"

static void add_dependent(const Call *call, Compilation *compilation) {
  Unit *unit = unit_of(call->target, NULL);
  int count = unit->dependents.count;
  if (!count || unit->dependents.items[count - 1] != compilation)
    LIST_ADD(unit->dependents, compilation);
  FOR_EACH (child, call->children) {
    if ((*child)->fate == FATE_INLINED) add_dependent(*child, compilation);
  }
}

static void remove_dependent(const Call *call, Compilation *compilation) {
  LIST_REMOVE(unit_of(call->target, NULL)->dependents, compilation);
  FOR_EACH (child, call->children) {
    if ((*child)->fate == FATE_INLINED) remove_dependent(*child, compilation);
  }
}

void route_calls(const Profile *profile, Unit *unit) {
  if (!unit->loop)
    set_entry_points(unit->target, unit->compilation ? unit->compilation->entry : NULL);
  schedule_hook(profile, unit);
}

// The code is installed last, so that none runs unwatched if the heap runs out on the way.
static void install(Profile *profile, Compilation *compilation) {
  add_dependent(compilation->plan->root, compilation);
  LIST_ADD(profile->live, compilation);
  compilation->outcome = COMPILATION_INSTALLED;
  compilation->unit->compilation = compilation;
  route_calls(profile, compilation->unit);
}

bool compile_unit(Profile *profile, Unit *unit) {
  if (is_ripening(unit)) return true;
  int64_t started_at = profile_now(profile);
  Plan *plan = plan_inlining(profile->tiering.inlining, unit->target, unit->loop);
  if (plan->error) {
    profile->has_policy_failed = true;
    fail(profile->engine, "%s", plan->error);
    return false;
  }
  if (starts_ripening(unit, plan)) {
    profile->dropped_plan_nodes += (uint64_t)plan->root->size;
    return true;
  }
  Compilation *compilation = NEW(Compilation);
  *compilation = (Compilation){
      .id = ++profile->compilation_count, .unit = unit, .plan = plan, .started_at = started_at};
  profile->compiled_nodes += plan->size;
  unit_of(unit->target->original, NULL)->was_compiled = true;
  Event event = {
      .kind = EVENT_STARTED, .unit = unit, .compilation = compilation, .tier = TIER_QUICK};
  profile_emit(profile, event);

  event.reason = profile->backend->compile(profile->backend, compilation);
  compilation->made_by[TIER_QUICK].time = profile_now(profile) - compilation->built_at;
  unit->has_failed = event.reason != NULL;
  if (unit->has_failed)
    compilation->outcome = COMPILATION_FAILED;
  else
    install(profile, compilation);
  event.kind = unit->has_failed ? EVENT_FAILED : EVENT_DONE;
  profile_emit(profile, event);
  return true;
}

static void invalidate(Profile *profile, Compilation *compilation, const char *reason,
                       const Rewrite *cause) {
  Unit *unit = compilation->unit;
  LIST_REMOVE(profile->live, compilation);
  remove_dependent(compilation->plan->root, compilation);
  if (unit->compilation != compilation) return; // The heap ran out before it was installed.
  compilation->outcome = COMPILATION_INVALIDATED;
  compilation->discard_reason = reason;
  if (cause) compilation->changed = (TraceEntry){cause->target, cause->node};
  unit->compilation = NULL;
  unit->invalidations++;
  profile->engine->invalidations++;
  profile_again(profile, unit);
  route_calls(profile, unit);
  if (profile->backend->discard) profile->backend->discard(profile->backend, compilation);
  profile_emit(profile, (Event){.kind = EVENT_INVALIDATED,
                                .unit = unit,
                                .compilation = compilation,
                                .tier = compilation_tier(compilation),
                                .reason = reason,
                                .rewrite = cause});
  cancel_promotion(profile, compilation, reason);
}

// A compiled loop holds only its own part of its function.
static bool contains(const Call *call, const Target *target, const Node *node) {
  bool is_loop = !call->parent && call->site;
  if (call->target == target && (!is_loop || node_is_within(node, call->site))) return true;
  FOR_EACH (child, call->children) {
    if ((*child)->fate == FATE_INLINED && contains(*child, target, node)) return true;
  }
  return false;
}

// A function with many branches, such as an interpreter's dispatch loop, could lose its code once
// for each. So after some surprises it compiles them all, on a guess; and if that goes on failing,
// with generic operations. Once there are guesses, any new case may be a guess that was wrong.
static void count_surprise(Unit *unit, const Rewrite *rewrite) {
  enum { SURPRISES_TO_OPEN = 8, SURPRISES_TO_SETTLE = 32 };
  bool is_new_path = rewrite->was_uninitialized || !node_specializes(rewrite->node);
  if (!rewrite->operands || (!is_new_path && unit->surprises < SURPRISES_TO_OPEN)) return;
  unit->surprises++;
  if (unit->surprises == SURPRISES_TO_OPEN) open_branches(unit->target);
  if (unit->surprises == SURPRISES_TO_SETTLE) settle_unseen_nodes(unit->target);
}

void invalidate_for_rewrite(Profile *profile, const Rewrite *rewrite) {
  Unit *unit = rewrite->target->unit;
  int dependent_count = unit ? unit->dependents.count : 0;
  for (int i = 0; unit && i < unit->dependents.count;) {
    Compilation *compilation = unit->dependents.items[i];
    if (contains(compilation->plan->root, rewrite->target, rewrite->node))
      invalidate(profile, compilation, rewrite->reason ? rewrite->reason : "a node was rewritten",
                 rewrite);
    else
      i++;
  }
  if (unit && unit->dependents.count < dependent_count) count_surprise(unit, rewrite);
}

static bool is_bound_to(const Node *node, const Target *replaced) {
  const CallCache *cache = node->kind == NODE_CALL ? node->call.cache : NULL;
  for (int i = 0; cache && i < cache->count; i++)
    if (cache->entries[i].target->original == replaced) return true;
  for (uint32_t i = 0; i < node->child_count; i++)
    if (is_bound_to(node->children[i], replaced)) return true;
  return false;
}

static bool relies_on(const Call *call, const Target *replaced) {
  bool is_loop = !call->parent && call->site;
  if (call->target->original == replaced) return true;
  if (is_bound_to(is_loop ? call->site : call->target->body, replaced)) return true;
  FOR_EACH (child, call->children) {
    if ((*child)->fate == FATE_INLINED && relies_on(*child, replaced)) return true;
  }
  return false;
}

void invalidate_for_redefinition(Profile *profile, const Target *replaced) {
  for (int i = 0; i < profile->live.count;) {
    Compilation *compilation = profile->live.items[i];
    if (relies_on(compilation->plan->root, replaced))
      invalidate(profile, compilation, format_text("%s was redefined", target_name(replaced)),
                 NULL);
    else
      i++;
  }
}
