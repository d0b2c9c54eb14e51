// The listener that measures a trial from inside its process.
#pragma once

#include "cli/trials/trials.h"

// Writes the trial's `measures` to the stream when the program ends, unless it failed.
void meter_install(Profile *profile, const Trial *trial, FILE *stream);
