#include "profile/listeners/log/subjects.h"

#include <inttypes.h>

const char *target_label(const Target *target) {
  if (target->original == target) return target_name(target);
  return format_text("%s <split-%d-U>", target_name(target), target->clone_number);
}

const char *unit_label(const Unit *unit) {
  if (!unit->loop) return target_label(unit->target);
  Position position = source_position(unit->target->source, unit->loop->position);
  return format_text("%s <loop at %d:%d>", target_label(unit->target), position.line,
                     position.column);
}

Record record_unit(Log *log, const char *event, const Unit *unit) {
  const char *suffix = unit->tier == TIER_COMPILED ? " <opt>" : "";
  Record record = record_trace(log, event, 0, format_text("%s%s", unit_label(unit), suffix));
  record_json(&record, "function", json_string(target_name(unit->target)));
  return record;
}

Record record_call(Log *log, const char *event, const Call *call, const char *suffix) {
  const char *callee = call->target ? target_label(call->target) : "<indirect>";
  Record record = record_trace(log, event, call->depth, format_text("%s%s", callee, suffix));
  record_json(&record, "function",
              call->target ? json_string(target_name(call->target)) : json_null());
  record_json(&record, "caller", json_string(target_name(call->parent->target)));
  return record;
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
  uint64_t threshold = unit ? unit->threshold : record->log->profile->tiering.compile_threshold;
  uint64_t count = unit ? unit_count(unit) : target->calls + target->iterations;
  int size = node_size(loop ? loop : target->body);
  record_property(record, "ASTSize", "size deep_size", "%5d/%5d", size,
                  deep_size > size ? deep_size : size);
  record_property(record, "C/T", "calls", "%7" PRIu64 "/%5" PRIu64, target->calls, threshold);
  record_property(record, "L/T", "calls_and_loops threshold", "%7" PRIu64 "/%5" PRIu64, count,
                  threshold);
  record_property(record, "Inval#", "invalidations", "%5d", unit ? unit->invalidations : 0);
}

void record_source(Record *record, const Target *target, const Node *node) {
  Position position = source_position(target->source, node ? node->position : target->position);
  record_property(record, "Source", "file line column", "%s:%d:%d", target->source->name,
                  position.line, position.column);
}

CallCounts count_calls(const Call *call) {
  CallCounts counts = {0};
  FOR_EACH (child, call->children) {
    if ((*child)->fate != FATE_INLINED) {
      ++*((*child)->target ? &counts.dispatched : &counts.indirect);
      continue;
    }
    CallCounts below = count_calls(*child);
    counts.inlined += 1 + below.inlined;
    counts.dispatched += below.dispatched;
    counts.indirect += below.indirect;
  }
  return counts;
}
