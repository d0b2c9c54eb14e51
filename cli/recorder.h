// --save-decisions: a listener that collects a run's inlining decisions.
#pragma once

#include "cli/options/options.h"
#include "profile/decisions.h"

typedef struct Recorder {
  Listener listener;
  Decisions *decisions;
  bool has_decided; // On any call, in this run.
} Recorder;

// If the run follows the file that it saves, this starts with the file's entries.
Recorder *recorder_new(const Options *options);
// As a decisions file, in malloc memory.
char *recorder_text(const Recorder *recorder);

typedef enum Saving { SAVING_DONE, SAVING_SKIPPED, SAVING_FAILED } Saving;
// Writes the text, unless a run that decided nothing would replace an earlier file with it.
Saving save_decisions(const char *name, const char *text, bool has_decided);
