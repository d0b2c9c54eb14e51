// What happens when a call or a loop reaches its threshold: the profile's side of the hooks.
//
// The interpreter compares each count with a `hook_at`, and calls a hook only from there on. So a
// cold function costs one comparison a call.
#include "profile/profile.h"

#include "interp/tree/execute.h"
#include "profile/events.h"

Unit *unit_of(Target *target, Node *loop) {
  Unit **unit = loop ? &loop->flow.loop->unit : &target->unit;
  if (LIKELY(*unit)) return *unit;
  *unit = NEW(Unit);
  **unit = (Unit){.target = target, .loop = loop};
  start_ripening(*unit);
  back_off_like_original(*unit);
  track_progress(*unit);
  return *unit;
}

uint64_t unit_count(const Unit *unit) {
  if (unit->loop) return unit->loop->children[BODY]->flow.count;
  return unit->target->calls + unit->target->iterations;
}

static bool awaits_code(const Profile *profile, const Unit *unit) {
  return !unit->compilation && !unit->has_failed && profile->backend && !profile->has_policy_failed;
}

static bool needs_hook_at_each_call(const Profile *profile, const Unit *unit) {
  return unit->splitting.is_marked || target_is_replaced(unit->target) ||
         profile->instruments.counts_calls ||
         (profile->backend && profile->backend->sees_every_call);
}

void schedule_hook(const Profile *profile, Unit *unit) {
  uint64_t hook_at = unit_count(unit) + HOOK_INTERVAL;
  if (awaits_code(profile, unit) && unit->threshold < hook_at) hook_at = unit->threshold;
  bool enters_code = unit->compilation && !unit->ripeness.is_trivial;
  if (enters_code) hook_at = 0;
  if (unit->loop) {
    unit->loop->flow.loop->hook_at = hook_at;
    return;
  }
  // With `code` set, the interpreter calls that itself, and spares the hook.
  bool needs_hook = needs_hook_at_each_call(profile, unit);
  unit->target->hook_at = needs_hook ? 0 : hook_at;
  unit->target->code = enters_code && !needs_hook ? unit->compilation->entry : NULL;
}

// If a policy in SL fails, its error is thrown from this frame and node.
static void compile_if_hot(Profile *profile, Unit *unit, Frame *frame, Node *node) {
  if (unit->compilation) return;
  bool is_hot = awaits_code(profile, unit) && unit_count(unit) >= unit->threshold;
  if (is_hot && !compile_unit(profile, unit)) throw_failure(profile->engine, frame, node);
  schedule_hook(profile, unit);
}

Value interpret_call(Frame *frame) {
  frame->target->original->tally.interpreted++;
  return interpret(frame);
}

// The frame is filled, and the callee has not begun. The call that reaches the threshold already
// runs in the new code.
static Value on_call(Frame *frame) {
  Profile *profile = frame->target->engine->profile;
  if (profile->instruments.counts_calls) tally_call(profile, frame);
  if (unit_of(frame->target, NULL)->splitting.is_marked) split_call(profile, frame);
  Unit *unit = unit_of(frame->target, NULL); // It may be a clone's by now.
  if (unit->ripeness.is_trivial && postpone_trivial_call(unit, frame)) return interpret_call(frame);
  compile_if_hot(profile, unit, frame->site ? frame->caller : NULL, frame->site);
  if (!unit->compilation) return interpret_call(frame);
  return profile->backend->run(profile->backend, unit->compilation, frame);
}

// On-stack replacement: between two iterations, the loop's code takes the frame and runs the rest.
static Value on_loop(Frame *frame, Node *loop) {
  Profile *profile = frame->target->engine->profile;
  if (!frame->profiling) return VALUE_CONTINUE; // The simulator is playing compiled code.
  Unit *unit = unit_of(frame->target, loop);
  compile_if_hot(profile, unit, frame, loop);
  if (!unit->compilation) return VALUE_CONTINUE;
  return profile->backend->run(profile->backend, unit->compilation, frame);
}

static void on_rewrite(const Rewrite *rewrite) {
  Profile *profile = rewrite->target->engine->profile;
  profile_emit(profile, (Event){.kind = EVENT_REWRITE, .rewrite = rewrite});
  invalidate_for_rewrite(profile, rewrite);
  if (profile->tiering.split) consider_splitting(profile, rewrite);
}

static void on_redefinition(Target *replaced) {
  back_off_after_redefinition(replaced);
  if (target_is_defined(replaced)) invalidate_for_redefinition(replaced->engine->profile, replaced);
}

Profile *profile_new(Engine *engine, const Tiering *tiering) {
  Profile *profile = engine->profile = NEW(Profile);
  *profile = (Profile){.engine = engine, .tiering = *tiering};
  engine->hooks.call = on_call;
  engine->hooks.loop = on_loop;
  engine->hooks.rewritten = on_rewrite;
  engine->hooks.redefined = on_redefinition;
  start_instruments(profile);
  return profile;
}

void profile_finish(Profile *profile) {
  cancel_promotions(profile, "the program ended");
  if (profile->backend && profile->backend->stop) profile->backend->stop(profile->backend);
  profile_emit(profile, (Event){.kind = EVENT_SHUTDOWN});
}
