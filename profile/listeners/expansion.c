// What each node became in the graph, grouped by the inlined call that it belongs to.
#include "profile/listeners/listeners.h"

static void print_expansion(Log *log, const Expansion *expansion) {
  const Call *call = expansion->call;
  Record record = record_trace(log, "expansion", call->depth + 1, node_describe(expansion->node));
  record_json(&record, "function", json_string(target_name(call->target)));
  record_source(&record, call->target, expansion->node);
  record_property(&record, "Count", "count", "%6d", expansion->count);
  record_property(&record, "Became", "instructions", "%s", expansion->instructions);
  record_words(&record, "%s", expansion->instructions);
  record_write(&record);
}

static void print_expansions(Log *log, const Compilation *compilation, const Call *call) {
  FOR_EACH (expansion, compilation->details.expansions)
    if (expansion->call == call) print_expansion(log, expansion);
  FOR_EACH (child, call->children) {
    if ((*child)->fate != FATE_INLINED) continue;
    Record record = record_call(log, "expansion call", *child, "");
    record_source(&record, call->target, (*child)->site);
    record_write(&record);
    print_expansions(log, compilation, *child);
  }
}

void trace_expansion(Log *log, const Event *event) {
  if (event->kind != EVENT_BUILT) return;
  print_unit(log, "opt expansion", "expansion");
  print_expansions(log, event->compilation, event->compilation->plan->root);
}
