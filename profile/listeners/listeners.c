// Installs the listeners that the user asked for.
#include "profile/listeners/listeners.h"

static void notify_watcher(Listener *listener, Profile *profile, const Event *event) {
  (void)profile;
  Watcher *watcher = (Watcher *)listener;
  const Event *interrupted = watcher->log->event; // A collection may come within another event.
  watcher->log->event = event;
  watcher->hear(watcher, event);
  watcher->log->event = interrupted;
}

void *watch(Log *log, size_t size, void (*hear)(Watcher *watcher, const Event *event)) {
  Watcher *watcher = allocate(size);
  *watcher = (Watcher){{.notify = notify_watcher}, log, hear};
  profile_listen(log->profile, &watcher->listener);
  return watcher;
}

typedef struct Tracer {
  Watcher watcher;
  Trace *trace;
} Tracer;

static void hear_trace(Watcher *watcher, const Event *event) {
  // A failure is never hidden.
  if (event->kind == EVENT_FAILED || log_shows(watcher->log, event))
    ((Tracer *)watcher)->trace(watcher->log, event);
}

static void add_trace(Log *log, Trace *trace) {
  Tracer *tracer = watch(log, sizeof(Tracer), hear_trace);
  tracer->trace = trace;
}

#define OR_IS_ON(name, ...) || on->name

bool wants_traces(const Listening *on) {
  return on->deopt || on->gc || on->dumps TRACES(OR_IS_ON);
}

bool wants_tables(const Listening *on) {
  for (int kind = 0; kind < HISTOGRAM_KIND_COUNT; kind++)
    if (on->histogram_rows[kind]) return true;
  return false TABLES(OR_IS_ON);
}

// What the back end must keep for the traces.
static unsigned views_needed(const Listening *on) {
  return (on->expansion ? VIEW_EXPANSIONS : 0) | (on->dumps & DUMP_GRAPH ? VIEW_GRAPH : 0) |
         (on->dumps & DUMP_C ? VIEW_C : 0) | (on->dumps & DUMP_ASSEMBLY ? VIEW_ASSEMBLY : 0);
}

static void add_traces(Log *log, const Listening *on) {
  log->profile->views |= views_needed(on);
  add_trace(log, trace_failures);
  if (on->deopt) watch_deopts(log);
  if (on->gc) watch_collections(log);
#define X(name, ...) \
  if (on->name) add_trace(log, trace_##name);
  TRACES(X)
#undef X
  if (on->dumps & DUMP_DOT) add_trace(log, dump_dot);
  if (on->dumps & DUMP_GRAPH) add_trace(log, dump_graph);
  if (on->dumps & DUMP_C) add_trace(log, dump_c);
  if (on->dumps & DUMP_ASSEMBLY) add_trace(log, dump_assembly);
}

static void add_tables(Log *log, const Listening *on) {
#define X(name, ...) \
  if (on->name) watch_##name(log);
  TABLES(X)
#undef X
  for (HistogramKind kind = 0; kind < HISTOGRAM_KIND_COUNT; kind++)
    if (on->histogram_rows[kind]) watch_histogram(log, kind, on->histogram_rows[kind]);
}

void listeners_install(Log *log, Listening on) {
  // A log for machines with nothing chosen carries every event.
  if (log->format != LOG_TEXT && !wants_traces(&on) && !wants_tables(&on))
    on.compilation_details = on.inlining = on.splitting = on.rewrites = on.deopt = true;
  on.compilation |= on.compilation_details;
  if (log->format == LOG_TIMELINE) watch_timeline(log);
  add_traces(log, &on);
  add_tables(log, &on);
}

void echo_failures(const Log *log) {
  if (log->stream != stderr && log->stream != stdout)
    add_trace(log_new(log->profile, LOG_TEXT, stderr), trace_failures);
}
