// Hears the plans of a run and writes them as a decisions file, for --save-decisions.
#pragma once

#include "profile/events.h"

typedef struct Recorder Recorder;
Recorder *recorder_new(Profile *profile, const char *path);
// Keeps an earlier file if the run failed. Returns false if writing failed.
bool recorder_save(const Recorder *recorder, bool has_run_failed);
