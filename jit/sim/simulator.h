// What the simulator's files share. Times are in picoseconds.
#pragma once

#include "interp/heap/weak.h"
#include "jit/compile.h"
#include "jit/sim/backend.h"
#include "jit/sim/predictor.h"
#include "profile/profile.h"

enum { ONCE = 1000 };   // Counts may be fractions, and so are kept in thousandths.
#define FREE COST_COUNT // In place of a cost, for what has none.

// How often some code pays each cost, in thousandths.
typedef struct Work {
  uint64_t of[COST_COUNT];
  uint64_t reads; // Of properties and elements. Inlining spares no cache miss, so all count.
} Work;

typedef struct Context Context;

// The code that always runs together: from its head up to the next branch, in one context. A head
// is a block, or the right side of `&&` or `||`.
typedef struct Stretch {
  Context *context;
  const Node *head;
  Tier tier;
  Work work;
  uint64_t interpreted_price; // What it would cost in the interpreter.
  int runs;                   // How many the present price was set for.
} Stretch;

// What a context knows about one node.
typedef struct Spot {
  // For a head: its stretch, what that costs, and for how many more runs.
  uint64_t price;
  int runs_left;
  uint32_t size;       // In instructions or nodes.
  uint64_t fetched_at; // See `fetched`.
  uint32_t branch;     // The predictor's number for the branch that leads here, or 0 if none does.
  bool is_taken;
  Stretch *stretch;

  bool has_branch;  // Whether working out the node's value takes a branch instruction.
  Context *inlined; // For a call: the first callee that is inlined here.
  Work *work;       // What the node was compiled to.
  double frequency; // For a statement or a right side: that of its busiest block in the graph.
} Spot;

// One copy of a function's code: the interpreter's, or a compilation's root or inlined call.
struct Context {
  Target *target;
  Compilation *compilation; // NULL for the interpreter's.
  const Call *call;
  Context *parent, *next;    // Its caller, and the next callee inlined at the same site.
  LIST(Stretch *) stretches; // For a root: those of its whole compilation.
  uint32_t seed;             // Tells its sites from those of other contexts.
  int captures;              // How many its closures have; census.c works that out.
  Spot spots[];              // By node index.
};

typedef enum Account {
  ACCOUNT_INTERPRETER,
  ACCOUNT_QUICK,
  ACCOUNT_GCC,
  ACCOUNT_CALLS,
  ACCOUNT_HEAP,
  ACCOUNT_BUILDING,
  ACCOUNT_LOWERING,
  ACCOUNT_WAITING,
  ACCOUNT_DEOPT,
  ACCOUNT_COUNT
} Account;

// The clock's total, explained.
typedef struct Ledger {
  uint64_t spent[ACCOUNT_COUNT];
  double counts[COST_COUNT];
  double progress; // The time that the interpreter alone would have needed to get this far.
} Ledger;

// A point of the warm-up curve.
typedef struct CurvePoint {
  uint64_t time, compiled_time, gcc_time;
  double progress;
} CurvePoint;

// A virtual thread of GCC. It is free while it has no batch.
typedef struct Thread {
  Compilations batch;
  uint64_t done_at;
} Thread;

// What a census has found, in bytes.
typedef struct LiveData {
  uint64_t bytes;
  uint64_t new_bytes; // Those that the census before it did not find.
  WeakList sample;    // The cell at every `stride` bytes.
  uint64_t stride;
} LiveData;

// In bytes.
typedef struct Nursery {
  uint64_t allocated, next_census, most_live;
  LiveData live;
  StoreTotals stores; // Those that have been paid for.
} Nursery;

// How a block of a graph runs. Times are in cycles.
typedef struct BlockTiming {
  double frequency;
  double stall; // For a loop's header: how long each iteration waits for the one before.
  double end;
  bool is_header;
  int usual_predecessor;
} BlockTiming;

typedef struct Simulator {
  Backend backend;
  uint64_t now;
  // The running frame and its context while it is "compiled"; else the context is NULL.
  Context *context;
  Frame *frame;
  uint64_t paid[COST_COUNT]; // How often each cost was paid outside a stretch.
  Costs costs;
  Profile *profile;
  Hooks profile_hooks;

  // The instructions and nodes fetched so far. The model's cache holds the latest of them.
  uint64_t fetched;
  Predictor *predictor;
  Nursery nursery;

  Ledger settled; // The stretches' runs at earlier prices, and the waiting.
  LIST(Stretch *) stretches;
  int next_drop; // The count of stretches at which the retired ones are next dropped.
  LIST(CurvePoint) curve;
  uint64_t next_point_at;

  WhatIf what_if;
  uint64_t compiler_ready_at;
  Thread threads[MAX_COMPILER_THREADS];
} Simulator;

static inline void pay(Simulator *sim, Cost cost, uint64_t times) {
  sim->now += sim->costs.of[cost] * times;
  sim->paid[cost] += times;
}

// The probe that follows a loop has no block of its own, and borrows the loop's step.
static inline bool is_after_loop(const Node *block) {
  return block->parent && block->parent->kind == NODE_LOOP &&
         block->parent->children[STEP] == block;
}

static inline uint32_t site_number(const Context *context, const Node *node) {
  return (context->seed + node->index) * 0x9e3779b1 | 1;
}

// census.c
// What a frame that is entering this block can still reach, counted up to about 64 MB.
LiveData take_census(const Frame *frame, const Node *block, const LiveData *last);

// latency.c
BlockTiming *time_blocks(const Graph *graph);

// nursery.c
void note_heap_use(Simulator *sim, uint64_t bytes, uint64_t reads);
void note_surprise(Simulator *sim);
void pay_for_stores(Simulator *sim);
void collect_if_due(Simulator *sim, const Frame *frame, const Node *block);

// compiler.c
const char *compile_virtually(Backend *backend, Compilation *compilation);
// Promotes what GCC has finished by now, and gives it more.
void advance_gcc(Simulator *sim);

// work.c
Context *interpreter_context(Target *target);
// The contexts of a compilation, with the work that its graph has for each node. Returns the root.
Context *contexts_from_graph(Compilation *compilation, const Graph *graph,
                             const Provenance *provenance);
// It takes any call for one of a guest function.
Cost cost_of_instruction(const Instruction *instruction);
// With no context, it is the interpreter's work.
Work work_of_stretch(const Context *context, const Node *head);
// Whether the processor has to guess that this stretch comes next.
bool is_branched_to(const Context *context, const Node *head);

// ledger.c
// Like pay(), but for a count in thousandths, and from a given account.
void spend(Simulator *sim, Account account, Cost cost, uint64_t thousandths);
// The same for a whole count, from the account of the running tier.
void spend_running(Simulator *sim, Cost cost, uint64_t times);
// Prices a stretch for its next runs.
void renew_price(Simulator *sim, Context *context, const Node *head);
// Makes each stretch of a compilation renew its price before it next runs.
void expire_prices(Simulator *sim, const Compilation *compilation);
Ledger current_ledger(const Simulator *sim);
CurvePoint current_point(const Simulator *sim);

static inline Context *inlined_at(const Context *caller, const Node *site, const Target *target) {
  Context *callee = caller->spots[site->index].inlined;
  while (callee && UNLIKELY(callee->target != target))
    callee = callee->next;
  return callee;
}
