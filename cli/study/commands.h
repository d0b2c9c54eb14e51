// The commands for studying inlining. Each prints its result on standard output.
#pragma once

#include "cli/options.h"

#include <jansson.h>

enum { STUDY_VERSION = 1 }; // Of the JSON that they print.

int command_policies(const Options *options);
int command_explain(const Options *options);
int command_compare(const Options *options);
int command_sweep(const Options *options);

// The results of compare and sweep as data; docs/studying.md lists the keys. Each sets `status`.
json_t *compare_policies(const Options *options, int *status);
json_t *sweep_parameters(const Options *options, int *status);
