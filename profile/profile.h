// The profile decides what gets compiled and when, and throws compiled code away.
//
// It sits on the interpreter's hooks. A function or loop whose counts reach its threshold is
// planned and compiled at once, by the quick back end. The code stays until a node that it relied
// on rewrites. Only counts decide these steps, so every run takes the same ones, and each goes out
// as an event.
//
// Quick code that stays hot is promoted: GCC compiles the same graph again, in the background. That
// changes the speed and nothing else.
#pragma once

#include "interp/engine.h"
#include "profile/plan.h"
#include "profile/trial.h"

typedef struct Profile Profile;
typedef struct Unit Unit;
typedef struct Compilation Compilation;
typedef struct Backend Backend;

typedef enum QueueOrder { QUEUE_HOTTEST_FIRST, QUEUE_FIRST_COME } QueueOrder;

// See splitting.c.
typedef struct SplitLimits {
  uint64_t size;          // The nodes of a function with its function expressions, after the fact,
  uint64_t helper_size;   // and ahead of time.
  uint64_t budget;        // Nodes in all clones together.
  uint64_t levels;        // How far up the callers a mark may travel.
  uint64_t clones;        // Of one function, after the fact,
  uint64_t helper_clones; // and ahead of time.
} SplitLimits;

#define DEFAULT_SPLIT_LIMITS                                                    \
  {                                                                             \
    .size = 40, .helper_size = 300, .budget = 20000, .levels = 4, .clones = 32, \
    .helper_clones = 256                                                        \
  }

typedef struct Tiering {
  // Either of these two is 0 unless the user gave it; see ripeness.c.
  uint64_t compile_threshold; // Calls plus loop iterations.
  uint64_t osr_threshold;     // Iterations of one loop.
  uint64_t gcc_threshold;     // Calls plus iterations of a compilation's quick code.
  int repeat;                 // How often main is called, if more than once.
  bool sync;                  // Whether the program waits for GCC.
  bool split;
  SplitLimits split_limits;
  bool stress_deopt;
  QueueOrder queue_order;
  const Inlining *inlining;
} Tiering;

enum { DEFAULT_THRESHOLD = 1000, DEFAULT_GCC_THRESHOLD = 100000 };

enum { DEFAULT_COMPILE_TIMEOUT = 30 }; // In seconds.

typedef enum Tier { TIER_INTERPRETER, TIER_QUICK, TIER_GCC, TIER_COUNT } Tier;

// Something that can be compiled: a function, or one running loop of it.
struct Unit {
  Target *target;
  Node *loop;               // NULL for the whole function.
  uint64_t threshold;       // The count at which it is next considered for compiling.
  Compilation *compilation; // The one that is installed, or NULL.
  int invalidations;
  // In runs, which are calls of a function or iterations of a loop. The second is 0 until known.
  uint64_t interpreted_since, ripe_at;
  uint64_t calls_at_review; // For a loop, those of its function when it was last considered.
  int haste;                // What its first default wait is divided by.
  bool has_failed;          // No graph can be built for it.
  // Whether crossing into its code would take longer than interpreting it. It is then compiled only
  // for compiled callers, and only they enter its code.
  bool is_trivial;

  // For a function only.
  LIST(Compilation *) dependents; // Those that contain its nodes.
  int surprises;                  // How often a path that had not run has cost it some of those.
  bool wants_split, is_past_splitting;
  bool was_compiled;  // It, one of its loops or one of its clones.
  int wasted_bodies;  // Earlier ones that were compiled and then redefined. Each doubles the wait.
  Target *cloned_for; // For a clone, the caller that it was made for.
  Function **function_arguments; // What its first caller passed for each parameter; or NULL.
  Unit *older;                   // See Profile's `newest_function`.
};

typedef enum Outcome {
  COMPILATION_RUNNING, // Lasts only if the heap runs out meanwhile.
  COMPILATION_INSTALLED,
  COMPILATION_FAILED,
  COMPILATION_INVALIDATED,
} Outcome;

// How far a compilation has got on its way to GCC's code.
typedef enum Promotion {
  PROMOTION_COUNTING,
  PROMOTION_QUEUED,
  PROMOTION_SENT,
  PROMOTION_DONE,
  PROMOTION_ABANDONED,
} Promotion;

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

struct Compilation {
  int id; // Counts from 1.
  Unit *unit;
  Plan *plan;
  Outcome outcome;
  const char *discard_reason; // Once it is invalidated,
  TraceEntry changed;         // with the node whose rewrite did it, if any.

  // Set by the back end. Times are by profile_now().
  int64_t started_at, built_at;
  int built_size, graph_size; // Instructions before and after the passes.
  int guard_count;
  const char *graph_text;
  LIST(Expansion) expansions; // Nodes that became nothing are left out.
  struct Listing *listing;    // See jit/listing.h.
  MachineCode made_by[TIER_COUNT];
  void *entry; // Of its best machine code, if there is any.
  void *code;  // Whatever else the back end keeps.
  uint64_t
      progress; // With `counts_progress`: the calls, inlined or not, and iterations it has run.

