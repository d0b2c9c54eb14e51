// Hands a job to --launcher, a command such as srun or ssh that runs another somewhere else.
//
// ssh gives its words to a shell once more and srun does not, and neither passes on descriptors
// beyond the standard three. So the launcher gets the one word `sh`, and on standard input a script
// that starts `trifle job` with the options, the program and its input. That runs the job as
// any other is run, and prints a reply.
#pragma once

#include "cli/runner/jobs.h"

// Starts the launcher in a session of its own, writing to these files. Returns -1 if it cannot.
pid_t launch(const Job *job, const Source *input, FILE *script, FILE *output, FILE *errors);
// Fills in the job from all that the launcher printed. False if that holds no whole reply.
bool read_reply(Job *job, const Source *printed);
