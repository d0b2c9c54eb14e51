#include "profile/log/subjects.h"

#include "interp/objects/shape.h"
#include "interp/values/operations.h"

#include <inttypes.h>

enum { MAX_SHOWN_VALUES = 6 };

const char *unit_label(const Unit *unit) {
  if (!unit->loop) return target_label(unit->target);
  Position position = source_position(unit->target->source, unit->loop->position);
  return format_text("%s <loop at %d:%d>", target_label(unit->target), position.line,
                     position.column);
}

const char *callee_label(const Call *call) {
  return call->target ? target_label(call->target) : "<indirect>";
}

const char *place_label(const Target *target, const Node *node) {
  Position position = source_position(target->source, node->position);
  return format_text("%s:%d:%d", target->source->name, position.line, position.column);
}

const char *short_place_label(const Target *target, const Node *node) {
  const char *place = place_label(target, node);
  if (target->source->is_from_string) return place;
  return format_text("%s", place + strlen(target->source->name) + 1);
}

const char *code_label(const Target *target, const Node *node) {
  const char *text =
      source_line(target->source, source_position(target->source, node->position).line);
  return shorten_text(text + strspn(text, " \t"));
}

const char *value_label(Engine *engine, Value value) {
  return shorten_text(is_object(value)
                          ? format_text("Object %s", shape_describe(engine, shape_of(value)))
                          : describe_value(engine, value));
}

const char *values_label(Engine *engine, const Value *values, int count) {
  const char *text = "";
  for (int i = 0; i < count && i < MAX_SHOWN_VALUES; i++)
    text = format_text("%s%s%s", text, i ? ", " : "", value_label(engine, values[i]));
  return count > MAX_SHOWN_VALUES ? format_text("%s, ...", text) : text;
}

const char *collection_label(const Collection *collection) {
  return collection->is_full ? "full" : "young";
}

const TierStyle tier_styles[TIER_COUNT] = {
    [TIER_INTERPRETER] = {"interpreter", "the interpreter", COLOUR_NONE},
    [TIER_QUICK] = {"quick", "quick code", COLOUR_CYAN},
    [TIER_GCC] = {"gcc", "GCC's code", COLOUR_MAGENTA},
};

const char *deopt_cause_label(DeoptCause cause) {
  static const char *const labels[] = {
      [DEOPT_GUARD] = "guard", [DEOPT_INVALIDATED] = "invalidated", [DEOPT_STRESS] = "stress"};
  return labels[cause];
}

const char *deopt_state_label(const Deopt *deopt) {
  return deopt->assumed ? deopt->assumed : node_describe(deopt->node);
}

bool log_shows_target(const Log *log, const Target *target) {
  FOR_EACH (name, log->only)
    if (strcmp(*name, target_name(target)) == 0) return true;
  return !log->only.count;
}

bool log_shows(const Log *log, const Event *event) {
  if (event->deopt && log_shows_target(log, event->deopt->call->target)) return true;
  if (event->unit) return log_shows_target(log, event->unit->target);
  if (event->split)
    return log_shows_target(log, event->split->clone) ||
           log_shows_target(log, event->split->caller);
  return !event->rewrite || log_shows_target(log, event->rewrite->target);
}

static Record record_about(Log *log, const char *event, const Target *target, const char *subject) {
  Record record = record_trace(log, event, 0, subject);
  record_json(&record, "function", json_string(target_name(target)));
  return record;
}

Record record_target(Log *log, const char *event, const Target *target) {
  return record_about(log, event, target, target_label(target));
}

Record record_unit(Log *log, const char *event, const Unit *unit) {
  const char *suffix = unit->compilation ? " <opt>" : "";
  Record record =
      record_about(log, event, unit->target, format_text("%s%s", unit_label(unit), suffix));
  record_json(&record, "loop", json_boolean(unit->loop));
  record.compact.subject = unit_label(unit);
  return record;
}

