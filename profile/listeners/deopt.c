// Each exit from compiled code, told as one chain: where it was, what the code had assumed, what it
// met, what the node became, and which code was thrown away for that.
//
// The chain spans several events. A failed guard is followed at once by its node's rewrite and the
// invalidations that this causes, or by nothing if the node raises an error.
#include "interp/objects/shape.h"
#include "profile/listeners/listeners.h"

typedef struct DeoptTrace {
  Logger logger;
  const Node *failed; // The node of the chain being told, or NULL.
  bool has_rewritten;
} DeoptTrace;

static const char *const cause_words[] = {[DEOPT_GUARD] = "failed a guard",
                                          [DEOPT_INVALIDATED] = "was out of date",
                                          [DEOPT_STRESS] = "was forced out"};

// The node's state, with the shapes that it knows spelt out.
static const char *assumption(Engine *engine, const Deopt *deopt) {
  const char *text = deopt_state_label(deopt);
  int count = deopt->assumed ? deopt->assumed_shapes : node_shape_count(deopt->node);
  for (int i = 0; i < count; i++)
    text = format_text(
        "%s%s %s", text, i ? " or" : ":",
        shorten_text(shape_describe(engine, deopt->node->property.cache->entries[i].shape)));
  return text;
}

static void record_inlined_calls(Record *record, const Call *call) {
  json_t *calls = json_array();
  for (; call->parent; call = call->parent) {
    const Target *caller = call_caller(call);
    record_line(record, "inlined at", "", "%s in %s", place_label(caller, call->site),
                target_label(caller));
    Position position = call_position(call);
    json_array_append_new(calls, json_pack("{ss so si si}", "caller", target_name(caller), "file",
                                           json_text(caller->source->name), "line", position.line,
                                           "column", position.column));
  }
  record_json(record, "inlined_at", calls);
}

static void record_earlier_cause(Record *record, const Compilation *compilation) {
  record_line(record, "because", "reason", "%s", compilation->details.discard_reason);
  const Target *target = compilation->details.changed.target;
  if (target)
    record_add(record, "changed_at", " at %s",
               place_label(target, compilation->details.changed.node));
}

static void print_exit(Log *log, const Event *event) {
  const Deopt *deopt = event->deopt;
  const Target *target = deopt->call->target;
  Record record = record_unit(log, "deopt", event->unit);
  record_tier(&record);
  record_property(&record, "Cause", "cause", "%s", deopt_cause_label(deopt->cause));
  record_source(&record, target, deopt->node);
  record_verb(&record, COLOUR_RED, "deoptimized");
  record_words(&record, "%s %s at %s", tier_styles[event->tier].words, cause_words[deopt->cause],
               short_place_label(target, deopt->node));
  record_line(&record, "in", "inside code", "%s: %s", target_label(target),
              code_label(target, deopt->node));
  record_inlined_calls(&record, deopt->call);
  if (deopt->cause == DEOPT_INVALIDATED) record_earlier_cause(&record, event->compilation);
  if (deopt->cause == DEOPT_GUARD) {
    record_line(&record, "assumed", "assumed", "%s", assumption(target->engine, deopt));
    if (deopt->operand_count)
      record_line(&record, "met", "met", "%s",
                  values_label(target->engine, deopt->operands, deopt->operand_count));
  }
  if (deopt->rebuilt_objects)
    record_line(&record, "rebuilt", "rebuilt_objects", "%d object%s", deopt->rebuilt_objects,
                deopt->rebuilt_objects == 1 ? "" : "s");
  record_write(&record);
}

static void print_rewrite(Log *log, const Rewrite *rewrite) {
  Record record = record_new(log, "deopt rewrite");
  record_line(&record, "became", "after", "%s", node_describe(rewrite->node));
  record_write(&record);
}

static void print_discard(Log *log, const Event *event) {
  Record record = record_new(log, "deopt discard");
  record_line(&record, "threw away", "subject", "%s", unit_label(event->unit));
  record_write(&record);
}

// A change to a prototype throws code away even if none is running, and then there is no exit.
static void print_broken_lookup(Log *log, const Event *event) {
  Record record = record_unit(log, "discard", event->unit);
  record_property(&record, "Reason", "reason", "%s", event->reason);
  record_source(&record, event->rewrite->target, event->rewrite->node);
  record_verb(&record, COLOUR_YELLOW, "outdated");
  record_words(&record, "%s; used at %s", event->reason,
               short_place_label(event->rewrite->target, event->rewrite->node));
  record_write(&record);
}

static void hear(Logger *logger, const Event *event) {
  DeoptTrace *trace = (DeoptTrace *)logger;
  if (event->kind == EVENT_INVALIDATED && event->rewrite && event->rewrite->reason) {
    if (log_shows(logger->log, event)) print_broken_lookup(logger->log, event);
    return;
  }
  if (event->kind == EVENT_UNQUEUED) return; // May follow each invalidation.
  if (event->rewrite && event->rewrite->node == trace->failed) {
    trace->has_rewritten = true;
    if (event->kind == EVENT_REWRITE) return print_rewrite(logger->log, event->rewrite);
    return print_discard(logger->log, event);
  }
  // A write that changes a field rewrites all the nodes that watch it, and others may come first.
  if (trace->failed && !trace->has_rewritten && (event->rewrite || event->split)) {
    if (event->compilation) print_discard(logger->log, event);
    return;
  }
  trace->has_rewritten = false;
  trace->failed = NULL;
  if (event->kind != EVENT_DEOPT || !log_shows(logger->log, event)) return;
  print_exit(logger->log, event);
  if (event->deopt->cause == DEOPT_GUARD) trace->failed = event->deopt->node;
}

Logger *watch_deopts(Log *log) {
  return add_logger(log, sizeof(DeoptTrace), hear);
}
