#include "profile/profile.h"

#include <time.h>

int64_t profile_now(const Profile *profile) {
  Engine *engine = profile->engine;
  if (engine->hooks.clock) return engine->hooks.clock(engine);
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec - profile->instruments.started_at;
}

int64_t profile_leave_clock(Profile *profile) {
  profile->instruments.is_off_clock = true;
  return profile_now(profile);
}

void profile_rejoin_clock(Profile *profile, int64_t left_at) {
  profile->instruments.started_at += profile_now(profile) - left_at;
  profile->instruments.is_off_clock = false;
}

static bool on_main_returned(Engine *engine) {
  Profile *profile = engine->profile;
  LIST_ADD(profile->instruments.main_returned_at, profile_now(profile));
  return profile->instruments.main_returned_at.count < profile->tiering.repeat;
}

void start_instruments(Profile *profile) {
  profile->instruments.started_at = profile_now(profile);
  profile->engine->hooks.repeats_main = on_main_returned;
}

void track_progress(Unit *unit) {
  Instruments *instruments = &unit->target->engine->profile->instruments;
  if (!instruments->counts_progress || unit->loop) return;
  unit->older = instruments->newest_function;
  instruments->newest_function = unit;
}

void profile_count_calls(Profile *profile) {
  profile->instruments.counts_calls = true;
}

void tally_call(Profile *profile, const Frame *frame) {
  Target *original = frame->target->original;
  // Every function's first call comes through here.
  if (!original->tally.is_listed) LIST_ADD(profile->instruments.called, original);
  original->tally.is_listed = true;
  // Compiled code and the engine count the calls that they make.
  if (!frame->site) return;
  if (frame->site->state & SAW_INDIRECT)
    original->tally.indirect++;
  else
    original->tally.direct++;
}

static CallKind kind_of_method_call(const Node *call) {
  const Node *lookup = call->children[0];
  if (node_is_generic(lookup) || call->state & SAW_INDIRECT) return METHOD_MEGAMORPHIC;
  if (call->call.cache->count > 1) return METHOD_POLYMORPHIC;
  return node_shape_count(lookup) > 1 ? METHOD_ONE_CALLEE : METHOD_ONE_SHAPE;
}

static CallKind kind_of_call(const Node *call) {
  if (call->call.is_method) return kind_of_method_call(call);
  if (call->state & SAW_INDIRECT) return CALL_INDIRECT;
  if (node_builtin(call)) return CALL_BUILTIN;
  return node_is_polymorphic(call) ? CALL_POLYMORPHIC : CALL_MONOMORPHIC;
}

uint64_t *operation_counter(Profile *profile, const Node *node) {
  if (node->kind != NODE_CALL) {
    OperationCounts *counts = &profile->instruments.operations[node->kind];
    return node_is_generic(node) ? &counts->generic : &counts->specialized;
  }
  CallKind kind = kind_of_call(node);
  OperationCounts *counts = &profile->instruments.calls[kind];
  return kind == CALL_INDIRECT || kind == METHOD_MEGAMORPHIC ? &counts->generic
                                                             : &counts->specialized;
}

static void count_operation(Engine *engine, Node *node) {
  ++*operation_counter(engine->profile, node);
}

void profile_count_operations(Profile *profile) {
  profile->instruments.counts_operations = true;
  profile->engine->hooks.performed = count_operation;
}
