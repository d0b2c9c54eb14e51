// Histograms of the trees' nodes, of calls, of reasons for not inlining, and of deoptimizations.
#include "profile/listeners/counts.h"
#include "profile/listeners/listeners.h"

#include <inttypes.h>

enum { NAME_WIDTH = 50, COUNT_WIDTH = 10, BAR_WIDTH = 100, FRAME_WIDTH = 10 };

typedef struct Histogram {
  Logger logger;
  HistogramKind kind;
  int max_rows;
  CountRow *rows;
} Histogram;

#define AS_LABELS(constant, name, heading) {name, heading},
static const struct { const char *name, *heading; } labels[] = {HISTOGRAMS(AS_LABELS)};

static void count_nodes(CountRow **rows, const Node *node) {
  row_named(rows, node_describe(node))->count++;
  for (uint32_t i = 0; i < node->child_count; i++)
    count_nodes(rows, node->children[i]);
}

static void count_all_nodes(CountRow **rows, const Engine *engine) {
  Targets originals = program_targets(engine);
  FOR_EACH (original, originals)
    for (Target *target = *original; target; target = target->next_clone)
      count_nodes(rows, target_body(target));
}

static void count_refusals(CountRow **rows, const Plan *plan) {
  CallList calls = plan_calls(plan);
  FOR_EACH (call, calls)
    if ((*call)->fate != FATE_INLINED) row_named(rows, (*call)->reason)->count++;
}

static void count_deopt(CountRow **rows, const Deopt *deopt) {
  const char *cause =
      deopt->cause == DEOPT_GUARD ? deopt_state_label(deopt) : deopt_cause_label(deopt->cause);
  row_named(rows, format_text("%s %s", place_label(deopt->call->target, deopt->node), cause))
      ->count++;
}

static void print_rows(const Histogram *histogram) {
  Log *log = histogram->logger.log;
  const char *rule = repeated('-', NAME_WIDTH + COUNT_WIDTH + BAR_WIDTH + FRAME_WIDTH);
  log_truffle_text(log, "%s", rule);
  const CountRow *row = histogram->rows;
  double largest = (double)row->count;
  for (int shown = 0; row && shown < histogram->max_rows; row = row->hh.next, shown++) {
    Record record = record_new(log, "histogram row");
    record_json(&record, "histogram", json_string(labels[histogram->kind].name));
    record_add(&record, "name - count", "| %s%s | %-10" PRIu64, row->name,
               padding(row->name, NAME_WIDTH), row->count);
    double share = (double)row->count / largest;
    record_add(&record, "", " | %-*s |", BAR_WIDTH, repeated('=', (int)(share * BAR_WIDTH)));
    record_cell(&record, COLOUR_NONE, labels[histogram->kind].heading, row->name);
    record_cell(&record, COLOUR_NONE, "count", with_commas((double)row->count));
    record_bar(&record, share);
    record_write(&record);
  }
  log_truffle_text(log, "%s", rule);
}

static void print_histogram(Histogram *histogram) {
  uint64_t total = 0;
  sort_rows(&histogram->rows);
  for (const CountRow *row = histogram->rows; row; row = row->hh.next)
    total += row->count;
  int unique = (int)HASH_COUNT(histogram->rows);

  Record record = record_new(histogram->logger.log, "histogram");
  record_add(&record, "histogram", "%s", labels[histogram->kind].name);
  record_json(&record, "unique", json_integer(unique));
  record_json(&record, "total", json_integer((json_int_t)total));
  if (total)
    record_add(&record, "", " has %d unique elements and %" PRIu64 " total elements:", unique,
               total);
  else
    record_add(&record, "", " is empty.");
  record_cell(&record, COLOUR_NONE, labels[histogram->kind].heading,
              total ? format_text("all %s together", with_commas(unique)) : "there were none");
  record_cell(&record, COLOUR_NONE, "count", with_commas((double)total));
  record_bar(&record, 0);
  record_write(&record);
  if (total) print_rows(histogram);
}

static void hear(Logger *logger, const Event *event) {
  Histogram *histogram = (Histogram *)logger;
  CountRow **rows = &histogram->rows;
  HistogramKind kind = histogram->kind;
  if (kind == HISTOGRAM_REASONS && event->kind == EVENT_STARTED)
    count_refusals(rows, event->compilation->plan);
  if (kind == HISTOGRAM_DEOPTS && event->kind == EVENT_DEOPT) count_deopt(rows, event->deopt);
  if (event->kind != EVENT_SHUTDOWN) return;
  if (kind == HISTOGRAM_NODES) count_all_nodes(rows, logger->log->profile->engine);
  if (kind == HISTOGRAM_CALLS) add_call_counts(rows, logger->log->profile);
  print_histogram(histogram);
}

void watch_histogram(Log *log, HistogramKind kind, int rows) {
  if (kind == HISTOGRAM_CALLS) profile_count_calls(log->profile);
  Histogram *histogram = add_logger(log, sizeof(Histogram), hear);
  histogram->kind = kind;
  histogram->max_rows = rows;
}
