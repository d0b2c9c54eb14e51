// trifle calibrate: fits the simulator's costs to real runs.
//
// With --sync a simulated run and a real one do the same work. So the first says how often a run
// pays each cost, the second says how long each phase of that run takes, and the fit reconciles the
// two.
#include "cli/commands.h"
#include "cli/inlining.h"
#include "cli/output/data.h"
#include "cli/output/files.h"
#include "cli/output/screen.h"
#include "cli/runner/jobs.h"
#include "interp/embed.h"
#include "jit/sim/fit.h"

#include <math.h>
#include <stdlib.h>

// Half of the benchmarks, with each kind of work, and the size of a round. The others measure the
// model's accuracy. A large one takes a few rounds to warm up.
// clang-format off
#define SMALL_PROGRAMS(X) \
  X(avl, 30000) X(collatz, 120000) X(evaluator, 300) X(fib, 50) X(json, 100) X(mandelbrot, 300) \
  X(nbody, 160000) X(pipeline, 470) X(scheduler, 1400000) X(sieve, 450)
#define LARGE_PROGRAMS(X) X(checkers, 400) X(layout, 38) X(query, 6000) X(spreadsheet, 800)
// clang-format on
#define X(name, size) EMBED(name##_benchmark, "bench/" #name ".sl");
SMALL_PROGRAMS(X)
#undef X
#define X(name, size) EMBED(name##_benchmark, "bench/large/" #name ".sl");
LARGE_PROGRAMS(X)
#undef X

enum { DEFAULT_RUNS = 5, LARGE_ROUNDS = 4, BRIEF_DIVISOR = 4, PROMPT_GCC_THRESHOLD = 1000 };

typedef struct Program {
  Source *source;
  int size, rounds; // 0 for one of the user's, which gets the user's words.
} Program;

typedef LIST(Program) Programs;

// How each program is run. Between them, these spend their time in each of the three tiers, in
// warming up, and in crossing from compiled loops to interpreted functions.
typedef struct Setup {
  const char *policy;
  bool compiles_loops, compiles_functions, promotes, is_brief;
} Setup;

static const Setup setups[] = {
    {"default", true, true, true, false}, {"default", true, true, false, false},
    {"none", true, true, false, false},   {"hotspot", true, true, false, true},
    {"none", true, false, false, true},   {"none", false, false, false, true},
};
enum { SETUP_COUNT = sizeof setups / sizeof *setups };

// What a real run measures of each phase.
typedef struct Measure {
  CostPhase phase;
  const char *name, *key;
  double scale; // To the costs' unit.
} Measure;

static const Measure measures[] = {
    {PHASE_RUN, "running", "run_ms", 1e9},
    {PHASE_BUILD, "building graphs", "build_ms", 1e9},
    {PHASE_LOWER, "making quick code", "lower_ms", 1e9},
    {PHASE_START, "starting GCC", "queue_ms", 1e9},
    {PHASE_GCC, "compiling with GCC", "gcc_ms", 1e9},
    {PHASE_SIZE, "code size", "code_bytes", 1e3},
};
enum { MEASURE_COUNT = sizeof measures / sizeof *measures };

static Program benchmark(const char *name, const char *text, int size, int rounds) {
  return (Program){source_new(name, text, strlen(text)), size, rounds};
}

