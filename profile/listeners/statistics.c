// Totals, times and sizes of all compilations, in the layout of Truffle's statistics.
#include "profile/listeners/listeners.h"

#include <inttypes.h>

// What is measured of each compilation, when a tier has made its code.
#define MEASURES(X)                                                             \
  X(QUICK, "Compilation time (us)", (graph_time + made->time) / 1000)           \
  X(QUICK, "  Graph (us)", graph_time / 1000)                                   \
  X(QUICK, "  Back end (us)", made->time / 1000)                                \
  X(QUICK, "Tree nodes", compilation->plan->size)                               \
  X(QUICK, "Inlined calls", calls.inlined)                                      \
  X(QUICK, "Dispatched calls", calls.dispatched)                                \
  X(QUICK, "Indirect calls", calls.indirect)                                    \
  X(QUICK, "Graph nodes before the passes", compilation->details.built_size)    \
  X(QUICK, "Graph nodes after the passes", compilation->details.graph_size)     \
  X(QUICK, "Guards", compilation->details.guard_count)                          \
  X(QUICK, "Code size (bytes)", made->size)                                     \
  X(GCC, "Time in the queue (us)",                                              \
    (compilation->promotion.sent_at - compilation->promotion.queued_at) / 1000) \
  X(GCC, "Time in GCC (us)", made->time / 1000)                                 \
  X(GCC, "Size of GCC's code (bytes)", made->size)

#define X(tier, label, value) {TIER_##tier, label},
static const struct {
  Tier tier;
  const char *label;
} measures[] = {MEASURES(X)};
#undef X

enum { MEASURE_COUNT = sizeof measures / sizeof *measures, LABEL_WIDTH = 50 };

typedef struct Summary {
  int count;
  int64_t sum, min, max;
} Summary;

typedef struct Statistics {
  Logger logger;
  int events[EVENT_KIND_COUNT]; // By kind.
  int failures[TIER_COUNT];
  int64_t first_queued_at, gcc_time;
  Summary summaries[MEASURE_COUNT];
} Statistics;

static void measure(Statistics *statistics, const Compilation *compilation, Tier tier) {
  CallCounts calls = count_calls(compilation->plan);
  int64_t graph_time = compilation->details.built_at - compilation->details.started_at;
  const MachineCode *made = &compilation->details.made_by[tier];
#define X(tier, label, value) value,
  const int64_t values[] = {MEASURES(X)};
#undef X
  for (int i = 0; i < MEASURE_COUNT; i++) {
    if (measures[i].tier != tier) continue;
    Summary *summary = &statistics->summaries[i];
    summary->sum += values[i];
    if (++summary->count == 1 || values[i] < summary->min) summary->min = values[i];
    if (values[i] > summary->max) summary->max = values[i];
  }
}

static Record record_statistic(Log *log, const char *heading, const char *label) {
  Record record = record_new(log, "statistic");
  record_json(&record, "name", json_string(label + strspn(label, " ")));
  record_add(&record, "", "  %-*s: ", LABEL_WIDTH, label);
  record_cell(&record, COLOUR_NONE, heading, label);
  return record;
}

static void print_count(Log *log, const char *label, int count) {
  Record record = record_statistic(log, "statistic", label);
  record_add(&record, "value", "%d", count);
  record_cell(&record, COLOUR_NONE, "value", with_commas(count));
  record_write(&record);
}

static void print_ratio(Log *log, const char *label, int64_t part, int64_t whole) {
  Record record = record_statistic(log, "statistic", label);
  record_cell(&record, COLOUR_NONE, "value",
              whole ? format_text("%.1f%%", 100 * (double)part / (double)whole) : "n/a");
  if (whole)
    record_add(&record, "value", "%.4f", (double)part / (double)whole);
  else
    record_add(&record, "", "n/a");
  record_write(&record);
}

static void print_summary(Log *log, const char *label, const Summary *summary) {
  int count = summary->count;
  Record record = record_statistic(log, "for each compilation", label);
  double average = count ? (double)summary->sum / count : 0;
  record_add(&record, "count sum min average max",
             "count=%4d, sum=%8" PRId64 ", min=%8" PRId64 ", average=%12.2f, max=%8" PRId64, count,
             summary->sum, summary->min, average, summary->max);
  record_cell(&record, COLOUR_NONE, "count", with_commas(count));
  record_cell(&record, COLOUR_NONE, "sum", with_commas((double)summary->sum));
  record_cell(&record, COLOUR_NONE, "min", with_commas((double)summary->min));
  record_cell(&record, COLOUR_NONE, "average", format_text("%.1f", average));
  record_cell(&record, COLOUR_NONE, "max", with_commas((double)summary->max));
  record_write(&record);
}

static void print_statistics(const Statistics *statistics, int64_t now) {
  Log *log = statistics->logger.log;
  const int *events = statistics->events;
  int started = events[EVENT_STARTED], queued = events[EVENT_QUEUED];
  log_truffle_text(log, "Compilation statistics:");
  print_count(log, "Compilations", started);
  print_count(log, "  Success", events[EVENT_DONE]);
  print_count(log, "  Failed", statistics->failures[TIER_QUICK]);
  print_count(log, "Invalidated", events[EVENT_INVALIDATED]);
  print_count(log, "Deoptimizations", events[EVENT_DEOPT]);
  print_count(log, "Queues", queued);
  print_count(log, "  Promoted", events[EVENT_PROMOTED]);
  print_count(log, "  Failed in GCC", statistics->failures[TIER_GCC]);
  print_count(log, "  Dequeues", events[EVENT_UNQUEUED]);
  print_count(log, "Splits", events[EVENT_SPLIT]);
  print_ratio(log, "Compilation Accuracy", started - events[EVENT_INVALIDATED], started);
  print_ratio(log, "Queue Accuracy", queued - events[EVENT_UNQUEUED], queued);
  print_ratio(log, "Compilation Utilization", statistics->gcc_time,
              queued ? now - statistics->first_queued_at : 0);
  for (int i = 0; i < MEASURE_COUNT; i++)
    print_summary(log, measures[i].label, &statistics->summaries[i]);
}

static void hear(Logger *logger, const Event *event) {
  Statistics *statistics = (Statistics *)logger;
  const Compilation *compilation = event->compilation;
  EventKind kind = event->kind;
  if (++statistics->events[kind] == 1 && kind == EVENT_QUEUED)
    statistics->first_queued_at = event->time;
  if (kind == EVENT_DONE || kind == EVENT_PROMOTED) measure(statistics, compilation, event->tier);
  if (compilation && kind == EVENT_FAILED) statistics->failures[event->tier]++;
  if (compilation && (kind == EVENT_PROMOTED || kind == EVENT_FAILED || kind == EVENT_UNQUEUED))
    statistics->gcc_time += compilation->details.made_by[TIER_GCC].time;
  if (kind == EVENT_SHUTDOWN) print_statistics(statistics, event->time);
}

void watch_statistics(Log *log) {
  add_logger(log, sizeof(Statistics), hear);
}
