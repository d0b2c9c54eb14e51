// How many calls and operations were served by a specialized path, without generic dispatch. The
// layout follows HotSpot's statistics on devirtualized calls.
#include "profile/listeners/listeners.h"

#include <inttypes.h>

static const char *const call_names[CALL_KIND_COUNT] = {
    [CALL_MONOMORPHIC] = "direct monomorphic",
    [CALL_POLYMORPHIC] = "direct polymorphic",
    [CALL_INDIRECT] = "indirect",
    [CALL_BUILTIN] = "builtin",
};

static const char *const method_names[CALL_KIND_COUNT] = {
    [METHOD_ONE_SHAPE] = "one shape",
    [METHOD_ONE_CALLEE] = "one method",
    [METHOD_POLYMORPHIC] = "several methods",
    [METHOD_MEGAMORPHIC] = "megamorphic",
};

// Negation has a single case, so there is nothing to tell about it.
static const char *const family_names[FAMILY_COUNT] = {
    [FAMILY_ARITHMETIC] = "arithmetic",       [FAMILY_BITWISE] = "bitwise",
    [FAMILY_COMPARISON] = "comparison",       [FAMILY_EQUALITY] = "equality",
    [FAMILY_PROPERTY_READ] = "property read", [FAMILY_PROPERTY_WRITE] = "property write",
    [FAMILY_INDEX_READ] = "index read",       [FAMILY_INDEX_WRITE] = "index write",
};

// A kind with no name is not listed.
typedef struct KindTable {
  const char *title;
  const char *const *names;
  const OperationCounts *counts;
  int kind_count;
} KindTable;

static void add_counts(OperationCounts *sum, OperationCounts counts) {
  sum->specialized += counts.specialized;
  sum->generic += counts.generic;
}

static uint64_t total_of(OperationCounts counts) {
  return counts.specialized + counts.generic;
}

static double percent(uint64_t part, uint64_t whole) {
  return whole ? 100.0 * (double)part / (double)whole : 0;
}

static OperationCounts sum_listed(const KindTable *table) {
  OperationCounts sum = {0};
  for (int kind = 0; kind < table->kind_count; kind++)
    if (table->names[kind]) add_counts(&sum, table->counts[kind]);
  return sum;
}

static void print_row(Log *log, const KindTable *table, const char *name, OperationCounts counts) {
  Record record = record_new(log, "specialization");
  record_json(&record, "table", json_string(table->title));
  record_add(&record, "kind calls non_virtual percent",
             "  %-20s %15" PRIu64 " %15" PRIu64 " %7.2f%%", name, total_of(counts),
             counts.specialized, percent(counts.specialized, total_of(counts)));
  record_cell(&record, COLOUR_NONE, table->title, name);
  record_cell(&record, COLOUR_NONE, "executed", with_commas((double)total_of(counts)));
  record_cell(&record, COLOUR_NONE, "specialized", with_commas((double)counts.specialized));
  record_cell(
      &record, COLOUR_NONE, "share",
      total_of(counts) ? format_text("%.2f%%", percent(counts.specialized, total_of(counts))) : "");
  record_write(&record);
}

static void print_table(Log *log, const KindTable *table) {
  log_truffle_text(log, "%-22s %15s %15s %8s", table->title, "calls", "non-virtual", "pct");
  print_row(log, table, "all", sum_listed(table));
  for (int kind = 0; kind < table->kind_count; kind++)
    if (table->names[kind]) print_row(log, table, table->names[kind], table->counts[kind]);
}

static void hear(Logger *logger, const Event *event) {
  if (event->kind != EVENT_SHUTDOWN) return;
  Log *log = logger->log;
  OperationCounts families[FAMILY_COUNT] = {0};
  KindTable calls = {"calls", call_names, log->profile->instruments.calls, CALL_KIND_COUNT};
  KindTable methods = {"method calls", method_names, log->profile->instruments.calls,
                       CALL_KIND_COUNT};
  KindTable operations = {"operations", family_names, families, FAMILY_COUNT};
  uint64_t method_count = total_of(sum_listed(&methods));
  uint64_t call_count = total_of(sum_listed(&calls)) + method_count, all = call_count;
  for (int kind = 0; kind < NODE_KIND_COUNT; kind++) {
    add_counts(&families[node_kinds[kind].family], log->profile->instruments.operations[kind]);
    all += total_of(log->profile->instruments.operations[kind]);
  }
  uint64_t listed = call_count + total_of(sum_listed(&operations));

  Record record = record_new(log, "specializations");
  record_add(&record, "listed operations percent",
             "%" PRIu64 " of %" PRIu64 " executed operations (%.2f%%) are of these kinds:", listed,
             all, percent(listed, all));
  record_write(&record);
  print_table(log, &calls);
  if (method_count) print_table(log, &methods);
  print_table(log, &operations);
}

void watch_specializations(Log *log) {
  profile_count_operations(log->profile);
  add_logger(log, sizeof(Logger), hear);
}
