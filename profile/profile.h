// The profile decides what gets compiled and when, and throws compiled code away.
//
// It sits on the interpreter's hooks. A function or loop that gets hot joins the queue; when the
// back end is free, the hottest is planned and compiled; the code stays until a node that it
// relied on rewrites. Every step goes out as an event.
#pragma once

#include "interp/engine.h"
#include "profile/plan.h"

typedef struct Profile Profile;
typedef struct Unit Unit;
typedef struct Compilation Compilation;
typedef struct Backend Backend;

typedef enum QueueOrder { QUEUE_HOTTEST_FIRST, QUEUE_FIRST_COME } QueueOrder;

typedef struct Tiering {
  uint64_t compile_threshold; // Calls plus loop iterations.
  uint64_t osr_threshold;     // Iterations of one loop.
  bool sync;
  bool split;
  bool stress_deopt;
  QueueOrder queue_order;
  const Inlining *inlining;
} Tiering;

enum { DEFAULT_COMPILE_THRESHOLD = 1000, DEFAULT_OSR_THRESHOLD = 1000 };

enum { DEFAULT_COMPILE_TIMEOUT = 30 }; // In seconds.

typedef enum Tier {
  TIER_INTERPRETED,
  TIER_QUEUED,
  TIER_COMPILING,
  TIER_COMPILED,
  TIER_FAILED
} Tier;

// Something that can be compiled: a function, or one running loop of it.
struct Unit {
  Target *target;
  Node *loop; // NULL for the whole function.
  Tier tier;
  uint64_t threshold;       // The count at which it is queued; raised after an invalidation.
  Compilation *compilation; // While compiling or compiled.
  int compilations, invalidations;

  uint64_t next_poll; // The count at which it next looks in on the compiler.
  int64_t queued_at, seen_at;
  // In runs, which are calls of a function or iterations of a loop.
  uint64_t runs_when_queued, runs_when_seen, runs_when_ripe;

  // For a function only.
  LIST(Compilation *) dependents; // Those that contain its nodes.
  bool wants_split, is_past_splitting;
  bool was_compiled;  // It, one of its loops or one of its clones.
  int wasted_bodies;  // Earlier ones that were compiled and then redefined. Each doubles the wait.
  Target *cloned_for; // For a clone, the caller that it was made for.
  Value *function_arguments; // What its first caller passed, with 0 for all but functions; or NULL.
};

typedef enum Outcome {
  COMPILATION_RUNNING,
  COMPILATION_INSTALLED,
  COMPILATION_CANCELLED,
  COMPILATION_FAILED,
  COMPILATION_INVALIDATED,
} Outcome;

// What a back end keeps of a compilation, if a listener asks for it.
typedef enum View { VIEW_GRAPH = 1, VIEW_EXPANSIONS = 2, VIEW_C = 4, VIEW_ASSEMBLY = 8 } View;

// What one node of one inlined call became in the graph.
typedef struct Expansion {
  const Call *call;
  const Node *node;
  const char *instructions; // Their names, separated by spaces.
  int count;
} Expansion;

struct Compilation {
  int id; // Counts from 1.
  Unit *unit;
  Plan *plan;
  Outcome outcome;
  const char *discard_reason; // Once it is cancelled or invalidated,
  TraceEntry changed;         // with the node whose rewrite did it, if any.
  // Times by profile_now(). The back end sets `built_at` and the sizes.
  int64_t queued_at, started_at, built_at, sent_at, finished_at;
  double batch_share;         // Its part of the batch that it was sent in.
  int built_size, graph_size; // Instructions before and after the passes.
  int guard_count;
  int code_size; // In bytes.
  const char *graph_text, *c_text, *assembly_text;
  LIST(Expansion) expansions; // Nodes that became nothing are left out.
  void *code;                 // Belongs to the back end.
};

// What the profile needs from a compiler. libgccjit and the simulator both provide it.
struct Backend {
  // Whether it can take a compilation now. May start a worker in order to say yes later.
  bool (*is_ready)(Backend *backend, bool wait);
  // Begins compiling. The end is reported, from here or from poll(), with compilation_finished()
  // or compilation_failed(), even if the compilation is cancelled meanwhile.
  void (*start)(Backend *backend, Compilation *compilation);
  // Reports what has ended. With `wait`, everything that was started ends first.
  void (*poll)(Backend *backend, bool wait);
  // Runs installed code on a new frame, or on a running one for a loop. The results are those of
  // the interpreter's hooks.
  Value (*run)(Backend *backend, Compilation *compilation, Frame *frame);
  // Makes the code callable, or stops its use: running activations go back to the interpreter.
  void (*install)(Backend *backend, Compilation *compilation);
  void (*discard)(Backend *backend, Compilation *compilation);
  void (*stop)(Backend *backend);
  // For a signal handler; may be NULL. Makes all code exit once its present call returns, and says
  // whether the address is in compiled code.
  bool (*interrupt)(Backend *backend, const void *address);
  bool sees_every_call; // Whether each call must go through the call hook.
};

// Operations that have run in any tier, by family and by whether a fast path served them.
// Calls have their own kinds.
typedef enum CallKind {
  CALL_MONOMORPHIC,
  CALL_POLYMORPHIC,
  CALL_INDIRECT,
  CALL_BUILTIN,
  CALL_KIND_COUNT
} CallKind;

typedef struct OperationCounts {
  uint64_t specialized, generic;
} OperationCounts;

struct Profile {
  Engine *engine;
  Tiering tiering;
  Backend *backend; // NULL for the interpreter alone.
  bool has_given_up;
  LIST(struct Listener *) listeners;
  unsigned views; // A set of Views.
  int64_t started_at;

  LIST(Unit *) queue;
  int64_t next_look;        // When the queue is next worth looking through.
  LIST(Compilation *) live; // Running or installed.
  int compilation_count;
  int64_t stress_exits, stress_countdown;
  int split_count, cloned_nodes;

  // Set by profile_count_calls() and profile_count_operations().
  bool counts_calls, counts_operations;
  Targets called; // The originals with a tally.
  OperationCounts operations[NODE_KIND_COUNT], calls[CALL_KIND_COUNT];
};

// Takes over the engine's hooks. Set `backend` and add listeners before loading a program.
Profile *profile_new(Engine *engine, const Tiering *tiering);
// Cancels what is still compiling, stops the back end and sends EVENT_SHUTDOWN.
void profile_finish(Profile *profile);

// Nanoseconds since the profile was made, on the engine's clock.
int64_t profile_now(const Profile *profile);

// Turn on exact counting in all tiers. Neither changes a decision.
void profile_count_calls(Profile *profile);
void profile_count_operations(Profile *profile);
// The counter that one execution of a specializing node adds to, in its present state.
uint64_t *operation_counter(Profile *profile, const Node *node);

// The unit of a function (with no loop) or of a loop, made on first use.
Unit *unit_of(Target *target, Node *loop);
// Calls plus iterations for a function; iterations for a loop.
uint64_t unit_count(const Unit *unit);

// For back ends.
void compilation_finished(Profile *profile, Compilation *compilation);
void compilation_failed(Profile *profile, Compilation *compilation, const char *reason);
// A back end calls this as it sends off a batch, whose graphs have `batch_size` instructions in
// all.
void compilation_sent(const Profile *profile, Compilation *compilation, int batch_size);
// What an ended compilation took: building its graph, and its share of its batch's time.
int64_t compilation_time(const Compilation *compilation);
// The compiler is gone for good: reports why, once, and leaves the rest to the interpreter.
void profile_give_up(Profile *profile, const char *reason);
