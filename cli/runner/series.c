#include "cli/runner/series.h"

#include "cli/output/data.h"

enum { DEFAULT_RUNS = 5 };

static bool is_simulated(const Job *job) {
  return job->options->jit == JIT_SIM;
}

int timed_runs_for(const Options *options) {
  return options->runs ? (int)options->runs : options->jit == JIT_SIM ? 1 : DEFAULT_RUNS;
}

// Counting does not move the simulator's clock, so there it needs no run of its own.
int runs_in_series(const Job *model, int timed_runs) {
  return timed_runs + (model->is_counted && !is_simulated(model));
}

static void take_in(Series *series, const Job *job) {
  LIST_ADD(series->ended, job);
  if (job->is_counted) series->counts = job->measures;
  if (!job->is_counted || is_simulated(job)) LIST_ADD(series->timed, job);
}

void run_series(Runner *runner, Series *all, int count, int timed_runs) {
  if (count == 0) return;
  int total = count * runs_in_series(&all->model, timed_runs);
  int counted_round = is_simulated(&all->model) ? 0 : 1;
  Job *jobs = NEW_ARRAY(Job, total);
  for (int i = 0; i < total; i++) {
    jobs[i] = all[i % count].model;
    jobs[i].is_counted &= i / count == counted_round;
  }
  run_jobs(runner, jobs, total);
  for (int i = 0; i < total; i++)
    if (jobs[i].measures) take_in(&all[i % count], job_copy(&jobs[i]));
}

Samples series_samples(const Series *series, const char *key) {
  Samples samples = {0};
  FOR_EACH (job, series->timed)
    LIST_ADD(samples, number_at((*job)->measures, key));
  return samples;
}

Estimate series_estimate(const Series *series, const char *key) {
  Estimate estimate = estimate_median(in_rising_order(series_samples(series, key)));
  // Counts decide what is compiled, so only real times vary.
  if (is_simulated(&series->model) || !strstr(key, "_ms")) estimate.variance = 0;
  return estimate;
}

double extreme_time(const Series *series, bool is_slowest) {
  Samples times = in_rising_order(series_samples(series, "time_ms"));
  return times.items[is_slowest ? times.count - 1 : 0];
}

json_t *series_samples_json(const Series *series) {
  static const char *const keys[] = {"time_ms",    "first_ms", "steady_ms",
                                     "compile_ms", "calls_ms", NULL};
  json_t *samples = json_object();
  for (const char *const *key = keys; *key; key++)
    FOR_EACH (job, series->timed) {
      json_t *sample = json_object_get((*job)->measures, *key);
      if (sample) json_array_append(array_at(samples, *key), sample);
    }
  return samples;
}

bool is_warming_up(const Series *series) {
  FOR_EACH (job, series->timed)
    if (is_true_at((*job)->measures, "warming_up")) return true;
  return false;
}
