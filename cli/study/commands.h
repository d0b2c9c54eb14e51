// The commands for studying inlining. Each prints its result on standard output.
#pragma once

#include "cli/options/options.h"

enum { STUDY_VERSION = 1 }; // Of the JSON that they print.

int command_policies(const Options *options);
int command_explain(const Options *options);
int command_compare(const Options *options);
int command_sweep(const Options *options);
