#include "cli/study/experiment.h"

#include "cli/commands.h"
#include "cli/inlining.h"
#include "cli/report/page.h"
#include "cli/runner/series.h"
#include "cli/study/differences.h"

#include <math.h>

// A time that is ranked, and what the keys of its ratio start with. All but the first need
// --repeat.
typedef struct Phase {
  const char *key, *prefix;
} Phase;

static const Phase phases[] = {{"time_ms", ""}, {"first_ms", "first_"}, {"steady_ms", "steady_"}};
enum { PHASE_COUNT = sizeof phases / sizeof *phases };

typedef struct Result {
  json_t *json;
  Estimate times[PHASE_COUNT];
} Result;

typedef LIST(Result) Results;

typedef struct Experiment {
  const Options *options;
  Variants variants;
  int program_count, phase_count;
  Series *series;
  Runner runner;
} Experiment;

static Series *series_at(const Experiment *experiment, int program, int variant) {
  return &experiment->series[program * experiment->variants.count + variant];
}

static json_t *labelled(const Variant *variant) {
  json_t *json = json_pack("{so}", "variant", json_text(variant->name));
  json_object_update(json, variant->labels);
  return json;
}

// The series must have a timed run.
static Result result_of(const Series *series, const Variant *variant) {
  Result result = {.json = labelled(variant)};
  for (int i = 0; i < PHASE_COUNT; i++)
    result.times[i] = series_estimate(series, phases[i].key);
  set_members(result.json, "{si sf sf sf sf}", "runs", series->timed.count, "time_ms",
              result.times[0].value, "min_ms", extreme_time(series, false), "max_ms",
              extreme_time(series, true), "compile_ms",
              series_estimate(series, "compile_ms").value);
  static const char *const counts[] = {"code_bytes", "compilations", "deopts", NULL};
  for (const char *const *key = counts; *key; key++)
    add_to(result.json, *key, llround(series_estimate(series, *key).value));
  json_t *calls = json_object_get(series->counts, "calls_left");
  json_object_set(result.json, "calls_left", calls ? calls : json_null());
  json_object_set_new(result.json, "samples", series_samples_json(series));
  return result;
}

// Sets each result's time in one phase, its ratio to the fastest, and what its interval says.
static void rank(Results results, int phase) {
  static const char *const verdicts[] = {
      [VERDICT_MORE] = "slower", [VERDICT_LEVEL] = "within noise", [VERDICT_UNCLEAR] = "unclear"};
  const Result *best = results.items;
  FOR_EACH (result, results)
    if (result->times[phase].value < best->times[phase].value) best = result;
  const char *prefix = phases[phase].prefix, *key = format_text("%sratio", prefix);
  FOR_EACH (result, results) {
    Ratio ratio =
        result == best ? (Ratio){1, 1, 1} : ratio_between(result->times[phase], best->times[phase]);
    Verdict verdict = verdict_on(ratio);
    if (phase == 0) // In this order, since CSV's columns follow it.
      set_members(result->json, "{sf sb sb}", key, ratio.value, "best", result == best,
                  "within_noise", result != best && verdict == VERDICT_LEVEL);
    json_object_set_new(result->json, phases[phase].key, json_real(result->times[phase].value));
    set_interval(result->json, key, ratio.value, ratio.low, ratio.high);
    json_object_set_new(result->json, format_text("%sverdict", prefix),
                        json_string(result == best ? "fastest" : verdicts[verdict]));
  }
}

static void rank_all(const Experiment *experiment, Results results) {
  for (int phase = 0; phase < experiment->phase_count; phase++)
    rank(results, phase);
}

static void add_group(JobGroups *groups, const char *name, const Series *series) {
  if (series->ended.count) LIST_ADD(*groups, (JobGroup){name, series->ended});
}

// A simulated run repeats even where the program prints the time. Two runs on the real clock show
// which lines those are.
static void add_real_runs(Experiment *experiment, JobGroups *groups, Job model) {
  Series real = {.model = {options_with(model.options, "--jit=off"), model.source, model.inlining,
                           .flags = "--jit=off"}};
  run_series(&experiment->runner, &real, 1, 2);
  add_group(groups, "--jit=off", &real);
}

static void add_differences(Experiment *experiment, int program, json_t *json) {
  JobGroups groups = {0};
  bool is_any_repeated = false;
  for (int variant = 0; variant < experiment->variants.count; variant++)
    add_group(&groups, experiment->variants.items[variant].name,
              series_at(experiment, program, variant));
  // Warnings, which every run repeats.
  if (groups.count) fputs(groups.items[0].jobs.items[0]->errors->text, stderr);
  json_t *disagreements = find_disagreements(groups), *output = check_outputs(groups);
  if (!is_true_at(output, "same") && experiment->options->jit == JIT_SIM) {
    add_real_runs(experiment, &groups, series_at(experiment, program, 0)->model);
    output = check_outputs(groups);
  }
  FOR_EACH (group, groups)
    is_any_repeated |= group->jobs.count > 1;
  // The runs that would have shown the program varying by itself may be the missing ones.
  if ((experiment->runner.status || !is_any_repeated) && !is_true_at(output, "same"))
    json_object_set_new(output, "same", json_null());
  json_object_set_new(json, "output", output);
  json_object_set_new(json, "disagreements", disagreements);
}

