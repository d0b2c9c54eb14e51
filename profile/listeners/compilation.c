// The life of a compilation: started, done or failed, queued for GCC, promoted, and thrown away.
#include "profile/listeners/listeners.h"

#include <inttypes.h>

static void print_cause(Log *log, const char *name, const char *verb, const Event *event) {
  Record record = record_unit(log, name, event->unit);
  record_tier(&record);
  const Rewrite *rewrite = event->rewrite;
  if (rewrite) {
    record_property(&record, "SourceClass", "node", "%s", node_kinds[rewrite->node->kind].name);
    record_source(&record, rewrite->target, rewrite->node);
  }
  record_property(&record, "Reason", "reason", "%s", event->reason);
  record_verb(&record, COLOUR_YELLOW, verb);
  if (event->kind == EVENT_INVALIDATED)
    record_words(&record, "%s, as ", tier_styles[event->tier].words);
  if (rewrite && !rewrite->reason)
    record_words(&record, "%s at %s changed", node_kinds[rewrite->node->kind].name,
                 short_place_label(rewrite->target, rewrite->node));
  else
    record_words(&record, "%s", event->reason);
  record_write(&record);
}

static void record_new_code(Record *record, const char *verb, double milliseconds) {
  const Event *event = record->log->event;
  record_verb(record, tier_styles[event->tier].colour, verb);
  record_words(record, "%s", tier_styles[event->tier].words);
  record_details(record, "%.*f ms, %s", milliseconds < 10 ? 2 : 0, milliseconds,
                 counted(event->compilation->details.made_by[event->tier].size, "byte"));
}

static void print_done(Log *log, const Compilation *compilation) {
  const Unit *unit = compilation->unit;
  const Plan *plan = compilation->plan;
  double building =
      to_milliseconds(compilation->details.built_at - compilation->details.started_at);
  double rest = to_milliseconds(compilation->details.made_by[TIER_QUICK].time);
  CallCounts calls = count_calls(plan);

  Record record = record_unit(log, "opt done", unit);
  record_tier(&record);
  record_property(&record, "ASTSize", "size deep_size", "%5d/%5d", plan->root->size, plan->size);
  record_property(&record, "Time", "total_ms graph_ms backend_ms", "%5.2f(%4.2f+%-4.2f)ms",
                  building + rest, building, rest);
  record_property(&record, "DirectCallNodes", "inlined_calls dispatched_calls", "I %4d/D %4d",
                  calls.inlined, calls.dispatched);
  record_property(&record, "GraalNodes", "built_size graph_size", "%5d/%5d",
                  compilation->details.built_size, compilation->details.graph_size);
  record_property(&record, "CodeSize", "code_size", "%6d",
                  compilation->details.made_by[TIER_QUICK].size);
  record_source(&record, unit->target, unit->loop);
  int call_count = calls.inlined + calls.dispatched + calls.indirect;
  if (call_count)
    record_details(&record, "%s of %s inlined, ", with_commas(calls.inlined),
                   counted(call_count, "call"));
  record_new_code(&record, "compiled", building + rest);
  record_write(&record);
}

static void print_promoted(Log *log, const Compilation *compilation) {
  const MachineCode *made = &compilation->details.made_by[TIER_GCC];
  Record record = record_unit(log, "opt promoted", compilation->unit);
  record_tier(&record);
  record_property(&record, "Time", "backend_ms", "%.0fms", to_milliseconds(made->time));
  record_property(&record, "CodeSize", "code_size", "%6d", made->size);
  record_source(&record, compilation->unit->target, compilation->unit->loop);
  record_new_code(&record, "promoted", to_milliseconds(made->time));
  record_words(&record, " takes over");
  record_write(&record);
}

static void print_start(Log *log, const Unit *unit) {
  Record record = record_unit_counts(log, "opt start");
  record_verb(&record, COLOUR_BOLD, "hot");
  record_words(&record, "after ");
  if (!unit->loop) record_words(&record, "%s", counted((double)unit->target->calls, "call"));
  uint64_t iterations = unit->loop ? unit_count(unit) : unit->target->iterations;
  if (iterations)
    record_words(&record, "%s%s", unit->loop ? "" : " and ",
                 counted((double)iterations, "iteration"));
  record_write(&record);
}

static void print_heat(Log *log, const char *name, const char *verb,
                       const Compilation *compilation) {
  const Unit *unit = compilation->unit;
  Record record = record_unit(log, name, unit);
  record_tier(&record);
  record_property(&record, "Heat", "heat gcc_threshold", "%7" PRIu64 "/%5" PRIu64,
                  compilation->promotion.heat, log->profile->tiering.gcc_threshold);
  record_counts(&record, unit->target, unit->loop, compilation->plan->size);
  record_verb(&record, tier_styles[TIER_GCC].colour, verb);
  record_words(&record, "%s GCC, after %s calls and iterations",
               log->event->kind == EVENT_SENT ? "to" : "for",
               with_commas((double)compilation->promotion.heat));
  record_write(&record);
}

void trace_failures(Log *log, const Event *event) {
  if (event->kind != EVENT_FAILED) return;
  Record record = event->unit ? record_unit(log, "opt fail", event->unit)
                              : record_trace(log, "opt fail", 0, "<compiler>");
  record_tier(&record);
  record_property(&record, "Reason", "reason", "%s", event->reason);
  record_verb(&record, COLOUR_RED, "failed");
  if (!event->unit) record.compact.subject = "GCC";
  if (event->unit) record_words(&record, "%s could not be made: ", tier_styles[event->tier].words);
  record_words(&record, "%s", event->reason);
  record_write(&record);
}

void trace_compilation(Log *log, const Event *event) {
  if (event->kind == EVENT_DONE) print_done(log, event->compilation);
  if (event->kind == EVENT_INVALIDATED) print_cause(log, "opt invalidated", "discarded", event);
  if (event->kind == EVENT_PROMOTED) print_promoted(log, event->compilation);
}

void trace_compilation_details(Log *log, const Event *event) {
  if (event->kind == EVENT_STARTED) print_start(log, event->unit);
  if (event->kind == EVENT_QUEUED) print_heat(log, "opt queued", "queued", event->compilation);
  if (event->kind == EVENT_SENT) print_heat(log, "opt sent", "sent", event->compilation);
  if (event->kind == EVENT_UNQUEUED) print_cause(log, "opt unqueued", "unqueued", event);
}