Record record_call(Log *log, const char *event, const Call *call, const char *suffix) {
  Record record =
      record_trace(log, event, call->depth, format_text("%s%s", callee_label(call), suffix));
  record_json(&record, "function",
              call->target ? json_string(target_name(call->target)) : json_null());
  record_json(&record, "caller", json_string(target_name(call->parent->target)));
  record.compact.subject = callee_label(call);
  if (call->fate == FATE_INLINED)
    record_verb(&record, COLOUR_GREEN, "+");
  else if (call->target)
    record_verb(&record, COLOUR_RED, "-");
  else
    record_verb(&record, COLOUR_YELLOW, "?");
  return record;
}

static void add_calls_below(const Call *caller, CallList *calls) {
  FOR_EACH (call, caller->children) {
    LIST_ADD(*calls, *call);
    if ((*call)->fate == FATE_INLINED) add_calls_below(*call, calls);
  }
}

CallList plan_calls(const Plan *plan) {
  CallList calls = {0};
  add_calls_below(plan->root, &calls);
  return calls;
}

int call_deep_size(const Call *call) {
  int size = call->size;
  FOR_EACH (child, call->children)
    if ((*child)->fate == FATE_INLINED) size += call_deep_size(*child);
  return size;
}

void record_counts(Record *record, const Target *target, const Node *loop, int deep_size) {
  // A listener makes no unit: a function without one has the first threshold.
  const Unit *unit = loop ? loop->flow.loop->unit : target->unit;
  uint64_t threshold =
      unit ? unit->threshold : first_threshold(&record->log->profile->tiering, false);
  uint64_t count = unit ? unit_count(unit) : target->calls + target->iterations;
  int size = node_size(loop ? loop : target->body);
  record_property(record, "ASTSize", "size deep_size", "%5d/%5d", size,
                  deep_size > size ? deep_size : size);
  record_property(record, "C/T", "calls", "%7" PRIu64 "/%5" PRIu64, target->calls, threshold);
  record_property(record, "L/T", "calls_and_loops threshold", "%7" PRIu64 "/%5" PRIu64, count,
                  threshold);
  record_property(record, "Inval#", "invalidations", "%5d", unit ? unit->backoff.invalidations : 0);
}

void record_source(Record *record, const Target *target, const Node *node) {
  if (record->log->format == LOG_COMPACT && record->compact.depth && node) {
    record->compact.place = short_place_label(target, node);
    return;
  }
  Position position = source_position(target->source, node ? node->position : target->position);
  record_property(record, "Source", "file line column", "%s:%d:%d", target->source->name,
                  position.line, position.column);
}

void record_tier(Record *record) {
  const char *tier = tier_styles[record->log->event->tier].label;
  if (record->log->format == LOG_COMPACT) return record_property(record, "Tier", "", "%s", tier);
  record_add(record, "tier", "|Tier %-5s ", tier);
}

Record record_unit_counts(Log *log, const char *event) {
  const Unit *unit = log->event->unit;
  const Compilation *compilation = log->event->compilation;
  Record record = record_unit(log, event, unit);
  record_counts(&record, unit->target, unit->loop, compilation ? compilation->plan->size : 0);
  return record;
}

void print_unit(Log *log, const char *event, const char *verb) {
  const Plan *plan = log->event->compilation->plan;
  Record record = record_unit_counts(log, event);
  record_verb(&record, COLOUR_BOLD, verb);
  record_words(&record, "%s", counted(plan->root->size, "node"));
  if (!plan->root->children.count)
    record_words(&record, ", and no calls to inline");
  else if (plan->size > plan->root->size)
    record_words(&record, ", %s with what it inlines", with_commas(plan->size));
  record_write(&record);
}

CallCounts count_calls(const Plan *plan) {
  CallCounts counts = {0};
  CallList calls = plan_calls(plan);
  FOR_EACH (call, calls)
    ++*((*call)->fate == FATE_INLINED ? &counts.inlined
        : (*call)->target             ? &counts.dispatched
                                      : &counts.indirect);
  return counts;
}
