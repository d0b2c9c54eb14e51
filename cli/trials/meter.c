#include "cli/trials/meter.h"

#include "cli/output/data.h"
#include "cli/trials/stopwatch.h"
#include "profile/policies/properties.h"

#include <math.h>
#include <stdlib.h>

typedef struct Meter {
  Listener listener;
  const Trial *trial;
  FILE *stream;

  const Stopwatch *stopwatch;
  int code_size, compilations, deopts;
  json_t *sites;
} Meter;

static json_int_t calls_left(const Target *target) {
  return (json_int_t)target->tally.direct + (json_int_t)target->tally.indirect;
}

static json_t *properties_json(const PropertyValue *values) {
  json_t *json = json_array();
  for (int i = 0; i < call_property_count; i++)
    json_array_append_new(json, values[i].text ? json_text(values[i].text)
                                : call_properties[i].type == PROPERTY_INTEGER
                                    ? json_integer((json_int_t)values[i].number)
                                    : json_number_or_null(values[i].number));
  return json;
}

// Of all the decisions on a site, one stands for it: the most frequent of the last compilation.
static void note_example(json_t *site, const Call *call, int compilation) {
  const json_t *earlier = json_object_get(site, "example");
  if (int_at(earlier, "compilation") == compilation &&
      number_at(earlier, "frequency") >= call->frequency)
    return;
  json_object_set_new(site, "example",
                      json_pack("{si so sb so so}", "compilation", compilation, "frequency",
                                json_number_or_null(call->frequency), "inlined",
                                call->fate == FATE_INLINED, "reason", json_text(call->reason),
                                "properties", properties_json(call->seen)));
}

static void note_sites(json_t *sites, const Call *caller, int compilation) {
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
    json_object_set_new(json_object_get(sites, key),
                        call->fate == FATE_INLINED ? "inlining_reason" : "reason",
                        json_text(call->reason));
    add_to(json_object_get(sites, key), call->fate == FATE_INLINED ? "inlined" : "refused", 1);
    add_to(json_object_get(sites, key), "profiled", (json_int_t)call->count);
    if (call->seen) note_example(json_object_get(sites, key), call, compilation);
    if (call->fate == FATE_INLINED) note_sites(sites, call, compilation);
  }
}

// A callee's calls are shared among its sites as the profile saw them.
static void estimate_own_calls(json_t *sites) {
  json_t *profiled = json_object(), *site;
  const char *key;
  json_object_foreach(sites, key, site) {
    add_to(profiled, text_at(site, "callee"), (json_int_t)number_at(site, "profiled"));
  }
  json_object_foreach(sites, key, site) {
    double all = fmax(number_at(profiled, text_at(site, "callee")), 1);
    add_to(site, "own_calls",
           (json_int_t)(number_at(site, "calls") * number_at(site, "profiled") / all));
  }
}

static void add_counts(json_t *measures, json_t *sites, const Profile *profile) {
  json_t *totals = json_object(), *direct = json_object(), *site;
  json_object_set_new(measures, "direct_calls", direct);
  FOR_EACH (target, profile->instruments.called) {
    add_to(direct, target_name(*target), (json_int_t)(*target)->tally.direct);
    add_to(measures, "calls_left", calls_left(*target));
    add_to(totals, target_name(*target),
           calls_left(*target) + (json_int_t)(*target)->tally.inlined);
  }
  const char *key;
  json_object_foreach(sites, key, site) {
    add_to(site, "calls", json_integer_value(json_object_get(totals, text_at(site, "callee"))));
  }
  estimate_own_calls(sites);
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

static void add_times(json_t *measures, const Stopwatch *stopwatch, Timing timing) {
  json_object_update_new(measures, json_pack("{sf sf sf sf sf sf so}", "first_ms", timing.first_ms,
                                             "compile_ms", timing.compile_ms, "queue_ms",
                                             (double)stopwatch->queue_time / 1e6, "build_ms",
                                             (double)stopwatch->build_time / 1e6, "lower_ms",
                                             (double)stopwatch->lower_time / 1e6, "gcc_ms",
                                             (double)stopwatch->gcc_time / 1e6, "calls_ms",
                                             samples_json(timing.calls_ms)));
  if (timing.calls_ms.count < 2) return;
  json_object_set_new(measures, "steady_ms", json_real(timing.steady_ms));
  json_object_set_new(measures, "warming_up", json_boolean(timing.is_warming_up));
}

static void write_measures(const Meter *meter, const Profile *profile, int64_t time) {
  if (has_run_failed(profile->engine)) return;
  if (profile->tiering.repeat > 1 && profile->engine->error.ending == ENDING_EXIT &&
      profile->instruments.main_returned_at.count < profile->tiering.repeat) {
    fputs("It called exit(), so --repeat could not call main again.\n", profile->engine->errors);
    return;
  }
  json_t *measures =
      json_pack("{sf si si si}", "time_ms", (double)time / 1e6, "code_bytes", meter->code_size,
                "compilations", meter->compilations, "deopts", meter->deopts);
  add_times(measures, meter->stopwatch, stopwatch_read(meter->stopwatch, profile, time));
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
    note_sites(meter->sites, compilation->plan->root, compilation->id);
  if (event->kind == EVENT_DONE) {
    meter->compilations++;
    meter->code_size += compilation->details.made_by[TIER_QUICK].size;
  }
  meter->deopts += event->kind == EVENT_DEOPT;
  if (event->kind == EVENT_SHUTDOWN) write_measures(meter, profile, event->time);
}

void meter_install(Profile *profile, const Trial *trial, FILE *stream) {
  Meter *meter = NEW(Meter);
  *meter = (Meter){
      {.notify = measure}, trial, stream, stopwatch_install(profile), .sites = json_object()};
  profile_listen(profile, &meter->listener);
  if (trial->recorder) profile_listen(profile, &trial->recorder->listener);
  if (trial->is_counted) profile_count_calls(profile);
}
