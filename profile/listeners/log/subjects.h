// How records name functions, places and calls, and the properties that several traces share.
#pragma once

#include "profile/listeners/log/log.h"

// Such as "add" or "add <split-0-U>".
const char *target_label(const Target *target);
// The same, or "main <loop at 12:10>".
const char *unit_label(const Unit *unit);

// A trace line about a function or a loop; its subject ends in " <opt>" if it is compiled.
Record record_unit(Log *log, const char *event, const Unit *unit);
// A trace line about a call in a plan, indented by its depth. The suffix follows the callee.
Record record_call(Log *log, const char *event, const Call *call, const char *suffix);

// The size of a call's tree and all that is inlined into it.
int call_deep_size(const Call *call);
// Sizes, counts against the threshold, and invalidations.
void record_counts(Record *record, const Target *target, const Node *loop, int deep_size);
// "file:line:column", of a node in the target's source or else of the target itself.
void record_source(Record *record, const Target *target, const Node *node);

typedef struct CallCounts {
  int inlined, dispatched, indirect;
} CallCounts;

// The call sites below a call, through all that is inlined.
CallCounts count_calls(const Call *call);
