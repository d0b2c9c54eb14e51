// The traces and tables that flags turn on. Each is a small file that hears events and describes
// records; one that is off is not installed, and costs nothing.
#pragma once

#include "profile/listeners/log/subjects.h"

// What the user asked to see.
typedef struct Listening {
  bool compilation, compilation_details, inlining;
  LogFormat format;
} Listening;

// Installs the listeners, writing to `stream`. After profile_finish(), call log_finish().
Log *listeners_install(Profile *profile, const Listening *listening, FILE *stream);

// A trace needs no state: it prints what it has to say about an event.
typedef void Trace(Log *log, const Event *event);
Trace trace_failures, trace_compilation, trace_queue, trace_inlining;