static json_t *describe_program(Experiment *experiment, int program) {
  Results results = {0};
  json_t *described = json_array();
  for (int variant = 0; variant < experiment->variants.count; variant++) {
    const Series *series = series_at(experiment, program, variant);
    if (!series->timed.count) continue;
    LIST_ADD(results, result_of(series, &experiment->variants.items[variant]));
    json_array_append_new(described, results.items[results.count - 1].json);
  }
  rank_all(experiment, results);
  json_t *json =
      json_pack("{so so}", "file", json_text(series_at(experiment, program, 0)->model.source->path),
                "results", described);
  add_differences(experiment, program, json);
  return json;
}

// False unless the variant has a time for each program.
static bool sum_up(const Experiment *experiment, int variant, Result *summary) {
  Estimates times[PHASE_COUNT] = {0}, least = {0}, most = {0}, compiling = {0};
  bool has_always_compiled = true;
  for (int program = 0; program < experiment->program_count; program++) {
    const Series *series = series_at(experiment, program, variant);
    if (!series->timed.count) return false;
    for (int i = 0; i < PHASE_COUNT; i++)
      LIST_ADD(times[i], series_estimate(series, phases[i].key));
    LIST_ADD(least, (Estimate){.value = extreme_time(series, false)});
    LIST_ADD(most, (Estimate){.value = extreme_time(series, true)});
    LIST_ADD(compiling, series_estimate(series, "compile_ms"));
    has_always_compiled &= compiling.items[program].value > 0;
  }
  for (int i = 0; i < PHASE_COUNT; i++)
    summary->times[i] = geometric_mean(times[i]);
  set_members(summary->json, "{sf sf}", "min_ms", geometric_mean(least).value, "max_ms",
              geometric_mean(most).value);
  if (has_always_compiled)
    json_object_set_new(summary->json, "compile_ms", json_real(geometric_mean(compiling).value));
  return true;
}

// Each variant's geometric means over the programs.
static json_t *describe_variants(const Experiment *experiment) {
  Results results = {0};
  json_t *described = json_array();
  for (int i = 0; i < experiment->variants.count; i++) {
    const Variant *variant = &experiment->variants.items[i];
    Result summary = {.json = labelled(variant)};
    json_object_set_new(summary.json, "flags", json_text(variant->flags));
    json_array_append_new(described, summary.json);
    if (sum_up(experiment, i, &summary)) LIST_ADD(results, summary);
  }
  rank_all(experiment, results);
  return described;
}

// The programs that were not yet in a steady state under some variant.
static json_t *still_warming_up(const Experiment *experiment) {
  json_t *files = json_array();
  for (int program = 0; program < experiment->program_count; program++) {
    const Series *series = series_at(experiment, program, 0);
    const Series *end = series + experiment->variants.count;
    while (series < end && !is_warming_up(series))
      series++;
    if (series < end) json_array_append_new(files, json_text(series->model.source->path));
  }
  return files;
}

static void run_all(Experiment *experiment, int runs) {
  int count = experiment->program_count * experiment->variants.count;
  experiment->series = NEW_ARRAY(Series, count);
  for (int program = 0; program < experiment->program_count; program++) {
    Source *source = read_program(experiment->options->operands.items[program]);
    for (int i = 0; i < experiment->variants.count; i++) {
      const Variant *variant = &experiment->variants.items[i];
      require_sites(variant->inlining, source);
      series_at(experiment, program, i)->model = (Job){variant->options, source, variant->inlining,
                                                       .is_counted = true, .flags = variant->flags};
    }
  }
  run_series(&experiment->runner, experiment->series, count, runs);
}

json_t *run_experiment(const Options *options, Variants variants, int *status) {
  refuse_listeners(options);
  if (options->jit == JIT_OFF && !options->variants.count)
    usage_error("with --jit=off nothing is compiled, so every result would be the same");
  if (options->output_path) require_page_path(options->output_path);
  int runs = timed_runs_for(options), repeat = options->repeat ? (int)options->repeat : 1;
  Experiment experiment = {.options = options,
                           .variants = variants,
                           .program_count = options->operands.count,
                           .phase_count = repeat > 1 ? PHASE_COUNT : 1,
                           .runner.parallelism = parallelism_for(options)};
  run_all(&experiment, runs);

  json_t *programs = json_array();
  for (int program = 0; program < experiment.program_count; program++)
    json_array_append_new(programs, describe_program(&experiment, program));
  *status = runner_status(&experiment.runner);
  FOR_EACH_JSON (program, programs)
    if (!*status && !is_true_at(json_object_get(program, "output"), "same"))
      *status = STATUS_FAILED;
  return json_pack("{si ss sb si si sb so so so so}", "version", STUDY_VERSION, "command",
                   options->command->name, "simulated", options->jit == JIT_SIM, "runs", runs,
                   "repeat", repeat, "complete", !experiment.runner.status, "lost",
                   lost_runs(&experiment.runner), "warming_up", still_warming_up(&experiment),
                   "variants", describe_variants(&experiment), "programs", programs);
}
