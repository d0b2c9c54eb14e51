// The call table: how often each function was called, in which tier, and by which kind of call.
#include "profile/listeners/counts.h"
#include "profile/listeners/listeners.h"

#include <inttypes.h>

enum { NAME_WIDTH = 50 };

#define COUNT "%15" PRIu64

typedef struct CallTable {
  Logger logger;
  CountRow *rows;
} CallTable;

static void add_count(Record *record, Colour colour, const char *heading, uint64_t count) {
  record_cell(record, colour, heading, with_commas((double)count));
}

// Truffle's layout has one column for both tiers.
static void record_tiers(Record *record, const CountRow *row) {
  const CallTally *calls = &row->calls;
  uint64_t quick = row->count - calls->interpreted - calls->in_gcc_code;
  record_json(record, "quick", json_integer((json_int_t)quick));
  record_json(record, "gcc", json_integer((json_int_t)calls->in_gcc_code));
  add_count(record, COLOUR_NONE, "interpreted", calls->interpreted);
  add_count(record, tier_styles[TIER_QUICK].colour, "quick", quick);
  add_count(record, tier_styles[TIER_GCC].colour, "GCC", calls->in_gcc_code);
}

static void print_row(Log *log, const char *event, const CountRow *row) {
  const CallTally *calls = &row->calls;
  Record record = record_new(log, event);
  record_add(&record, "function", " %s%s", row->name, padding(row->name, NAME_WIDTH));
  record_add(&record, "total interpreted optimized", " | " COUNT " || " COUNT " | " COUNT,
             row->count, calls->interpreted, row->count - calls->interpreted);
  record_add(&record, "direct inlined indirect invalidations",
             " || " COUNT " | " COUNT " | " COUNT " || " COUNT, calls->direct, calls->inlined,
             calls->indirect, row->invalidations);
  record_cell(&record, COLOUR_NONE, "function", row->name);
  add_count(&record, COLOUR_NONE, "calls", row->count);
  record_tiers(&record, row);
  add_count(&record, COLOUR_NONE, "direct", calls->direct);
  record.compact.cells.items[record.compact.cells.count - 1].starts_panel = true;
  add_count(&record, COLOUR_NONE, "inlined", calls->inlined);
  add_count(&record, COLOUR_NONE, "indirect", calls->indirect);
  add_count(&record, COLOUR_NONE, "discarded", row->invalidations);
  record_write(&record);
}

static void print_table(Log *log, CountRow *rows) {
  log_truffle_text(log, " %-*s | %15s || %15s | %15s || %15s | %15s | %15s || %15s", NAME_WIDTH,
                   "Call Target", "Total Calls", "Interp. Calls", "Opt. Calls", "Direct Calls",
                   "Inlined Calls", "Indirect Calls", "Invalidations");
  CountRow total = {.name = "Total"};
  sort_rows(&rows);
  for (const CountRow *row = rows; row; row = row->hh.next) {
    print_row(log, "calls", row);
    add_calls(&total, &row->calls);
    total.invalidations += row->invalidations;
  }
  print_row(log, "calls total", &total);
}

static void hear(Logger *logger, const Event *event) {
  CallTable *table = (CallTable *)logger;
  if (event->kind == EVENT_INVALIDATED)
    row_named(&table->rows, target_name(event->unit->target))->invalidations++;
  if (event->kind != EVENT_SHUTDOWN) return;
  add_call_counts(&table->rows, logger->log->profile);
  print_table(logger->log, table->rows);
}

void watch_calls(Log *log) {
  profile_count_calls(log->profile);
  add_logger(log, sizeof(CallTable), hear);
}
