// The call table: how often each function was called, in which tier, and by which kind of call.
#include "profile/listeners/listeners.h"
#include "profile/listeners/tables/counts.h"

#include <inttypes.h>

enum { NAME_WIDTH = 50 };

#define COUNT "%15" PRIu64

typedef struct CallTable {
  Watcher watcher;
  Row *rows;
} CallTable;

static void print_row(Log *log, const char *event, const Row *row) {
  const CallTally *calls = &row->calls;
  Record record = record_new(log, event);
  record_add(&record, "function", " %s%s", row->name, padding(row->name, NAME_WIDTH));
  record_add(&record, "total interpreted optimized", " | " COUNT " || " COUNT " | " COUNT,
             row->count, calls->interpreted, row->count - calls->interpreted);
  record_add(&record, "direct inlined indirect invalidations",
             " || " COUNT " | " COUNT " | " COUNT " || " COUNT, calls->direct, calls->inlined,
             calls->indirect, row->invalidations);
  record_write(&record);
}

static void print_table(Log *log, Row *rows) {
  log_text(log, " %-*s | %15s || %15s | %15s || %15s | %15s | %15s || %15s", NAME_WIDTH,
           "Call Target", "Total Calls", "Interp. Calls", "Opt. Calls", "Direct Calls",
           "Inlined Calls", "Indirect Calls", "Invalidations");
  Row total = {.name = "Total"};
  sort_rows(&rows);
  for (const Row *row = rows; row; row = row->hh.next) {
    print_row(log, "calls", row);
    total.count += row->count;
    total.calls.interpreted += row->calls.interpreted;
    total.calls.direct += row->calls.direct;
    total.calls.inlined += row->calls.inlined;
    total.calls.indirect += row->calls.indirect;
    total.invalidations += row->invalidations;
  }
  print_row(log, "calls total", &total);
}

static void hear(Watcher *watcher, const Event *event) {
  CallTable *table = (CallTable *)watcher;
  if (event->kind == EVENT_INVALIDATED)
    row_named(&table->rows, target_name(event->unit->target))->invalidations++;
  if (event->kind != EVENT_SHUTDOWN) return;
  add_call_counts(&table->rows, watcher->log->profile);
  print_table(watcher->log, table->rows);
}

void watch_calls(Log *log) {
  profile_count_calls(log->profile);
  watch(log, sizeof(CallTable), hear);
}
