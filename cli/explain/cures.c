// A call's own flag inlines one path in one compilation, while a callee's count comes from all its
// paths. So a cure takes each parameter as far as any of the hot paths needs it. What that does is
// beyond planning, since it changes earlier compilations and so the profile: only a run can tell.
#include "cli/explain/cures.h"

#include "cli/explain/explanation.h"
#include "cli/inlining.h"
#include "cli/output/data.h"
#include "cli/runner/meter.h"

#include <math.h>

enum { MAX_CALLEES = 8 };
static const double hot_share = 0.05;   // Of the frequency of a callee's hottest path.
static const double enough_share = 0.9; // Of its calls.

typedef struct Cure {
  json_t *callee;
  const char *flag; // NULL if there is none.
  const Inlining *inlining;
} Cure;

typedef Cure Proposer(json_t *callee, const Run *run);

static double calls_left(const json_t *explanation, const char *callee) {
  if (strcmp(callee, INDIRECT_CALLEE) == 0) return total_calls(explanation, "indirect");
  return number_at(json_object_get(json_object_get(explanation, "functions"), callee), "direct");
}

json_t *callees_left(const json_t *explanation) {
  json_t *by_name = json_object(), *callees = json_array();
  FOR_EACH_JSON (compilation, json_object_get(explanation, "compilations")) {
    if (strcmp(text_at(compilation, "outcome"), "installed") != 0) continue;
    FOR_EACH_JSON (call, json_object_get(compilation, "calls")) {
      if (strcmp(text_at(call, "fate"), "inlined") == 0) continue;
      const char *name = text_at(call, "callee");
      if (!json_object_get(by_name, name)) {
        json_t *callee = json_pack("{ss sI s[]}", "callee", name, "calls",
                                   (json_int_t)calls_left(explanation, name), "sites");
        json_object_set_new(by_name, name, callee);
        json_array_append(callees, callee);
      }
      json_array_append(json_object_get(json_object_get(by_name, name), "sites"), call);
    }
  }
  callees = largest_first(callees, "calls");
  while (json_array_size(callees) > MAX_CALLEES)
    json_array_remove(callees, json_array_size(callees) - 1);
  return callees;
}

static json_t *hot_paths(const json_t *callee) {
  json_t *paths = largest_first(json_object_get(callee, "sites"), "frequency"), *hot = json_array();
  double least = hot_share * number_at(json_array_get(paths, 0), "frequency");
  FOR_EACH_JSON (path, paths)
    if (number_at(path, "frequency") >= least) json_array_append(hot, path);
  return hot;
}

static Cure by_parameters(json_t *callee, const Run *run) {
  const Inlining *original = inlining_from_options(run->options);
  Inlining *inlining = inlining_copy(original);
  bool has_changed = false;
  json_t *paths = hot_paths(callee);
  FOR_EACH_JSON (path, paths) {
    for (int i = 0; i < inlining->policy->parameter_count; i++) {
      const json_t *value =
          json_object_get(json_object_get(path, "changes"), inlining->policy->parameters[i].name);
      double from = original->values[i], to = value ? json_number_value(value) : from;
      if (fabs(to - from) <= fabs(inlining->values[i] - from)) continue;
      inlining->values[i] = to;
      has_changed = true;
    }
  }
  const char *flag = shell_word(format_text("--inline=%s", inlining_text(inlining)));
  return (Cure){callee, has_changed ? flag : NULL, inlining};
}

// The site, if the callee has only one that can be forced, or else its name. NULL if it has none.
static const char *what_to_force(const json_t *callee, const Source *source) {
  const char *name = text_at(callee, "callee"), *only = NULL;
  json_t *paths = hot_paths(callee);
  FOR_EACH_JSON (path, paths) {
    if (!json_object_get(path, "force_flag")) continue;
    const char *site = format_text("%d:%d", int_at(path, "line"), int_at(path, "column"));
    bool is_in_file = strcmp(text_at(path, "file"), valid_utf8(source->path)) == 0;
    if (!is_in_file || (only && strcmp(only, site) != 0)) return name;
    only = site;
  }
  return only;
}

static Cure by_force(json_t *callee, const Run *run) {
  const char *site = what_to_force(callee, run->source), *error;
  const Override *override = site ? override_new(site, true, &error) : NULL;
  if (!override) return (Cure){0};
  Inlining *inlining = inlining_from_options(run->options);
  LIST_ADD(inlining->overrides, override);
  return (Cure){callee, shell_word(override->ruling.decider), inlining};
}

void propose_cures(json_t *callees, const Run *run) {
  FOR_EACH_JSON (callee, callees) {
    Cure cure = by_parameters(callee, run);
    if (!cure.flag) cure = by_force(callee, run);
    if (cure.flag) json_object_set_new(callee, "flag", json_text(cure.flag));
  }
}

// Keeps the cure if it is the callee's best so far.
static void judge(Cure cure, const json_t *measures, const json_t *explanation) {
  const char *name = text_at(cure.callee, "callee");
  double covers = number_at(cure.callee, "calls") - calls_left(measures, name);
  if (json_object_get(cure.callee, "covers") && covers <= number_at(cure.callee, "covers")) return;
  double before = total_calls(explanation, "direct") + total_calls(explanation, "indirect");
  double added = number_at(measures, "calls_left") - (before - covers);
  set_members(cure.callee, "{so sI sI}", "flag", json_text(cure.flag), "covers", (json_int_t)covers,
              "other_calls_added", (json_int_t)added);
}

// The first run has shown and written all that was asked for.
static const Options *silenced(const Options *given) {
  Options *options = NEW(Options);
  *options = *given;
  options->listening = (Listening){0};
  options->trace_only = (Words){0};
  options->log_format = LOG_TEXT;
  options->log_path = options->keep_code = options->save_decisions = NULL;
  options->sim_summary = false;
  return options;
}

static void try_cures(Proposer *propose, json_t *callees, const json_t *explanation, const Run *run,
                      Runner *runner) {
  Cure cures[MAX_CALLEES];
  Job *jobs = NEW_ARRAY(Job, MAX_CALLEES), *job_of[MAX_CALLEES];
  int cure_count = 0, job_count = 0;
  FOR_EACH_JSON (callee, callees) {
    if (number_at(callee, "covers") >= enough_share * number_at(callee, "calls")) continue;
    Cure cure = propose(callee, run);
    if (!cure.flag) continue;
    int same = 0;
    while (same < cure_count && strcmp(cures[same].flag, cure.flag) != 0)
      same++;
    job_of[cure_count] = same < cure_count ? job_of[same] : &jobs[job_count++];
    *job_of[cure_count] = (Job){.options = silenced(run->options),
                                .source = run->source,
                                .inlining = cure.inlining,
                                .is_counted = true};
    cures[cure_count++] = cure;
  }
  if (job_count && !runner->status) run_jobs(runner, jobs, job_count);
  for (int i = 0; i < cure_count; i++)
    if (job_of[i]->measures) judge(cures[i], job_of[i]->measures, explanation);
}

int measure_cures(json_t *callees, const json_t *explanation, const Run *run, Source *input) {
  // These runs count and are not timed, so they can share the machine as simulations do.
  Runner runner = {.parallelism = parallelism_for(&(Options){.jit = JIT_SIM}), .input = input};
  try_cures(by_parameters, callees, explanation, run, &runner);
  try_cures(by_force, callees, explanation, run, &runner);
  return runner.status;
}
