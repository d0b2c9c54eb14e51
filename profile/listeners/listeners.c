#include "profile/listeners/listeners.h"

static void notify_watcher(Listener *listener, Profile *profile, const Event *event) {
  (void)profile;
  Watcher *watcher = (Watcher *)listener;
  watcher->log->event = event;
  watcher->hear(watcher, event);
}

void *watch(Log *log, size_t size, void (*hear)(Watcher *watcher, const Event *event)) {
  Watcher *watcher = allocate(size);
  *watcher = (Watcher){{notify_watcher}, log, hear};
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

// `views` is what the trace needs the back end to keep.
static void add_trace(Log *log, Trace *trace, unsigned views) {
  Tracer *tracer = watch(log, sizeof(Tracer), hear_trace);
  tracer->trace = trace;
  log->profile->views |= views;
}

bool wants_traces(const Listening *on) {
  return on->compilation || on->compilation_details || on->inlining || on->call_tree || on->ast ||
         on->polymorphism || on->expansion || on->splitting || on->rewrites || on->deopt ||
         on->dumps;
}

static bool wants_tables(const Listening *on) {
  for (int kind = 0; kind < HISTOGRAM_KIND_COUNT; kind++)
    if (on->histogram_rows[kind]) return true;
  return on->call_table || on->specializations || on->statistics;
}

// The order here is the order of the lines about one event.
static void add_traces(Log *log, const Listening *on) {
  add_trace(log, trace_failures, 0);
  if (on->deopt) watch_deopts(log);
  if (on->rewrites) add_trace(log, trace_rewrites, 0);
  if (on->splitting) add_trace(log, trace_splitting, 0);
  if (on->compilation_details) add_trace(log, trace_queue, 0);
  if (on->compilation || on->compilation_details) add_trace(log, trace_compilation, 0);
  if (on->inlining) add_trace(log, trace_inlining, 0);
  if (on->call_tree) add_trace(log, trace_call_tree, 0);
  if (on->ast) add_trace(log, trace_ast, 0);
  if (on->polymorphism) add_trace(log, trace_polymorphism, 0);
  if (on->expansion) add_trace(log, trace_expansion, VIEW_EXPANSIONS);
  if (on->dumps & DUMP_DOT) add_trace(log, dump_dot, 0);
  if (on->dumps & DUMP_GRAPH) add_trace(log, dump_graph, VIEW_GRAPH);
  if (on->dumps & DUMP_C) add_trace(log, dump_c, VIEW_C);
  if (on->dumps & DUMP_ASSEMBLY) add_trace(log, dump_assembly, VIEW_ASSEMBLY);
}

static void add_tables(Log *log, const Listening *on) {
  if (on->call_table) watch_calls(log);
  if (on->specializations) watch_specializations(log);
  for (HistogramKind kind = 0; kind < HISTOGRAM_KIND_COUNT; kind++)
    if (on->histogram_rows[kind]) watch_histogram(log, kind, on->histogram_rows[kind]);
  if (on->statistics) watch_statistics(log);
}

void listeners_install(Log *log, Listening on) {
  // A log for machines with nothing chosen carries every event.
  if (log->format != LOG_TEXT && !wants_traces(&on) && !wants_tables(&on))
    on.compilation_details = on.inlining = on.splitting = on.rewrites = on.deopt = true;
  if (log->format == LOG_TIMELINE) watch_timeline(log);
  add_traces(log, &on);
  add_tables(log, &on);
}

void echo_failures(const Log *log) {
  if (log->stream != stderr && log->stream != stdout)
    add_trace(log_new(log->profile, LOG_TEXT, stderr), trace_failures, 0);
}
