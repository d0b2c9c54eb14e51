// Each inlining decision of a compilation, in tree order, with the numbers that it rested on; and
// the call tree that results.
#include "profile/listeners/listeners.h"
#include "profile/policies/policy.h"

#include <math.h>

static double figure_or(const Call *call, const char *name, double otherwise) {
  FOR_EACH (figure, call->figures)
    if (strcmp(figure->name, name) == 0) return figure->value;
  return otherwise;
}

// Truffle's line has places of its own for these.
static bool has_own_place(const Figure *figure) {
  static const char *const names[] = {"deepSize", "frequency", "score", "index", "callSites"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (strcmp(figure->name, names[i]) == 0) return true;
  return false;
}

static void record_truffle_figures(Record *record, const Call *call) {
  record_property(record, "ASTSize", "size deep_size", "%5d/%5d", call->size,
                  (int)figure_or(call, "deepSize", call_deep_size(call)));
  record_property(record, "frequency", "frequency", "%8.4f",
                  figure_or(call, "frequency", call->frequency));
  double score = figure_or(call, "score", NAN), index = figure_or(call, "index", NAN);
  if (!isnan(score)) record_property(record, "score", "score", "%8.4f", score);
  if (!isnan(index))
    record_add(record, "", "|index=%3.0f, force=%s, callSites=%2.0f  ", index,
               call->ruling && call->ruling->inlines ? "Y" : "N",
               figure_or(call, "callSites", call->target->caller_count));
}

static void record_figures(Record *record, const Call *call) {
  record_truffle_figures(record, call);
  json_t *figures = json_object();
  FOR_EACH (figure, call->figures) {
    json_object_set_new(figures, figure->name, json_real(figure->value));
    if (has_own_place(figure)) continue;
    if (figure->value == floor(figure->value))
      record_property(record, figure->name, "", "%6.0f", figure->value);
    else
      record_property(record, figure->name, "", "%8.4f", figure->value);
  }
  record_json(record, "figures", figures);
  record_json(record, "plan_size", json_integer(call->size_before));
}

static void word_decision(Record *record, const Call *call) {
  record_words(record, "%s", call->reason ? call->reason : "");
  if (call->margin.parameter)
    record_words(record, "; needs %s=%.6g", call->margin.parameter->name, call->margin.needed);
  if (call->ruling) record_words(record, ", by %s", call->decider);
  if (!call->target) return;
  record_details(record, "%s, frequency %.3g", counted(call->size, "node"),
                 figure_or(call, "frequency", call->frequency));
}

static void print_decision(Log *log, const Call *call) {
  bool is_inlined = call->fate == FATE_INLINED;
  Record record = record_call(log, is_inlined ? "inline success" : "inline failed", call, "");
  if (call->target) record_figures(&record, call);
  record_source(&record, call_caller(call), call->site);
  if (call->reason) record_property(&record, "reason", "reason", "%s", call->reason);
  if (call->margin.parameter)
    record_property(&record, "needs", "parameter needed", "%s=%.6g", call->margin.parameter->name,
                    call->margin.needed);
  if (call->ruling)
    record_property(&record, "by", "decider", "%s", call->decider);
  else if (call->decider)
    record_json(&record, "decider", json_text(call->decider));
  word_decision(&record, call);
  record_write(&record);
}

static void print_call(Log *log, const Call *call) {
  bool is_dispatched = call->target && call->fate != FATE_INLINED;
  Record record = record_call(log, "call", call, is_dispatched ? " <dispatched>" : "");
  record_json(&record, "inlined", json_boolean(call->fate == FATE_INLINED));
  if (call->target) record_counts(&record, call->target, NULL, call_deep_size(call));
  record_source(&record, call_caller(call), call->site);
  record_words(&record, "%s",
               call->fate == FATE_INLINED ? "inlined"
               : is_dispatched            ? "direct call"
                                          : "indirect call");
  if (call->target)
    record_details(&record, "%s, %s", counted(call->size, "node"),
                   counted((double)call->target->calls, "interpreted call"));
  record_write(&record);
}

static void print_calls(Log *log, void (*print)(Log *, const Call *)) {
  CallList calls = plan_calls(log->event->compilation->plan);
  FOR_EACH (call, calls)
    print(log, *call);
}

void trace_inlining(Log *log, const Event *event) {
  if (event->kind != EVENT_STARTED) return;
  print_unit(log, "inline start", "inlining");
  print_calls(log, print_decision);
  if (log->format != LOG_COMPACT) print_unit(log, "inline done", NULL); // A drawn tree has an end.
}

void trace_call_tree(Log *log, const Event *event) {
  if (event->kind != EVENT_STARTED) return;
  print_unit(log, "opt call tree", "call tree");
  print_calls(log, print_call);
}