  Promotion promotion;
  uint64_t heat;        // The calls and iterations that its quick code has reported,
  uint64_t recent_heat; // and those since GCC last took a batch.
  int64_t queued_at, sent_at;
  double batch_share;
};

// What the profile needs from a compiler: jit/backend.c, or the simulator.
struct Backend {
  // Builds the graph and its quick code. Returns NULL, or the reason that it cannot.
  const char *(*compile)(Backend *backend, Compilation *compilation);
  // Runs installed code on a new frame, or on a running one for a loop. The results are those of
  // the interpreter's hooks.
  Value (*run)(Backend *backend, Compilation *compilation, Frame *frame);
  // Translates a plan for a policy's sake, and changes nothing.
  TrialResult (*try_plan)(const Plan *plan, const Call *watched);

  // The rest may be NULL.
  // Sends the running activations of invalidated code back to the interpreter.
  void (*discard)(Backend *backend, Compilation *compilation);
  void (*stop)(Backend *backend);
  // For a signal handler. Makes all code exit once its present call returns, and says whether the
  // address is in compiled code.
  bool (*interrupt)(Backend *backend, const void *address);
  bool sees_every_call; // Whether each call must go through the call hook.
};

typedef LIST(Compilation *) Compilations;

// Operations that have run in any tier, by family and by whether a fast path served them.
// Calls have their own kinds.
typedef enum CallKind {
  CALL_MONOMORPHIC,
  CALL_POLYMORPHIC,
  CALL_INDIRECT,
  CALL_BUILTIN,
  // Those of the form `o:f()` count only as one of these.
  METHOD_ONE_SHAPE,
  METHOD_ONE_CALLEE,
  METHOD_POLYMORPHIC,
  METHOD_MEGAMORPHIC,
  CALL_KIND_COUNT
} CallKind;

typedef struct OperationCounts {
  uint64_t specialized, generic;
} OperationCounts;

struct Profile {
  Engine *engine;
  Tiering tiering;
  Backend *backend;       // NULL for the interpreter alone.
  bool has_policy_failed; // Nothing more is compiled then.
  LIST(struct Listener *) listeners;
  unsigned views;       // A set of Views.
  bool counts_progress; // For the warm-up curve.
  _Atomic bool is_off_clock;
  int64_t started_at;
  LIST(int64_t) main_returned_at; // By profile_now().

  Compilations live;  // Those that are installed.
  Compilations queue; // Those that wait for GCC, in the order of their arrival.
  bool is_gcc_gone;
  int compilation_count;
  double compiled_nodes; // In all their plans.
  int64_t stress_exits, stress_countdown;
  uint64_t dropped_plan_nodes; // In the roots that were planned and found not ripe.
  int split_count, cloned_nodes;
  uint64_t warm_nodes; // In all the functions that have been given a unit.

  // Set by profile_count_calls() and profile_count_operations().
  bool counts_calls, counts_operations;
  Targets called; // The originals with a tally.
  OperationCounts operations[NODE_KIND_COUNT], calls[CALL_KIND_COUNT];

  // With `counts_progress`, the units of the functions that have run. A signal handler walks them.
  Unit *_Atomic newest_function;
};

// Takes over the engine's hooks. Set `backend` and add listeners before loading a program.
Profile *profile_new(Engine *engine, const Tiering *tiering);
// Drops what waits for GCC, stops the back end and sends EVENT_SHUTDOWN.
void profile_finish(Profile *profile);

// Nanoseconds since the profile was made, on the engine's clock.
int64_t profile_now(const Profile *profile);
// Takes what a report does between these two off that clock. The second gets the first's result.
int64_t profile_leave_clock(Profile *profile);
void profile_rejoin_clock(Profile *profile, int64_t left_at);

// Turn on exact counting in all tiers. Neither changes a decision.
void profile_count_calls(Profile *profile);
void profile_count_operations(Profile *profile);
// The counter that one execution of a specializing node adds to, in its present state.
uint64_t *operation_counter(Profile *profile, const Node *node);

// The unit of a function (with no loop) or of a loop, made on first use.
Unit *unit_of(Target *target, Node *loop);
// The count at which a new unit is considered for compiling.
uint64_t first_threshold(const Tiering *tiering, bool is_loop);
// Calls plus iterations for a function; iterations for a loop.
uint64_t unit_count(const Unit *unit);

// Whether both are one function, or clones of it that are passed the same functions. So `each`
// within `each` is no recursion if it has another closure.
bool is_same_specialization(const Target *one, const Target *other);
// Interprets a call that has come to the call hook.
Value interpret_call(Frame *frame);

// Whether GCC has ever been given its graph.
static inline bool was_sent(const Compilation *compilation) {
  return compilation->batch_share > 0;
}

// The best tier that has made code for it.
static inline Tier compilation_tier(const Compilation *compilation) {
  return compilation->promotion == PROMOTION_DONE ? TIER_GCC : TIER_QUICK;
}