static Programs choose_programs(const Options *options) {
  Programs programs = {0};
  FOR_EACH (path, options->operands)
    LIST_ADD(programs, (Program){.source = read_program(*path)});
  if (programs.count) return programs;
#define X(name, size) LIST_ADD(programs, benchmark(#name ".sl", name##_benchmark, size, 1));
  SMALL_PROGRAMS(X)
#undef X
#define X(name, size) \
  LIST_ADD(programs, benchmark(#name ".sl", name##_benchmark, size, LARGE_ROUNDS));
  LARGE_PROGRAMS(X)
#undef X
  return programs;
}

static Words words_for(const Program *program, const Setup *setup) {
  return words_split(setup->is_brief ? format_text("%d 1", program->size / BRIEF_DIVISOR)
                                     : format_text("%d %d", program->size, program->rounds),
                     " ");
}

static Job job_for(const Program *program, const Setup *setup, const Options *given) {
  Options *options = NEW(Options);
  *options = *given;
  if (program->size) options->words = words_for(program, setup);
  if (!setup->compiles_loops) options->osr_threshold = INT64_MAX;
  if (!setup->compiles_functions) options->compile_threshold = INT64_MAX;
  options->gcc_threshold = program->size ? DEFAULT_GCC_THRESHOLD : PROMPT_GCC_THRESHOLD;
  if (!setup->promotes) options->gcc_threshold = INT64_MAX;
  return (Job){.options = options,
               .source = program->source,
               .inlining = inlining_with_policy(given, setup->policy)};
}

// Runs each program in each setup, `runs` times over.
static Job *run_all(Runner *runner, Options options, Jit jit, Programs programs, int runs) {
  options.jit = jit;
  options.sync = true;
  int count = runs * programs.count * SETUP_COUNT;
  Job *jobs = NEW_ARRAY(Job, count);
  for (int i = 0; i < count; i++)
    jobs[i] = job_for(&programs.items[i / SETUP_COUNT % programs.count], &setups[i % SETUP_COUNT],
                      &options);
  runner->parallelism = parallelism_for(&options);
  run_jobs(runner, jobs, count);
  return jobs;
}

static void add_running_time(json_t *times) {
  double waiting = number_at(times, "compile_ms") + number_at(times, "queue_ms");
  json_object_set_new(times, "run_ms", json_real(number_at(times, "time_ms") - waiting));
}

// Noise only ever adds time, so each run is represented by its least.
static Observations observe(const Measure *measure, const Job *simulated, const Job *real,
                            int count, int runs) {
  Observations observations = {0};
  for (int i = 0; i < count; i++) {
    // A program that has waited for GCC comes back to cold caches, and runs a fifth slower.
    if (measure->phase == PHASE_RUN && setups[i % SETUP_COUNT].promotes) continue;
    Samples samples = measures_of(real + i, runs, count, measure->key);
    Observation observation = {.measured = samples.items[0] * measure->scale};
    const json_t *paid = json_object_get(simulated[i].measures, "paid");
    double total = 0;
    for (Cost cost = 0; cost < COST_COUNT; cost++)
      if (cost_table[cost].phase == measure->phase)
        total += observation.counts[cost] = json_number_value(json_array_get(paid, cost));
    if (total > 0 && observation.measured > 0) LIST_ADD(observations, observation);
  }
  return observations;
}

static void add_errors(Table *table, const char *name, Observations observations,
                       const Costs *costs) {
  Samples errors = {0};
  FOR_EACH (observation, observations)
    LIST_ADD(errors, fabs(predict(observation, costs) / observation->measured - 1));
  errors = in_rising_order(errors);
  table_row(table);
  table_cell(table, "%s", name);
  table_cell(table, "%d", errors.count);
  table_cell(table, "%.1f%%", 100 * median(errors));
  table_cell(table, "%.1f%%", 100 * errors.items[errors.count - 1]);
}

static void print_costs(const void *costs, FILE *stream) {
  costs_print(costs, stream);
}

static int stopped_early(const Options *options, int status) {
  complain("stopped early, so '%s' was not written", options->output_path);
  return status;
}

int command_calibrate(const Options *options) {
  if (!HAS_GCC_TIER) usage_error("'trifle calibrate' must time GCC, but " LACKS_GCC);
  if (!options->output_path) usage_error("say where to write the costs, as in -o my.costs");
  if (options->jit != JIT_GCC || options->policies.count)
    usage_error("'trifle calibrate' chooses its own back ends and policies");
  refuse_listeners(options);
  Programs programs = choose_programs(options);
  int count = programs.count * SETUP_COUNT,
      runs = options->runs ? (int)options->runs : DEFAULT_RUNS;
  Runner runner = {0};
  Job *real = run_all(&runner, *options, JIT_GCC, programs, runs);
  if (runner.status) return stopped_early(options, runner.status);
  if (measures_of(real, count, 1, "gcc_ms").items[count - 1] == 0) {
    complain("GCC compiled nothing; calibration needs libgccjit, and programs that get hot");
    return STATUS_FAILED;
  }
  Job *simulated = run_all(&runner, *options, JIT_SIM, programs, 1);
  if (runner.status) return stopped_early(options, runner.status);
  for (int i = 0; i < count * runs; i++)
    add_running_time(real[i].measures);

  Costs costs = typical_costs();
  Table table = {.alignment = "lr"};
  table_heading(&table, "phase|runs|median error|worst error");
  for (const Measure *measure = measures; measure < measures + MEASURE_COUNT; measure++) {
    Observations observations = observe(measure, simulated, real, count, runs);
    if (!observations.count) continue;
    fit_costs(&costs, observations);
    add_errors(&table, measure->name, observations, &costs);
  }
  char *text = printed(print_costs, &costs);
  bool is_written = write_output(options->output_path, text);
  free(text);
  if (!is_written) return STATUS_FAILED;
  say("Wrote %s. How well it fits the %s that it was made from:", options->output_path,
      counted(programs.count, "program"));
  table_print(&table);
  return 0;
}
