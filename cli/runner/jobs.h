// Runs programs many times and measures them. Each job is a process of its own, so none
// inherits another's heap or code, and all of them read the same standard input.
#pragma once

#include "cli/recorder.h"
#include "cli/run.h"
#include "cli/runner/ratios.h"

typedef struct Job {
  const Options *options;
  Source *source;
  const Inlining *inlining;
  bool is_counted;    // Counts calls and lists sites, which spoils its time on a real clock.
  Recorder *recorder; // If set, the measures have its text as decisions, and has_decided.
  bool is_local;      // Its recorder or its decisions are only here, so no launcher gets it.
  const char *flags;  // For messages, if there is more to say than the policy.

  bool has_failed; // By the program's error, or a crash with this `signal`.
  int signal;
  const char *loss; // Why nothing is known of how it ended, or NULL.
  // Set if the program ran to its end.
  int status;
  Source *output, *errors;
  // time_ms, first_ms, calls_ms (for each call of main), queue_ms, compile_ms (which is build_ms,
  // lower_ms and gcc_ms), code_bytes, compilations and deopts. With --repeat, also steady_ms and
  // warming_up. If simulated, also paid: a count for each Cost. If counted, also calls_left,
  // functions (see meter.h), and sites: an object of {caller, callee, line, column, code, calls (of
  // the callee), own_calls, inlined, refused, reason, inlining_reason}. If the inlining records
  // properties, each has an example: {inlined, reason, properties}.
  json_t *measures;
} Job;

typedef LIST(const Job *) Jobs;
// A copy for such a list: a pointer into the middle of an array does not keep that alive.
const Job *job_copy(const Job *job);

// What the batches of one command share. Set `parallelism`; the rest starts at zero.
typedef struct Runner {
  int parallelism;
  int status; // Not 0 once a job has failed or the user has pressed Ctrl-C.
  Source *input;
  Jobs lost;
  bool is_launched; // It serves a launcher, and stops once nobody waits for its output.
} Runner;

// --jobs. By default one on a real clock, where jobs disturb each other; else one for each core.
int parallelism_for(const Options *options);

// Starts the jobs in order, with progress on a terminal. Stops early at Ctrl-C or at a program's
// error, which it reports; jobs that had ended keep their measures. A job that its launcher
// loses, or that is killed from outside, is reported too, and the others go on.
void run_jobs(Runner *runner, Job *jobs, int count);
// The status for the command, which fails if a job was lost.
int runner_status(const Runner *runner);
// [{file, flags, reason}]
json_t *lost_runs(const Runner *runner);
// Ends with a usage error if the options ask for a log, a trace or a table.
void refuse_listeners(const Options *options);

// One measure of those that have ended among `count` jobs, `stride` apart, in rising order.
Samples measures_of(const Job *jobs, int count, int stride, const char *key);
