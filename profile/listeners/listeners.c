// Installs the listeners that the user asked for.
#include "profile/listeners/listeners.h"

#include "profile/listeners/silence.h"

static void notify_logger(Listener *listener, Profile *profile, const Event *event) {
  (void)profile;
  Logger *logger = (Logger *)listener;
  Log *log = logger->log;
  const Event *interrupted = log->event; // A collection may come within another event.
  bool had_shown = log->has_shown;
  log->event = event;
  log->has_shown = false;
  logger->hear(logger, event);
  if (event->kind != EVENT_COLLECTED) log_flush(log);
  logger->has_shown |= log->has_shown;
  log->event = interrupted;
  log->has_shown = had_shown;
}

void *add_logger(Log *log, size_t size, void (*hear)(Logger *logger, const Event *event)) {
  Logger *logger = allocate(size);
  *logger = (Logger){.listener.notify = notify_logger, .log = log, .hear = hear};
  profile_listen(log->profile, &logger->listener);
  return logger;
}

typedef struct Tracer {
  Logger logger;
  Trace *trace;
} Tracer;

static void hear_trace(Logger *logger, const Event *event) {
  // A failure is never hidden.
  if (event->kind == EVENT_FAILED || log_shows(logger->log, event))
    ((Tracer *)logger)->trace(logger->log, event);
}

static Logger *add_trace(Log *log, Trace *trace) {
  Tracer *tracer = add_logger(log, sizeof(Tracer), hear_trace);
  tracer->trace = trace;
  return &tracer->logger;
}

#define OR_IS_ON(name, ...) || on->name

bool wants_traces(const Listening *on) {
  return on->deopt || on->gc || memchr(on->dumps, true, sizeof on->dumps) TRACES(OR_IS_ON);
}

bool wants_tables(const Listening *on) {
  for (int kind = 0; kind < HISTOGRAM_KIND_COUNT; kind++)
    if (on->histogram_rows[kind]) return true;
  return false TABLES(OR_IS_ON);
}

static Flags add_traces(Log *log, const Listening *on) {
  Flags flags = {0};
  if (on->expansion) log->profile->instruments.views |= VIEW_EXPANSIONS;
  log->profile->engine->describes_rewrites |= on->rewrites;
  add_trace(log, trace_failures);
  if (on->deopt) LIST_ADD(flags, (Flag){"trace-deopt", true, watch_deopts(log)});
  if (on->gc) LIST_ADD(flags, (Flag){"trace-gc", false, watch_collections(log)});
#define ADD_TRACE(is_on, flag, needs_compiler, trace) \
  if (is_on) LIST_ADD(flags, (Flag){flag, needs_compiler, add_trace(log, trace)});
#define X(name, flag, truffle, needs_compiler, help) \
  ADD_TRACE(on->name, flag, needs_compiler, trace_##name)
  TRACES(X)
#undef X
#define X(dump, name, trace, view)                      \
  ADD_TRACE(on->dumps[dump], "dump=" name, true, trace) \
  if (on->dumps[dump]) log->profile->instruments.views |= (view);
  DUMPS(X)
#undef X
  return flags;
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
  bool has_chosen = wants_traces(&on) || wants_tables(&on);
  // A log for machines with nothing chosen carries every event.
  if (is_for_machines(log->format) && !has_chosen)
    on.compilation_details = on.inlining = on.splitting = on.rewrites = on.deopt = true;
  for (Dump dump = 0; dump < DUMP_COUNT; dump++)
    on.dumps[dump] &= !on.futile_dumps[dump];
  on.compilation |= on.compilation_details;
  if (log->format == LOG_TIMELINE) watch_timeline(log);
  Flags flags = add_traces(log, &on);
  if (has_chosen && flags.count && log->explains_silence) watch_silence(log, flags);
  add_tables(log, &on);
}

void echo_failures(const Log *log, LogFormat chosen) {
  if (log->stream != stderr && log->stream != stdout)
    add_trace(log_new(log->profile, chosen == LOG_TEXT ? LOG_TEXT : LOG_BY_STREAM, stderr),
              trace_failures);
}
