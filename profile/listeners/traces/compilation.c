// The life of a compilation: queued, started, done or failed, and thrown away.
#include "profile/listeners/listeners.h"

static void print_cause(Log *log, const char *name, const Event *event) {
  Record record = record_unit(log, name, event->unit);
  const Rewrite *rewrite = event->rewrite;
  if (rewrite) {
    record_property(&record, "SourceClass", "node", "%s", node_kinds[rewrite->node->kind].name);
    record_source(&record, rewrite->target, rewrite->node);
  }
  record_property(&record, "Reason", "reason", "%s", event->reason);
  record_write(&record);
}

static void print_done(Log *log, const Compilation *compilation) {
  const Unit *unit = compilation->unit;
  const Plan *plan = compilation->plan;
  double building = (double)(compilation->built_at - compilation->started_at) / 1e6;
  double rest = (double)compilation_time(compilation) / 1e6 - building;
  CallCounts calls = count_calls(plan->root);

  Record record = record_unit(log, "opt done", unit);
  record_property(&record, "ASTSize", "size deep_size", "%5d/%5d", plan->root->size, plan->size);
  record_property(&record, "Time", "total_ms graph_ms backend_ms", "%5.0f(%4.0f+%-4.0f)ms",
                  building + rest, building, rest);
  record_property(&record, "DirectCallNodes", "inlined_calls dispatched_calls", "I %4d/D %4d",
                  calls.inlined, calls.dispatched);
  record_property(&record, "GraalNodes", "built_size graph_size", "%5d/%5d",
                  compilation->built_size, compilation->graph_size);
  record_property(&record, "CodeSize", "code_size", "%6d", compilation->code_size);
  record_source(&record, unit->target, unit->loop);
  record_write(&record);
}

void trace_failures(Log *log, const Event *event) {
  if (event->kind != EVENT_FAILED) return;
  Record record = event->unit ? record_unit(log, "opt fail", event->unit)
                              : record_trace(log, "opt fail", 0, "<compiler>");
  record_property(&record, "Reason", "reason", "%s", event->reason);
  record_write(&record);
}

void trace_compilation(Log *log, const Event *event) {
  if (event->kind == EVENT_DONE) print_done(log, event->compilation);
  if (event->kind == EVENT_INVALIDATED) print_cause(log, "opt invalidated", event);
  // Work that was begun and then cancelled must not vanish from the trace.
  if (event->kind == EVENT_UNQUEUED && event->compilation) print_cause(log, "opt unqueued", event);
}

void trace_compilation_details(Log *log, const Event *event) {
  if (event->kind == EVENT_QUEUED) print_unit(log, "opt queued");
  if (event->kind == EVENT_STARTED) print_unit(log, "opt start");
  if (event->kind == EVENT_UNQUEUED && !event->compilation) print_cause(log, "opt unqueued", event);
}
