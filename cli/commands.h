// The commands, which command_table lists. Each returns the status.
#pragma once

#include "cli/options/options.h"

enum { STUDY_VERSION = 1 }; // Of the JSON that they print.

typedef int RunCommand(const Options *options);
RunCommand command_run, command_explain, command_compare, command_sweep, command_tune,
    command_dataset, command_report, command_calibrate, command_policies, command_job;
