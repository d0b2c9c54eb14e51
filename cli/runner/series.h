// A series is all the runs of one program under one setting. Every study command measures through
// here.
//
// The runs go round by round through all the series. So a slow spell of the machine hits all alike,
// and after Ctrl-C there is something to say about each.
#pragma once

#include "cli/runner/jobs.h"
#include "cli/runner/ratios.h"

typedef struct Series {
  Job model; // What to run. If it `is_counted`, one of the runs is.

  // Of the runs that came to their end.
  Jobs ended, timed;
  const json_t *counts; // The measures of the counted one, or NULL.
} Series;

// --runs, or else what suits the clock.
int timed_runs_for(const Options *options);
// With the one that counts, where that cannot be timed.
int runs_in_series(const Job *model, int timed_runs);
// The models must be alike in their clock, and in whether they count.
void run_series(Runner *runner, Series *all, int count, int timed_runs);

// One measure of the timed runs, in the order in which they were started.
Samples series_samples(const Series *series, const char *key);
// Its median. The series must have a timed run.
Estimate series_estimate(const Series *series, const char *key);
double extreme_time(const Series *series, bool is_slowest);
// {time_ms: [...], ...}: each measure of each timed run.
json_t *series_samples_json(const Series *series);
// Whether any run was still making code when its steady state was measured.
bool is_warming_up(const Series *series);
