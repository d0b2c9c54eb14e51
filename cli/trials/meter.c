#include "cli/trials/meter.h"

#include "cli/output/data.h"

#include <stdlib.h>

typedef struct Meter {
  Listener listener;
  const Trial *trial;
  FILE *stream;

  int64_t build_time, lower_time, queue_time, gcc_time;
  int code_size, compilations, deopts;
  json_t *sites;
} Meter;

static json_int_t calls_left(const Target *target) {
  return (json_int_t)target->tally.direct + (json_int_t)target->tally.indirect;
}

static void note_sites(json_t *sites, const Call *caller) {
  FOR_EACH (child, caller->children) {
    const Call *call = *child;
    if (!call->target) continue;
    const char *from = target_name(caller->target), *to = target_name(call->target);
    Position at = call_position(call);
    const char *key = format_text("%s %d:%d %s", from, at.line, at.column, to);
    if (!json_object_get(sites, key))
      json_object_set_new(sites, key,
                          json_pack("{ss ss si si so}", "caller", from, "callee", to, "line",
                                    at.line, "column", at.column, "code",
                                    json_text(code_label(caller->target, call->site))));
    if (call->fate != FATE_INLINED)
      json_object_set_new(json_object_get(sites, key), "reason", json_text(call->reason));
    add_to(json_object_get(sites, key), call->fate == FATE_INLINED ? "inlined" : "refused", 1);
    add_to(json_object_get(sites, key), "profiled", (json_int_t)call->count);
    if (call->fate == FATE_INLINED) note_sites(sites, call);
  }
}

static void add_counts(json_t *measures, json_t *sites, const Profile *profile) {
  json_t *totals = json_object(), *site;
  FOR_EACH (target, profile->called) {
    add_to(measures, "calls_left", calls_left(*target));
    add_to(totals, target_name(*target),
           calls_left(*target) + (json_int_t)(*target)->tally.inlined);
  }
  const char *key;
  json_object_foreach(sites, key, site) {
    add_to(site, "calls", json_integer_value(json_object_get(totals, text_at(site, "callee"))));
  }
  json_object_set_new(measures, "sites", sites);
}

static json_t *costs_paid(const Backend *simulator) {
  double counts[COST_COUNT];
  simulator_count_costs(simulator, counts);
  json_t *paid = json_array();
  for (Cost cost = 0; cost < COST_COUNT; cost++)
    json_array_append_new(paid, json_real(counts[cost]));
  return paid;
}

static void add_decisions(json_t *measures, const Recorder *recorder) {
  char *text = recorder_text(recorder);
  json_object_set_new(measures, "decisions", json_text(text));
  json_object_set_new(measures, "has_decided", json_boolean(recorder->has_decided));
  free(text);
}

static void write_measures(const Meter *meter, const Profile *profile, int64_t time) {
  if (has_run_failed(profile->engine)) return;
  json_t *measures = json_pack(
      "{sf sf si si si}", "time_ms", (double)time / 1e6, "compile_ms",
      (double)(meter->build_time + meter->lower_time + meter->gcc_time) / 1e6, "code_bytes",
      meter->code_size, "compilations", meter->compilations, "deopts", meter->deopts);
  json_object_set_new(measures, "queue_ms", json_real((double)meter->queue_time / 1e6));
  json_object_set_new(measures, "build_ms", json_real((double)meter->build_time / 1e6));
  json_object_set_new(measures, "lower_ms", json_real((double)meter->lower_time / 1e6));
  json_object_set_new(measures, "gcc_ms", json_real((double)meter->gcc_time / 1e6));
  if (meter->trial->options->jit == JIT_SIM)
    json_object_set_new(measures, "paid", costs_paid(profile->backend));
  if (meter->trial->is_counted) add_counts(measures, meter->sites, profile);
  if (meter->trial->recorder) add_decisions(measures, meter->trial->recorder);
  json_dumpf(measures, meter->stream, JSON_COMPACT);
}

static void measure(Listener *listener, Profile *profile, const Event *event) {
  Meter *meter = (Meter *)listener;
  const Compilation *compilation = event->compilation;
  if (event->kind == EVENT_STARTED && meter->trial->is_counted)
    note_sites(meter->sites, compilation->plan->root);
  if (event->kind == EVENT_DONE) {
    meter->compilations++;
    meter->build_time += compilation->built_at - compilation->started_at;
    meter->lower_time += compilation->made_by[TIER_QUICK].time;
    meter->code_size += compilation->made_by[TIER_QUICK].size;
  }
  if (event->kind == EVENT_PROMOTED) {
    meter->queue_time += compilation->sent_at - compilation->queued_at;
    meter->gcc_time += compilation->made_by[TIER_GCC].time;
  }
  meter->deopts += event->kind == EVENT_DEOPT;
  if (event->kind == EVENT_SHUTDOWN) write_measures(meter, profile, event->time);
}

void meter_install(Profile *profile, const Trial *trial, FILE *stream) {
  Meter *meter = NEW(Meter);
  *meter = (Meter){{.notify = measure}, trial, stream, .sites = json_object()};
  profile_listen(profile, &meter->listener);
  if (trial->recorder) profile_listen(profile, &trial->recorder->listener);
  if (trial->is_counted) profile_count_calls(profile);
}
