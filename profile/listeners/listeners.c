#include "profile/listeners/listeners.h"

typedef struct TraceListener {
  Listener listener;
  Log *log;
  Trace *trace;
} TraceListener;

static void notify_trace(Listener *listener, Profile *profile, const Event *event) {
  (void)profile;
  TraceListener *self = (TraceListener *)listener;
  self->log->event = event;
  self->trace(self->log, event);
}

static void add_trace(Log *log, Trace *trace) {
  TraceListener *self = NEW(TraceListener);
  *self = (TraceListener){{notify_trace}, log, trace};
  profile_listen(log->profile, &self->listener);
}

Log *listeners_install(Profile *profile, const Listening *listening, FILE *stream) {
  Log *log = log_new(profile, listening->format, stream);
  add_trace(log, trace_failures);
  if (listening->compilation_details) add_trace(log, trace_queue);
  if (listening->compilation || listening->compilation_details) add_trace(log, trace_compilation);
  if (listening->inlining) add_trace(log, trace_inlining);
  return log;
}
