// The life of a compilation: planned, compiled, installed, and thrown away when a node that it
// contains rewrites or a function that it calls is redefined.
#include "profile/tiering.h"

// After this many compilations, a unit that is still changing is left to the interpreter.
enum { MAX_COMPILATIONS = 100 };
// Each invalidation doubles the wait before the next compilation, this many times.
enum { MAX_BACKOFF = 10, FIRST_WAIT_DIVISOR = 4 };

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
  LIST_REMOVE(call->target->unit->dependents, compilation);
  FOR_EACH (child, call->children) {
    if ((*child)->fate == FATE_INLINED) remove_dependent(*child, compilation);
  }
}

bool start_compilation(Profile *profile, Unit *unit, Plan *plan) {
  Compilation *compilation = NEW(Compilation);
  *compilation = (Compilation){.id = ++profile->compilation_count,
                               .unit = unit,
                               .plan = plan,
                               .queued_at = unit->queued_at,
                               .started_at = profile_now(profile)};

  if (compilation->plan->error) {
    fail(profile->engine, "%s", compilation->plan->error);
    profile_give_up(profile, NULL);
    return false;
  }
  unit->tier = TIER_COMPILING;
  unit->compilation = compilation;
  unit->compilations++;
  unit_of(unit->target->original, NULL)->was_compiled = true;
  LIST_ADD(profile->live, compilation);
  add_dependent(compilation->plan->root, compilation);
  profile_emit(profile, (Event){.kind = EVENT_STARTED, .unit = unit, .compilation = compilation});
  if (compilation->plan->size > MAX_PLAN_SIZE)
    compilation_failed(profile, compilation,
                       format_text("too large: %d nodes, and the limit is %d",
                                   compilation->plan->size, MAX_PLAN_SIZE));
  else if (unit->compilations > MAX_COMPILATIONS)
    compilation_failed(profile, compilation, format_text("thrown away %d times", MAX_COMPILATIONS));
  else
    profile->backend->start(profile->backend, compilation);
  return true;
}

void compilation_sent(const Profile *profile, Compilation *compilation, int batch_size) {
  compilation->sent_at = profile_now(profile);
  compilation->batch_share = (double)compilation->graph_size / batch_size;
}

int64_t compilation_time(const Compilation *compilation) {
  if (compilation->batch_share == 0) return compilation->finished_at - compilation->started_at;
  double batch_time = (double)(compilation->finished_at - compilation->sent_at);
  return compilation->built_at - compilation->started_at +
         (int64_t)(batch_time * compilation->batch_share);
}

static void retire(Profile *profile, Compilation *compilation, Outcome outcome, Tier tier) {
  compilation->outcome = outcome;
  compilation->unit->tier = tier;
  compilation->unit->compilation = NULL;
  LIST_REMOVE(profile->live, compilation);
  remove_dependent(compilation->plan->root, compilation);
  set_alarm(profile, compilation->unit);
}

void compilation_finished(Profile *profile, Compilation *compilation) {
  if (compilation->outcome != COMPILATION_RUNNING) return;
  Unit *unit = compilation->unit;
  compilation->outcome = COMPILATION_INSTALLED;
  compilation->finished_at = profile_now(profile);
  unit->tier = TIER_COMPILED;
  profile->backend->install(profile->backend, compilation);
  restart_rates(profile);
  set_alarm(profile, unit);
  profile_emit(profile, (Event){.kind = EVENT_DONE, .unit = unit, .compilation = compilation});
}

void compilation_failed(Profile *profile, Compilation *compilation, const char *reason) {
  if (compilation->outcome != COMPILATION_RUNNING) return;
  compilation->finished_at = profile_now(profile);
  retire(profile, compilation, COMPILATION_FAILED, TIER_FAILED);
  profile_emit(profile, (Event){.kind = EVENT_FAILED,
                                .unit = compilation->unit,
                                .compilation = compilation,
                                .reason = reason});
}

// The unit profiles again for a while, so that one recompilation takes in a burst of changes.
static void postpone(const Profile *profile, Unit *unit) {
  uint64_t threshold =
      unit->loop ? profile->tiering.osr_threshold : profile->tiering.compile_threshold;
  int backoff = unit->compilations - 1 < MAX_BACKOFF ? unit->compilations - 1 : MAX_BACKOFF;
  unit->threshold = unit_count(unit) + ((threshold / FIRST_WAIT_DIVISOR + 1) << backoff);
}

void invalidate(Profile *profile, Compilation *compilation, const char *reason,
                const Rewrite *cause) {
  Unit *unit = compilation->unit;
  bool was_installed = compilation->outcome == COMPILATION_INSTALLED;
  if (was_installed)
    unit->invalidations++;
  else
    compilation->finished_at = profile_now(profile);
  compilation->discard_reason = reason;
  if (cause) compilation->changed = (TraceEntry){cause->target, cause->node};
  postpone(profile, unit);
  retire(profile, compilation, was_installed ? COMPILATION_INVALIDATED : COMPILATION_CANCELLED,
         TIER_INTERPRETED);
  profile->backend->discard(profile->backend, compilation);
  profile_emit(profile, (Event){.kind = was_installed ? EVENT_INVALIDATED : EVENT_UNQUEUED,
                                .unit = unit,
                                .compilation = compilation,
                                .reason = reason,
                                .rewrite = cause});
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

void invalidate_for_rewrite(Profile *profile, const Rewrite *rewrite) {
  Unit *unit = rewrite->target->unit;
  for (int i = 0; unit && i < unit->dependents.count;) {
    Compilation *compilation = unit->dependents.items[i];
    if (contains(compilation->plan->root, rewrite->target, rewrite->node))
      invalidate(profile, compilation, "a node was rewritten", rewrite);
    else
      i++;
  }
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

void cancel_pending(Profile *profile, const char *reason) {
  while (profile->queue.count)
    unqueue(profile, profile->queue.items[0], reason);
  for (int i = profile->live.count - 1; i >= 0; i--)
    if (profile->live.items[i]->outcome == COMPILATION_RUNNING)
      invalidate(profile, profile->live.items[i], reason, NULL);
}

void profile_give_up(Profile *profile, const char *reason) {
  profile->has_given_up = true;
  cancel_pending(profile, "the compiler is gone");
  if (reason) profile_emit(profile, (Event){.kind = EVENT_FAILED, .reason = reason});
}
