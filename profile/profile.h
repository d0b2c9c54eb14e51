// The profile decides what is compiled and when, and throws compiled code away. Take `fib`:
//
//   1. The interpreter counts its calls, and calls a hook at its threshold (profile.c).
//   2. The planner chooses the calls to inline (plan.c), and a back end makes machine code from
//      that plan while the program waits (compilation.c). Calls of `fib` now go to the code.
//   3. One of its nodes meets a float, and rewrites. The code speculated on the node's old state,
//      so it is invalidated (compilation.c). `fib` gets a new threshold, and is back at step 1.
//
// Counts decide these steps, never the clock, so every run takes the same ones. Each goes out as an
// event, for the traces. A first reading can skip all the other files of this folder but
// splitting.c, and the fields that belong to them.
#pragma once

#include "profile/backoff.h"
#include "profile/compilation.h"
#include "profile/ripeness.h"
#include "profile/splitting.h"

// The options of a run.
typedef struct Tiering {
  // The first two are 0 unless the user gave them; see first_threshold().
  uint64_t compile_threshold; // Calls plus loop iterations of a function.
  uint64_t osr_threshold;     // Iterations of one loop.
  uint64_t gcc_threshold;     // Calls plus iterations of a compilation's quick code.
  const Inlining *inlining;
  SplitLimits split_limits;
  QueueOrder queue_order;
  int repeat; // How often main is called, if more than once.
  bool split;
  bool sync; // Whether the program waits for GCC.
  bool stress_deopt;
} Tiering;

// Something that can be compiled: a function, or one of its loops. A loop's code takes over a frame
// that is running already, which is called on-stack replacement (OSR).
struct Unit {
  Target *target;
  Node *loop;               // NULL for the whole function.
  uint64_t threshold;       // The unit_count() at which it is next considered for compiling.
  Compilation *compilation; // The one that is installed, or NULL.
  bool has_failed;          // The back end could not compile it, and is not asked again.
  // For a function: the compilations that contain its nodes, as their root or inlined.
  Compilations dependents;

  Splitting splitting;
  Ripeness ripeness;
  Backoff backoff;
  Unit *older; // See Instruments.newest_function.
};

struct Profile {
  Engine *engine;
  Tiering tiering;
  Backend *backend;       // NULL for the interpreter alone.
  Compilations live;      // Those that are installed.
  int compilation_count;  // So far, with those that have been thrown away,
  double compiled_nodes;  // and the nodes in all their plans.
  uint64_t warm_nodes;    // In all the functions that have run.
  int cloned_nodes;       // In all the clones that splitting has made.
  bool has_policy_failed; // Nothing more is compiled then.

  GccQueue queue;
  Instruments instruments;
};

// Takes over the engine's hooks. Set `backend` and add listeners before loading a program.
Profile *profile_new(Engine *engine, const Tiering *tiering);
// Drops what waits for GCC, stops the back end and sends EVENT_SHUTDOWN.
void profile_finish(Profile *profile);

// The unit of a loop or, if `loop` is NULL, of the function. It is made on first use.
Unit *unit_of(Target *target, Node *loop);
// What the interpreter has counted: calls plus iterations for a function, iterations for a loop.
uint64_t unit_count(const Unit *unit);
// Tells the interpreter at which count to call the hook for this unit next.
void schedule_hook(const Profile *profile, Unit *unit);
// Interprets a call that has come to the call hook.
Value interpret_call(Frame *frame);
