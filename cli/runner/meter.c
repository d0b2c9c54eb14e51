#include "cli/runner/meter.h"

#include "cli/output/data.h"
#include "cli/runner/stopwatch.h"
#include "profile/policies/properties.h"

#include <math.h>
#include <stdlib.h>

typedef struct Meter {
  Listener listener;
  const Job *job;
  FILE *stream;

  json_t *measures; // The stopwatch has put in its own by the time that this hears of the shutdown.
  int code_size, compilations, deopts;
  json_t *sites;
} Meter;

json_t *calls_by_function(const Profile *profile) {
  json_t *functions = json_object();
  FOR_EACH (target, profile->instruments.called) {
    json_t *counts = object_at(functions, target_name(*target));
    add_to(counts, "direct", (json_int_t)(*target)->tally.direct);
    add_to(counts, "indirect", (json_int_t)(*target)->tally.indirect);
    add_to(counts, "inlined", (json_int_t)(*target)->tally.inlined);
  }
  return functions;
}

double total_calls(const json_t *object, const char *kind) {
  double total = 0;
  FOR_EACH_MEMBER (name, counts, json_object_get(object, "functions"))
    total += number_at(counts, kind);
  return total;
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

static void note_site(json_t *sites, const Call *call, int compilation) {
  const char *from = target_name(call_caller(call)), *to = target_name(call->target);
  Position at = call_position(call);
  json_t *site = object_at(sites, format_text("%s %d:%d %s", from, at.line, at.column, to));
  bool is_inlined = call->fate == FATE_INLINED;
  set_members(site, "{ss ss si si so so}", "caller", from, "callee", to, "line", at.line, "column",
              at.column, "code", json_text(code_label(call_caller(call), call->site)),
              is_inlined ? "inlining_reason" : "reason", json_text(call->reason));
  // Once its loop has been compiled, a site's count stops while its function's goes on.
  bool is_in_loop = call->depth == 1 && call->parent->site;
  if (is_in_loop || !is_true_at(site, "in_root_loop"))
    set_members(site, "{sf sb}", "local_frequency", call->local_frequency, "in_root_loop",
                is_in_loop);
  add_to(site, is_inlined ? "inlined" : "refused", 1);
  if (call->seen) note_example(site, call, compilation);
}

static void note_sites(json_t *sites, const Compilation *compilation) {
  CallList calls = plan_calls(compilation->plan);
  FOR_EACH (call, calls)
    if ((*call)->target) note_site(sites, *call, compilation->id);
}

static double calls_of(const json_t *functions, const char *name) {
  const json_t *counts = json_object_get(functions, name);
  return number_at(counts, "direct") + number_at(counts, "indirect") + number_at(counts, "inlined");
}

// Only callees' calls are counted. A site's are estimated as its caller's calls times its local
// frequency, scaled down if the sites would exceed the callee's count. In a running loop that
// frequency is for each iteration, and those are not counted, so such sites share what is left.
static void estimate_own_calls(json_t *sites, const json_t *functions) {
  json_t *sums = json_object(); // Of the weights, by callee and by kind of site.
  FOR_EACH_MEMBER (key, site, sites) {
    bool is_in_loop = is_true_at(site, "in_root_loop");
    double weight = number_at(site, "local_frequency") *
                    (is_in_loop ? 1 : calls_of(functions, text_at(site, "caller")));
    json_t *sum = object_at(sums, text_at(site, "callee"));
    const char *kind = is_in_loop ? "loops" : "functions";
    set_members(sum, "{sf}", kind, number_at(sum, kind) + weight);
    set_members(site, "{sf}", "weight", weight);
  }
  FOR_EACH_MEMBER (key, site, sites) {
    const json_t *sum = json_object_get(sums, text_at(site, "callee"));
    double all = calls_of(functions, text_at(site, "callee"));
    double in_functions = number_at(sum, "functions");
    double scale = is_true_at(site, "in_root_loop")
                       ? fmax(0, all - in_functions) / number_at(sum, "loops")
                       : fmin(1, all / in_functions);
    double own = number_at(site, "weight") * scale;
    set_members(site, "{sI sI}", "calls", (json_int_t)all, "own_calls",
                (json_int_t)(isfinite(own) ? llround(own) : 0));
  }
}

static void add_counts(json_t *measures, json_t *sites, const Profile *profile) {
  json_t *functions = calls_by_function(profile);
  estimate_own_calls(sites, functions);
  set_members(measures, "{so so}", "functions", functions, "sites", sites);
  add_to(measures, "calls_left",
         (json_int_t)(total_calls(measures, "direct") + total_calls(measures, "indirect")));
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
  set_members(measures, "{so sb}", "decisions", json_text(text), "has_decided",
              recorder->has_decided);
  free(text);
}

static void write_measures(const Meter *meter, const Profile *profile) {
  if (has_run_failed(profile->engine)) return;
  if (profile->tiering.repeat > 1 && profile->engine->error.ending == ENDING_EXIT &&
      profile->instruments.main_returned_at.count < profile->tiering.repeat) {
    fputs("It called exit(), so --repeat could not call main again.\n", profile->engine->errors);
    return;
  }
  json_t *measures = meter->measures;
  set_members(measures, "{si si si}", "code_bytes", meter->code_size, "compilations",
              meter->compilations, "deopts", meter->deopts);
  if (meter->job->options->jit == JIT_SIM)
    json_object_set_new(measures, "paid", costs_paid(profile->backend));
  if (meter->job->is_counted) add_counts(measures, meter->sites, profile);
  if (meter->job->recorder) add_decisions(measures, meter->job->recorder);
  json_dumpf(measures, meter->stream, JSON_COMPACT);
}

static void measure(Listener *listener, Profile *profile, const Event *event) {
  Meter *meter = (Meter *)listener;
  const Compilation *compilation = event->compilation;
  if (event->kind == EVENT_STARTED && meter->job->is_counted) note_sites(meter->sites, compilation);
  if (event->kind == EVENT_DONE) {
    meter->compilations++;
    meter->code_size += compilation->details.made_by[TIER_QUICK].size;
  }
  meter->deopts += event->kind == EVENT_DEOPT;
  if (event->kind == EVENT_SHUTDOWN) write_measures(meter, profile);
}

void meter_install(Profile *profile, const Job *job, FILE *stream) {
  Meter *meter = NEW(Meter);
  *meter = (Meter){
      {.notify = measure}, job, stream, stopwatch_install(profile, NULL), .sites = json_object()};
  profile_listen(profile, &meter->listener);
  if (job->recorder) profile_listen(profile, &job->recorder->listener);
  if (job->is_counted) profile_count_calls(profile);
}
