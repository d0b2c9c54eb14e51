// Each inlining decision of a compilation, in tree order, with the numbers that it rested on.
#include "profile/listeners/listeners.h"

#include <math.h>

static void add_figure(Record *record, const Figure *figure) {
  if (figure->value == floor(figure->value) && fabs(figure->value) < 1e15)
    record_property(record, figure->name, figure->name, "%6lld", (long long)figure->value);
  else
    record_property(record, figure->name, figure->name, "%8.4f", figure->value);
}

static void print_decisions(Log *log, const Call *caller) {
  FOR_EACH (child, caller->children) {
    const Call *call = *child;
    bool is_inlined = call->fate == FATE_INLINED;
    Record record = record_call(log, is_inlined ? "inline success" : "inline failed", call, "");
    record_property(&record, "ASTSize", "size deep_size", "%5d/%5d", call->size,
                    call_deep_size(call));
    record_property(&record, "frequency", "frequency", "%8.4f", call->frequency);
    FOR_EACH (figure, call->figures)
      add_figure(&record, figure);
    record_source(&record, caller->target, call->site);
    if (call->decider) record_property(&record, "by", "decider", "%s", call->decider);
    if (call->reason) record_property(&record, "reason", "reason", "%s", call->reason);
    record_write(&record);
    if (is_inlined) print_decisions(log, call);
  }
}

static void print_root(Log *log, const char *name, const Compilation *compilation) {
  const Unit *unit = compilation->unit;
  Record record = record_unit(log, name, unit);
  record_counts(&record, unit->target, unit->loop, compilation->plan->size);
  record_write(&record);
}

void trace_inlining(Log *log, const Event *event) {
  if (event->kind != EVENT_STARTED) return;
  print_root(log, "inline start", event->compilation);
  print_decisions(log, event->compilation->plan->root);
  print_root(log, "inline done", event->compilation);
}
