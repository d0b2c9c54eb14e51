// Runs programs many times and measures them. Each trial is a process of its own, so none
// inherits another's heap or code, and all of them read the same standard input.
#pragma once

#include "cli/run.h"

typedef struct Trial {
  const Options *options;
  Source *source;
  const Inlining *inlining;
  bool is_counted; // Counts calls and lists sites, which slows it: its time means nothing.

  // Set if the program ran to its end.
  int status;
  Source *output, *errors;
  // time_ms, compile_ms, code_bytes, compilations and deopts. If counted, also calls_left, and
  // sites: an object of {caller, callee, line, column, calls, inlined, refused}.
  json_t *measures;
} Trial;

// What the batches of one command share. Set `parallelism`; the rest starts at zero.
typedef struct Runner {
  int parallelism;
  int status; // Not 0 once a trial has failed or the user has pressed Ctrl-C.
  Source *input;
} Runner;

// One at a time on a real clock, where trials would disturb each other; else one for each core.
int parallelism_for(const Options *options);

// Starts the trials in order, with progress on a terminal. Stops early at Ctrl-C or at a program's
// error, which it reports; trials that had ended keep their measures.
void run_trials(Runner *runner, Trial *trials, int count);
