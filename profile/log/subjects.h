// How records name functions, places and calls, and the properties that several traces share.
#pragma once

#include "profile/log/log.h"

// The target's label, or such as "main <loop at 12:10>".
const char *unit_label(const Unit *unit);
// The target's label, or "<indirect>".
const char *callee_label(const Call *call);
// "file:line:column" of a node in the target's source.
const char *place_label(const Target *target, const Node *node);
// The same, without the file if that is the program's own.
const char *short_place_label(const Target *target, const Node *node);
// The start of the source line that a node is on.
const char *code_label(const Target *target, const Node *node);
// Such as `Number 5` or `Object {x, y}`; and several, with commas between.
const char *value_label(Engine *engine, Value value);
const char *values_label(Engine *engine, const Value *values, int count);
const char *collection_label(const Collection *collection);
const char *deopt_cause_label(DeoptCause cause);
// What the node of a failed guard was when its code was compiled.
const char *deopt_state_label(const Deopt *deopt);

typedef struct TierStyle {
  const char *label;
  const char *words; // For the compact layout, as is the colour.
  Colour colour;
} TierStyle;
extern const TierStyle tier_styles[TIER_COUNT];

// Whether --trace-only lets a function, or an event, through.
bool log_shows_target(const Log *log, const Target *target);
bool log_shows(const Log *log, const Event *event);

// A trace line about a function.
Record record_target(Log *log, const char *event, const Target *target);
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
// The present event's tier.
void record_tier(Record *record);

// A trace line with the counts of the present event's unit.
Record record_unit_counts(Log *log, const char *event);
// That line, above a tree of the event's plan. The verb is for the compact layout.
void print_unit(Log *log, const char *event, const char *verb);

typedef struct CallCounts {
  int inlined, dispatched, indirect;
} CallCounts;

// The calls of the root and of all that is inlined into it, in preorder; and how many had each
// fate.
CallList plan_calls(const Plan *plan);
CallCounts count_calls(const Plan *plan);
