// What is measured for traces, reports and tests: the clock, exact counts in all tiers, and what
// became of each compilation. None of it changes a decision, so a first reading can skip it.
#pragma once

#include "interp/engine.h"
#include "profile/plan.h"
#include "profile/queue.h"

typedef struct Unit Unit;

// What a back end keeps of a compilation, if a listener asks for it.
typedef enum View {
  VIEW_GRAPH = 1,
  VIEW_EXPANSIONS = 2,
  VIEW_C = 4,
  VIEW_ASSEMBLY = 8,
  VIEW_LISTING = 16,
} View;

// What one node of one inlined call became in the graph.
typedef struct Expansion {
  const Call *call;
  const Node *node;
  const char *instructions; // Their names, separated by spaces.
  int count;
} Expansion;

// What one tier made of a compilation's graph.
typedef struct MachineCode {
  int size;     // In bytes.
  int64_t time; // Nanoseconds to make it. The graphs of one batch share GCC's time, by their sizes.
  const char *c_text, *assembly_text;
} MachineCode;

// The back end sets most of these. Times are by profile_now().
typedef struct CompilationDetails {
  int64_t started_at, built_at;
  int built_size, graph_size; // Instructions before and after the passes.
  int guard_count;
  const char *graph_text;
  LIST(Expansion) expansions; // Nodes that became nothing are left out.
  struct Listing *listing;    // See jit/listing.h.
  MachineCode made_by[TIER_COUNT];
  uint64_t progress;          // With `counts_progress`: its calls, inlined or not, and iterations.
  const char *discard_reason; // Once it is invalidated,
  NodeInTarget changed;       // with the node whose rewrite did it, if any.
} CompilationDetails;

typedef enum CallKind {
  CALL_MONOMORPHIC,
  CALL_POLYMORPHIC,
  CALL_INDIRECT,
  CALL_BUILTIN,
  // Calls of the form `o:f()` count only as one of these.
  METHOD_ONE_SHAPE,
  METHOD_ONE_CALLEE,
  METHOD_POLYMORPHIC,
  METHOD_MEGAMORPHIC,
  CALL_KIND_COUNT
} CallKind;

// Operations that have run in any tier, by whether a fast path served them.
typedef struct OperationCounts {
  uint64_t specialized, generic;
} OperationCounts;

typedef struct Instruments {
  LIST(struct Listener *) listeners;
  unsigned views; // A set of Views.
  int64_t started_at;
  _Atomic bool is_off_clock;
  LIST(int64_t) main_returned_at; // By profile_now().

  bool counts_calls, counts_operations;
  Targets called; // The originals with a tally.
  OperationCounts operations[NODE_KIND_COUNT], calls[CALL_KIND_COUNT];
  // For the warm-up curve. A signal handler walks the units of the functions that have run.
  bool counts_progress;
  Unit *_Atomic newest_function;

  int split_count;
  uint64_t dropped_plan_nodes;            // In the roots that were planned and found not ripe.
  int64_t stress_exits, stress_countdown; // For --stress=deopt.
} Instruments;

void start_instruments(Profile *profile);

// Nanoseconds since the profile was made, on the engine's clock.
int64_t profile_now(const Profile *profile);
// Takes what a report does between these two off that clock. The second gets the first's result.
int64_t profile_leave_clock(Profile *profile);
void profile_rejoin_clock(Profile *profile, int64_t left_at);

// Turn on exact counting. Compiled code then gets instructions that add to the same counters.
void profile_count_calls(Profile *profile);
void profile_count_operations(Profile *profile);
// The counter that one execution of a specializing node adds to, in its present state.
uint64_t *operation_counter(Profile *profile, const Node *node);
void tally_call(Profile *profile, const Frame *frame);
// For each new unit.
void track_progress(Unit *unit);
