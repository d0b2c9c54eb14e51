// The inlining planner. A plan is a tree of the calls below the code that is being compiled:
//
//   price              the root
//   +- discount        inlined, so its own calls are in the tree too
//   |  +- clamp        inlined
//   +- audit           refused: it stays a call
//
// The planner finds the calls in the inline caches of call nodes, as far down as it is asked to. A
// policy walks the tree in its own order, and accepts or refuses each. The translator then follows
// the plan. Sizes are counts of tree nodes, so neither a back end nor a trace changes a decision.
#pragma once

#include "interp/function.h"

typedef struct Call Call;
typedef LIST(Call *) CallList;
typedef struct Inlining Inlining; // The policy, its parameters and the user's overrides.

typedef enum Fate {
  FATE_UNDECIDED,
  FATE_INLINED,
  FATE_REFUSED,
  FATE_INDIRECT, // The site is megamorphic: it has no callee that could be inlined.
} Fate;

// A number that a decision rested on, such as "score" or "budget".
typedef struct Figure {
  const char *name;
  double value;
} Figure;

// How far a refusal was from going the other way: the value that a parameter would have needed.
typedef struct Margin {
  const struct Parameter *parameter; // NULL if the refusal rested on none.
  double needed;
} Margin;

// A decision that the user has taken out of the policy's hands.
typedef struct Ruling {
  bool inlines;
  const char *decider; // The flag, or the file and line.
} Ruling;

// One callee at one site that has run. A polymorphic site gives several; builtins give none.
struct Call {
  Call *parent;      // NULL for the root.
  Node *site;        // The call node. For the root: the loop being compiled, or NULL.
  Target *target;    // NULL if indirect.
  CallList children; // In the order of their sites, once `has_children` is set.
  bool has_children;
  bool is_expanded; // By plan_expand().
  Fate fate;
  const char *reason;
  const Ruling *ruling; // NULL if it is left to the policy.

  // What a policy goes by.
  int size;               // The nodes of the callee's own tree that have ever run,
  double work;            // and those that run in an average call.
  uint64_t count;         // Interpreted calls of this callee at this site.
  double local_frequency; // Calls for each call of the immediate caller.
  double frequency;       // Calls for each call of the root.
  long double product;    // The same with spare digits, so that 3/10 * 1/2 is no less than 0.15.
  int depth;              // 0 for the root.
  int recursion;          // How often the callee is already on the path from the root.
  int loop_depth;         // Loops around the site, from the root down.
  int site_callees;       // The direct callees that this site has.

  // For traces and `explain`.
  const char *decider; // The policy's name, or the flag or file that overrode it.
  Margin margin;
  LIST(Figure) figures;
  int order, size_before; // Which decision this was, from 0, and the plan's size by then.

  // These belong to decisions.c, and files in policies/.
  const struct Savings *savings;
  struct CallObject *object;
  const struct PropertyValue *seen;
  const struct Decision *decision;
};

typedef struct Plan {
  Call *root;
  CallList inlined;  // The root and all inlined calls,
  int size;          // and the sum of their sizes.
  int explored_size; // The same for all expanded calls, inlined or not.
  int decision_count;
  const Inlining *inlining;
  double budget;          // The size that the policy aims to stay under. Shown, never enforced.
  double compiled_before; // The nodes in all the plans that the run had compiled by then.
  const char *error;      // Set if a policy written in SL failed.

  // These belong to plan_again(), sizes.c, and files in policies/.
  const struct Plan *original;
  struct KnownSize *known_sizes;
  struct ValueSources *sources;
  struct PlanTrial *trial;
  Value policy_state;
} Plan;

// The hard caps, which hold whatever a policy says.
enum {
  MAX_PLAN_SIZE = 6000, // Nodes in a compilation,
  MAX_PLAN_GROWTH = 3,  // or this many times its root, if that is more.
  MAX_PLAN_DEPTH = 100,
  MAX_EXPLORED_SIZE = 200000,
};
int plan_size_cap(const Plan *plan);

// Plans the compilation of a function, or of one of its loops. On return, each child of the root
// and of every inlined call is decided. It changes nothing in the program's trees.
Plan *plan_inlining(const Inlining *inlining, Target *target, Node *loop, double compiled_before);
// For `explain`: what the plan would have been with other parameters or overrides. The run's
// Inlining must have `plans_again` set.
Plan *plan_again(const Plan *original, const Inlining *inlining);

// For policies. They decide each call once, and only if its parent is inlined. An override can turn
// either decision round, so they read `fate` afterwards. An inlined call is expanded at once.
// An indirect call arrives decided, with no `target`, and stays as it is.

// Returns false if an override or a cap refuses the call.
bool plan_accept(Plan *plan, Call *call, const char *reason);
void plan_refuse(Plan *plan, Call *call, const char *reason);
// Refuses a call that would have passed this test with the policy's `parameter` at `needed`.
void plan_refuse_by(Plan *plan, Call *call, const char *reason, int parameter, double needed);
// Refuses all that is undecided below the caller.
void plan_refuse_rest(Plan *plan, Call *caller, const char *reason);
// Shows a number in the call's trace.
void plan_note(Call *call, const char *name, double value);
// Looks ahead: fills in a call's children. False if it is indirect, or planning has looked too far.
bool plan_expand(Plan *plan, Call *call);
// The same for a trial, which does not count towards MAX_EXPLORED_SIZE.
void plan_find_calls(Plan *plan, Call *call);

// For the translator: the caller's children for one site, as a part of its list,
CallList plan_calls_at(const Call *caller, const Node *site);
// and the one for this callee if it is inlined, else NULL.
Call *plan_inlined_call(const Call *caller, const Node *site, const Target *target);

static inline bool is_loop_root(const Call *call) {
  return !call->parent && call->site;
}

// The tree that the call stands for,
static inline Node *call_body(const Call *call) {
  return is_loop_root(call) ? call->site : call->target->body;
}

// and how often the interpreter has run it, for any caller.
static inline uint64_t call_runs(const Call *call) {
  return is_loop_root(call) ? call->site->children[BODY]->flow.count : call->target->calls;
}

// The function whose tree holds the call's site.
static inline Target *call_caller(const Call *call) {
  return call->parent->target;
}

static inline Position call_position(const Call *call) {
  return source_position(call_caller(call)->source, call->site->position);
}
