// Trials go round by round through every program and variant. So a slow spell of the machine hits
// all alike, and after Ctrl-C there is something to say about each.
#include "cli/study/experiment.h"

#include "cli/inlining.h"
#include "cli/report/page.h"
#include "cli/study/commands.h"
#include "cli/study/differences.h"

#include <math.h>

typedef struct Experiment {
  const Options *options;
  Variants variants;
  int program_count, round_count; // The rounds are the timed runs and one that counts calls.
  Trial *trials;
  Runner runner;
} Experiment;

static Trial *trial_at(const Experiment *experiment, int round, int program, int variant) {
  int cell = program * experiment->variants.count + variant;
  return &experiment->trials[round * experiment->program_count * experiment->variants.count + cell];
}

// Counting does not move the simulator's clock, so there it needs no round of its own.
static bool is_simulated(const Experiment *experiment) {
  return experiment->options->jit == JIT_SIM;
}

static int counted_round(const Experiment *experiment) {
  return is_simulated(experiment) ? 0 : 1;
}

// One measure of the timed runs that have ended, in rising order.
static Samples samples_of(const Experiment *experiment, int program, int variant, const char *key) {
  Samples samples = {0};
  for (int round = 0; round < experiment->round_count; round++) {
    const Trial *trial = trial_at(experiment, round, program, variant);
    if (trial->measures && (!trial->is_counted || is_simulated(experiment)))
      LIST_ADD(samples, number_at(trial->measures, key));
  }
  return in_rising_order(samples);
}

// NULL if no timed run has ended.
static json_t *result_of(const Experiment *experiment, int program, int variant) {
  Samples times = samples_of(experiment, program, variant, "time_ms");
  if (times.count == 0) return NULL;
  json_t *result =
      json_pack("{so si sf sf sf sf}", "variant",
                json_text(experiment->variants.items[variant].name), "runs", times.count, "time_ms",
                median(times), "min_ms", times.items[0], "max_ms", times.items[times.count - 1],
                "compile_ms", median(samples_of(experiment, program, variant, "compile_ms")));
  static const char *const phases[] = {"first_ms", "steady_ms", NULL};
  for (const char *const *key = phases; *key && experiment->options->repeat > 1; key++)
    json_object_set_new(result, *key,
                        json_real(median(samples_of(experiment, program, variant, *key))));
  static const char *const counts[] = {"code_bytes", "compilations", "deopts", NULL};
  for (const char *const *key = counts; *key; key++)
    json_object_set_new(
        result, *key,
        json_integer(llround(median(samples_of(experiment, program, variant, *key)))));
  json_t *calls = json_object_get(
      trial_at(experiment, counted_round(experiment), program, variant)->measures, "calls_left");
  json_object_set(result, "calls_left", calls ? calls : json_null());
  return result;
}

// Sets each result's ratio to the fastest, and whether that difference is within the noise.
static void rank(const Experiment *experiment, json_t *results) {
  json_t *best = NULL;
  FOR_EACH_JSON (result, results)
    if (json_object_get(result, "time_ms") &&
        (!best || number_at(result, "time_ms") < number_at(best, "time_ms")))
      best = result;
  double least_noise = is_simulated(experiment) ? 0 : LEAST_NOISE;
  FOR_EACH_JSON (result, results) {
    if (!json_object_get(result, "time_ms")) continue;
    double ratio = number_at(result, "time_ms") / fmax(number_at(best, "time_ms"), 1e-6);
    bool is_noise =
        number_at(result, "min_ms") <= number_at(best, "max_ms") || ratio <= 1 + least_noise;
    json_object_update_new(result, json_pack("{sf sb sb}", "ratio", ratio, "best", result == best,
                                             "within_noise", result != best && is_noise));
  }
}

// A simulated run repeats even where the program prints the time. Two runs on the real clock show
// which lines those are.
static void add_real_runs(Experiment *experiment, TrialGroups *groups, const Trial *model) {
  Options *options = NEW(Options);
  *options = *experiment->options;
  options->jit = JIT_OFF;
  Trial *trials = NEW_ARRAY(Trial, 2);
  TrialGroup group = {.name = "--jit=off"};
  for (int i = 0; i < 2; i++)
    trials[i] = (Trial){.options = options, .source = model->source, .inlining = model->inlining};
  run_trials(&experiment->runner, trials, 2);
  for (int i = 0; i < 2; i++)
    if (trials[i].measures) LIST_ADD(group.trials, &trials[i]);
  if (group.trials.count) LIST_ADD(*groups, group);
}

