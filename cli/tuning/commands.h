// The commands that improve on a policy's decisions, and on the simulator's costs.
#pragma once

#include "cli/options/options.h"

int command_tune(const Options *options);
int command_dataset(const Options *options);
int command_calibrate(const Options *options);
