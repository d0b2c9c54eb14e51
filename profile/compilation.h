// One piece of compiled code, and the back end that makes it.
#pragma once

#include "profile/instruments.h"

typedef enum Outcome {
  COMPILATION_RUNNING, // It stays so only if the heap runs out meanwhile.
  COMPILATION_INSTALLED,
  COMPILATION_FAILED,
  COMPILATION_INVALIDATED,
} Outcome;

struct Compilation {
  int id; // Counts from 1.
  Unit *unit;
  Plan *plan;
  Outcome outcome;
  void *entry; // Of its best machine code. NULL in the simulator.
  void *code;  // Whatever else the back end keeps.

  Promotion promotion;
  CompilationDetails details;
};

// The best tier that has made code for it.
static inline Tier compilation_tier(const Compilation *compilation) {
  return compilation->promotion.stage == PROMOTION_DONE ? TIER_GCC : TIER_QUICK;
}

// What the profile needs from a compiler: jit/backend.c, or the simulator.
typedef struct Backend Backend;
struct Backend {
  // Turns the plan into quick code. Returns NULL, or the reason that it cannot.
  const char *(*compile)(Backend *backend, Compilation *compilation);
  // Runs installed code on a new frame or, for a loop, on a running one. The results are those of
  // the interpreter's hooks.
  Value (*run)(Backend *backend, Compilation *compilation, Frame *frame);
  // Translates a plan for a policy's sake, and changes nothing; see policies/trial.h.
  struct TrialResult (*try_plan)(const Plan *plan, const Call *watched);

  // The rest may be NULL.
  // Lazy deoptimization: makes each activation of invalidated code that is still on the stack leave
  // for the interpreter when the call that it is in returns.
  void (*discard)(Backend *backend, Compilation *compilation);
  void (*stop)(Backend *backend);
  // For a signal handler. Does the same for all code, and says whether the address is in any.
  bool (*interrupt)(Backend *backend, const void *address);
  bool sees_every_call; // Whether each call must go through the call hook.
};

// Plans a hot unit and installs its code, unless it turns out not to be ripe. Returns false, with
// the engine's error set, if the policy fails.
bool compile_unit(Profile *profile, Unit *unit);
// Leads the unit's calls or iterations to its present code, or to the interpreter if it has none.
void route_calls(const Profile *profile, Unit *unit);
void invalidate_for_rewrite(Profile *profile, const Rewrite *rewrite);
void invalidate_for_redefinition(Profile *profile, const Target *replaced);
