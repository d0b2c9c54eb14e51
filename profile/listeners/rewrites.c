// Changes to the trees themselves: a node that rewrites, and a callee that is cloned for a site.
#include "profile/listeners/listeners.h"

void trace_rewrites(Log *log, const Event *event) {
  if (event->kind != EVENT_REWRITE) return;
  const Rewrite *rewrite = event->rewrite;
  Record record = record_target(log, "rewrite", rewrite->target);
  record_source(&record, rewrite->target, rewrite->node);
  record_property(&record, "From", "before", "%s", rewrite->before);
  record_property(&record, "To", "after", "%s", node_describe(rewrite->node));
  record_verb(&record, COLOUR_BOLD, "rewrote");
  record.compact.subject = format_text("%s at %s", target_label(rewrite->target),
                                       short_place_label(rewrite->target, rewrite->node));
  if (!rewrite->was_uninitialized) record_words(&record, "%s to ", rewrite->before);
  record_words(&record, "%s", node_describe(rewrite->node));
  if (rewrite->reason) {
    record_property(&record, "Reason", "reason", "%s", rewrite->reason);
    record_words(&record, ", as %s", rewrite->reason);
  }
  if (rewrite->operand_count) {
    const char *met = values_label(log->profile->engine, rewrite->operands, rewrite->operand_count);
    record_property(&record, "Met", "met", "%s", met);
    record_words(&record, ", on %s", met);
  }
  record_write(&record);
}

void trace_splitting(Log *log, const Event *event) {
  if (event->kind != EVENT_SPLIT) return;
  const Split *split = event->split;
  int size = node_size(split->clone->original->body);
  Record record = record_target(log, "split", split->clone);
  record_property(&record, "ASTSize", "size", "%5d/%5d", size, size);
  record_property(&record, "Split#", "number", "%6d", log->profile->instruments.split_count);
  record_source(&record, split->caller, split->site);
  record_property(&record, "Caller", "caller", "%s", target_label(split->caller));
  record_words(&record, "for %s at %s", target_label(split->caller),
               short_place_label(split->caller, split->site));
  record_details(&record, "%s", counted(size, "node"));
  record_write(&record);
}
