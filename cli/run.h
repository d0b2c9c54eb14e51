// Runs one program: sets up the engine, the profile, the back end and the listeners from the
// options. Every command that runs a program does so through here.
#pragma once

#include "cli/options/options.h"

#include <sys/types.h>

// Only the options and the source are required. To change options, copy them.
typedef struct Run {
  const Options *options;
  Source *source;
  FILE *input, *output, *errors; // The program's streams, if not the standard ones.
  const Inlining *inlining;      // Replaces the one that the options describe.
  // Called before the program is loaded, to add listeners.
  void (*prepare)(const struct Run *run, Profile *profile);
} Run;

// Returns the program's status.
int run_program(const Run *run);
// The same in a forked process, which exits with that status. Returns -1 if it cannot fork. Its
// listeners run in the child, so they report through a file or shared memory.
pid_t run_in_child(const Run *run);

// Whether an error or an interrupt ended the program.
bool has_run_failed(const Engine *engine);

// Ends with a usage error if it cannot.
Source *read_program(const char *path);
// Reads all of standard input, so that the program can have it many times. NULL if the program
// cannot read it: it may then be a pipe that never ends.
Source *read_input_for(const Source *program);
// A stream of that input, which may be NULL.
FILE *open_input(const Source *input);
const Costs *costs_from_options(const Options *options);

// Flushes standard output. Returns `status`, or reports a failed write and returns a failure.
int finish_output(int status);
