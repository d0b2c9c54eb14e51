// The profile's side of the interpreter's hooks.
//
// The interpreter counts calls and iterations, and calls a hook only when a count reaches
// `hook_at`. So a cold function costs one comparison a call. A compiled one is entered directly.
#include "interp/tree/execute.h"
#include "profile/tiering.h"

#include <time.h>

enum { MAX_WASTED_BODIES = 10 };

static int64_t read_clock(Engine *engine) {
  if (engine->hooks.clock) return engine->hooks.clock(engine);
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t profile_now(const Profile *profile) {
  Engine *engine = profile->engine;
  return read_clock(engine) - (engine->hooks.clock ? 0 : profile->started_at);
}

int64_t profile_leave_clock(Profile *profile) {
  profile->is_off_clock = true;
  return profile_now(profile);
}

void profile_rejoin_clock(Profile *profile, int64_t left_at) {
  profile->started_at += profile_now(profile) - left_at;
  profile->is_off_clock = false;
}

Unit *unit_of(Target *target, Node *loop) {
  Unit **unit = loop ? &loop->flow.loop->unit : &target->unit;
  if (LIKELY(*unit)) return *unit;
  const Unit *original = target->original->unit;
  *unit = NEW(Unit);
  **unit = (Unit){.target = target, .loop = loop};
  Profile *profile = target->engine->profile;
  if (profile->counts_progress && !loop) {
    (*unit)->older = profile->newest_function;
    profile->newest_function = *unit;
  }
  start_profiling(profile, *unit);
  if (original) (*unit)->threshold <<= original->wasted_bodies;
  return *unit;
}

uint64_t unit_count(const Unit *unit) {
  if (unit->loop) return unit->loop->children[BODY]->flow.count;
  return unit->target->calls + unit->target->iterations;
}

static bool awaits_code(const Profile *profile, const Unit *unit) {
  return !unit->compilation && !unit->has_failed && profile->backend && !profile->has_policy_failed;
}

static bool sees_every_call(const Profile *profile) {
  return profile->counts_calls || (profile->backend && profile->backend->sees_every_call);
}

void schedule_hook(const Profile *profile, Unit *unit) {
  uint64_t hook_at = unit_count(unit) + HOOK_INTERVAL;
  if (awaits_code(profile, unit) && unit->threshold < hook_at) hook_at = unit->threshold;
  bool enters_code = unit->compilation && !unit->is_trivial;
  if (enters_code) hook_at = 0;
  if (unit->loop) {
    unit->loop->flow.loop->hook_at = hook_at;
    return;
  }
  Target *target = unit->target;
  bool needs_hook = sees_every_call(profile) || unit->wants_split || target_is_replaced(target);
  target->hook_at = needs_hook ? 0 : hook_at;
  target->code = !needs_hook && enters_code ? unit->compilation->entry : NULL;
}

// Compiles the unit if it is hot. The frame and the node are for the trace of a policy's error.
static void review(Profile *profile, Unit *unit, Frame *frame, Node *node) {
  bool is_hot = awaits_code(profile, unit) && unit_count(unit) >= unit->threshold;
  if (is_hot && !compile_unit(profile, unit)) throw_failure(profile->engine, frame, node);
  schedule_hook(profile, unit);
}

Value interpret_call(Frame *frame) {
  frame->target->original->tally.interpreted++;
  return interpret(frame);
}

static Value on_call(Frame *frame) {
  Profile *profile = frame->target->engine->profile;
  if (profile->counts_calls) tally_call(profile, frame);
  if (unit_of(frame->target, NULL)->wants_split && frame->site) split_call(profile, frame);
  Unit *unit = unit_of(frame->target, NULL);
  if (unit->is_trivial && frame->site && frame->caller->profiling) {
    put_off_if_due(unit);
    schedule_hook(profile, unit);
    return interpret_call(frame);
  }
  if (!unit->compilation) review(profile, unit, frame->site ? frame->caller : NULL, frame->site);
  if (unit->compilation) return profile->backend->run(profile->backend, unit->compilation, frame);
  return interpret_call(frame);
}

static Value on_loop(Frame *frame, Node *loop) {
  Profile *profile = frame->target->engine->profile;
  if (!frame->profiling) return VALUE_CONTINUE;
  Unit *unit = unit_of(frame->target, loop);
  if (!unit->compilation) review(profile, unit, frame, loop);
  if (!unit->compilation) return VALUE_CONTINUE;
  return profile->backend->run(profile->backend, unit->compilation, frame);
}

static void on_rewrite(const Rewrite *rewrite) {
  Profile *profile = rewrite->target->engine->profile;
  profile_emit(profile, (Event){.kind = EVENT_REWRITE, .rewrite = rewrite});
  invalidate_for_rewrite(profile, rewrite);
  if (profile->tiering.split) consider_splitting(profile, rewrite);
}

// A function that keeps being redefined would else be compiled again every time.
static void pass_on_waste(const Unit *replaced) {
  int wasted = replaced->wasted_bodies + replaced->was_compiled;
  Unit *successor = unit_of(replaced->target->function->target, NULL);
  successor->wasted_bodies = wasted < MAX_WASTED_BODIES ? wasted : MAX_WASTED_BODIES;
  successor->threshold <<= successor->wasted_bodies;
}

static void on_redefinition(Target *replaced) {
  if (replaced->unit) pass_on_waste(replaced->unit);
  if (target_is_defined(replaced)) invalidate_for_redefinition(replaced->engine->profile, replaced);
}

static bool on_main_returned(Engine *engine) {
  Profile *profile = engine->profile;
  LIST_ADD(profile->main_returned_at, profile_now(profile));
  return profile->main_returned_at.count < profile->tiering.repeat;
}

Profile *profile_new(Engine *engine, const Tiering *tiering) {
  Profile *profile = NEW(Profile);
  *profile = (Profile){.engine = engine, .tiering = *tiering, .started_at = read_clock(engine)};
  engine->profile = profile;
  engine->hooks.call = on_call;
  engine->hooks.loop = on_loop;
  engine->hooks.rewritten = on_rewrite;
  engine->hooks.redefined = on_redefinition;
  engine->hooks.repeats_main = on_main_returned;
  return profile;
}

void profile_finish(Profile *profile) {
  cancel_promotions(profile, "the program ended");
  if (profile->backend && profile->backend->stop) profile->backend->stop(profile->backend);
  profile_emit(profile, (Event){.kind = EVENT_SHUTDOWN});
}
