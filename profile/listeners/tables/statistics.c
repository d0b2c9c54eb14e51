// Totals, times and sizes of all compilations, in the layout of Truffle's statistics.
#include "profile/listeners/listeners.h"

#include <inttypes.h>

// What is measured of each compilation that succeeds.
#define MEASURES(X)                                                                      \
  X("Time in the queue (us)", (compilation->started_at - compilation->queued_at) / 1000) \
  X("Compilation time (us)", compilation_time(compilation) / 1000)                       \
  X("  Graph (us)", graph_time / 1000)                                                   \
  X("  Back end (us)", (compilation_time(compilation) - graph_time) / 1000)              \
  X("Tree nodes", compilation->plan->size)                                               \
  X("Inlined calls", calls.inlined)                                                      \
  X("Dispatched calls", calls.dispatched)                                                \
  X("Indirect calls", calls.indirect)                                                    \
  X("Graph nodes before the passes", compilation->built_size)                            \
  X("Graph nodes after the passes", compilation->graph_size)                             \
  X("Guards", compilation->guard_count)                                                  \
  X("Code size (bytes)", compilation->code_size)

#define X(label, value) label,
static const char *const labels[] = {MEASURES(X)};
#undef X

enum { MEASURE_COUNT = sizeof labels / sizeof *labels, LABEL_WIDTH = 50 };

typedef struct Summary {
  int64_t sum, min, max;
} Summary;

typedef struct Statistics {
  Watcher watcher;
  int events[EVENT_SHUTDOWN + 1]; // By kind.
  int failures, cancellations;    // Of compilations that had started.
  int64_t first_queued_at, busy_time;
  Summary summaries[MEASURE_COUNT];
} Statistics;

static void measure(Statistics *statistics, const Compilation *compilation) {
  CallCounts calls = count_calls(compilation->plan->root);
  int64_t graph_time = compilation->built_at - compilation->started_at;
#define X(label, value) value,
  const int64_t values[] = {MEASURES(X)};
#undef X
  for (int i = 0; i < MEASURE_COUNT; i++) {
    Summary *summary = &statistics->summaries[i];
    summary->sum += values[i];
    if (statistics->events[EVENT_DONE] == 1 || values[i] < summary->min) summary->min = values[i];
    if (values[i] > summary->max) summary->max = values[i];
  }
}

static Record record_statistic(Log *log, const char *label) {
  Record record = record_new(log, "statistic");
  record_json(&record, "name", json_string(label + strspn(label, " ")));
  record_add(&record, "", "  %-*s: ", LABEL_WIDTH, label);
  return record;
}

static void print_count(Log *log, const char *label, int count) {
  Record record = record_statistic(log, label);
  record_add(&record, "value", "%d", count);
  record_write(&record);
}

static void print_ratio(Log *log, const char *label, int64_t part, int64_t whole) {
  Record record = record_statistic(log, label);
  if (whole)
    record_add(&record, "value", "%.4f", (double)part / (double)whole);
  else
    record_add(&record, "", "n/a");
  record_write(&record);
}

static void print_summary(Log *log, const char *label, int count, const Summary *summary) {
  Record record = record_statistic(log, label);
  record_add(&record, "count sum min average max",
             "count=%4d, sum=%8" PRId64 ", min=%8" PRId64 ", average=%12.2f, max=%8" PRId64, count,
             summary->sum, summary->min, count ? (double)summary->sum / count : 0, summary->max);
  record_write(&record);
}

static void print_statistics(const Statistics *statistics, int64_t now) {
  Log *log = statistics->watcher.log;
  const int *events = statistics->events;
  int started = events[EVENT_STARTED], queued = events[EVENT_QUEUED];
  log_text(log, "Compilation statistics:");
  print_count(log, "Compilations", started);
  print_count(log, "  Success", events[EVENT_DONE]);
  print_count(log, "  Failed", statistics->failures);
  print_count(log, "  Interrupted", statistics->cancellations);
  print_count(log, "Invalidated", events[EVENT_INVALIDATED]);
  print_count(log, "Deoptimizations", events[EVENT_DEOPT]);
  print_count(log, "Queues", queued);
  print_count(log, "Dequeues", events[EVENT_UNQUEUED]);
  print_count(log, "Splits", events[EVENT_SPLIT]);
  print_ratio(log, "Compilation Accuracy", started - events[EVENT_INVALIDATED], started);
  print_ratio(log, "Queue Accuracy", queued - events[EVENT_UNQUEUED], queued);
  print_ratio(log, "Compilation Utilization", statistics->busy_time,
              queued ? now - statistics->first_queued_at : 0);
  for (int i = 0; i < MEASURE_COUNT; i++)
    print_summary(log, labels[i], events[EVENT_DONE], &statistics->summaries[i]);
}

static void hear(Watcher *watcher, const Event *event) {
  Statistics *statistics = (Statistics *)watcher;
  const Compilation *compilation = event->compilation;
  EventKind kind = event->kind;
  if (++statistics->events[kind] == 1 && kind == EVENT_QUEUED)
    statistics->first_queued_at = event->time;
  if (compilation && (kind == EVENT_DONE || kind == EVENT_FAILED || kind == EVENT_UNQUEUED)) {
    statistics->busy_time += compilation_time(compilation);
    statistics->failures += kind == EVENT_FAILED;
    statistics->cancellations += kind == EVENT_UNQUEUED;
    if (kind == EVENT_DONE) measure(statistics, compilation);
  }
  if (kind == EVENT_SHUTDOWN) print_statistics(statistics, event->time);
}

void watch_statistics(Log *log) {
  watch(log, sizeof(Statistics), hear);
}