static json_t *program_results(Experiment *experiment, int program) {
  json_t *results = json_array();
  TrialGroups groups = {0};
  for (int variant = 0; variant < experiment->variants.count; variant++) {
    TrialGroup group = {.name = experiment->variants.items[variant].name};
    for (int round = 0; round < experiment->round_count; round++) {
      const Trial *trial = trial_at(experiment, round, program, variant);
      if (trial->measures) LIST_ADD(group.trials, trial);
    }
    if (group.trials.count) LIST_ADD(groups, group);
    json_t *result = result_of(experiment, program, variant);
    if (result) json_array_append_new(results, result);
  }
  rank(experiment, results);

  const Trial *first = trial_at(experiment, 0, program, 0);
  if (first->measures) fputs(first->errors->text, stderr); // Warnings, which every run repeats.
  json_t *disagreements = find_disagreements(groups), *output = check_outputs(groups);
  if (!is_true_at(output, "same") && is_simulated(experiment)) {
    add_real_runs(experiment, &groups, first);
    output = check_outputs(groups);
  }
  // The runs that would have shown the program varying by itself may be the missing ones.
  if (experiment->runner.status && !is_true_at(output, "same"))
    json_object_set_new(output, "same", json_null());
  return json_pack("{so so so so}", "file", json_text(first->source->path), "results", results,
                   "output", output, "disagreements", disagreements);
}

// A variant's geometric means over the programs, if it has a result for each.
static json_t *variant_summary(const json_t *programs, const char *name) {
  json_t *summary = json_pack("{so}", "variant", json_text(name));
  static const char *const keys[] = {"time_ms", "min_ms", "max_ms", "first_ms", "steady_ms", NULL};
  for (const char *const *key = keys; *key; key++) {
    double logarithms = 0;
    size_t count = 0;
    FOR_EACH_JSON (program, programs)
      FOR_EACH_JSON (result, json_object_get(program, "results")) {
        if (strcmp(text_at(result, "variant"), text_at(summary, "variant")) != 0) continue;
        if (!json_object_get(result, *key)) continue;
        logarithms += log(fmax(number_at(result, *key), 1e-6));
        count++;
      }
    if (count == json_array_size(programs))
      json_object_set_new(summary, *key, json_real(exp(logarithms / (double)count)));
  }
  return summary;
}

static void run_rounds(Experiment *experiment) {
  int count = experiment->round_count * experiment->program_count * experiment->variants.count;
  experiment->trials = NEW_ARRAY(Trial, count);
  for (int program = 0; program < experiment->program_count; program++) {
    Source *source = read_program(experiment->options->operands.items[program]);
    require_sites(experiment->variants.items[0].inlining, source);
    for (int round = 0; round < experiment->round_count; round++)
      for (int i = 0; i < experiment->variants.count; i++) {
        const Variant *variant = &experiment->variants.items[i];
        *trial_at(experiment, round, program, i) =
            (Trial){.options = variant->options,
                    .source = source,
                    .inlining = variant->inlining,
                    .is_counted = round == counted_round(experiment)};
      }
  }
  run_trials(&experiment->runner, experiment->trials, count);
}

json_t *run_experiment(const Options *options, Variants variants, int *status) {
  refuse_listeners(options);
  if (options->jit == JIT_OFF)
    usage_error("with --jit=off nothing is compiled, so every result would be the same");
  if (options->output_path) require_page_path(options->output_path);
  int runs = options->runs ? (int)options->runs : options->jit == JIT_SIM ? 1 : DEFAULT_RUNS;
  Experiment experiment = {.options = options,
                           .variants = variants,
                           .program_count = options->operands.count,
                           .round_count = runs + (options->jit != JIT_SIM),
                           .runner.parallelism = parallelism_for(options)};
  run_rounds(&experiment);

  json_t *programs = json_array(), *summaries = json_array();
  for (int program = 0; program < experiment.program_count; program++)
    json_array_append_new(programs, program_results(&experiment, program));
  FOR_EACH (variant, variants)
    json_array_append_new(summaries, variant_summary(programs, variant->name));
  rank(&experiment, summaries);

  *status = experiment.runner.status;
  FOR_EACH_JSON (program, programs)
    if (!*status && !is_true_at(json_object_get(program, "output"), "same"))
      *status = STATUS_FAILED;
  return json_pack("{si ss sb si sb so so}", "version", STUDY_VERSION, "command",
                   options->command->name, "simulated", options->jit == JIT_SIM, "runs", runs,
                   "complete", !experiment.runner.status, "variants", summaries, "programs",
                   programs);
}
