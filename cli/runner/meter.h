// The listener that measures a job from inside its process.
#pragma once

#include "cli/runner/jobs.h"

// Writes the job's `measures` to the stream when the program ends, unless it failed.
void meter_install(Profile *profile, const Job *job, FILE *stream);

// {NAME: {direct, indirect, inlined}}, after profile_count_calls().
json_t *calls_by_function(const Profile *profile);
// The sum of one of those counts, in an object that has them as its `functions`.
double total_calls(const json_t *object, const char *kind);
