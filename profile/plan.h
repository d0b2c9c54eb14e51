// The inlining planner: a lazily expanded tree of the calls below the code being compiled.
//
// A policy walks the tree in its own order, and accepts or refuses each call. The planner keeps
// every decision with its numbers, applies the user's overrides, and holds the hard cap on size.
// Sizes are counts of tree nodes, so neither a back end nor a listener can change a decision.
#pragma once

#include "interp/function.h"

typedef struct Call Call;
typedef LIST(Call *) CallList;
typedef struct Inlining Inlining; // The chosen policy, its parameters and the overrides.

typedef enum Fate {
  FATE_UNDECIDED,
  FATE_INLINED,
  FATE_REFUSED,
  FATE_INDIRECT, // The site has no direct callee left to inline.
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
  CallList children; // In tree order; filled in by plan_expand().
  bool is_expanded;
  bool has_children; // A trial fills them in too, without counting as looking ahead.

  int size;               // Of the callee's own tree.
  double work;            // The nodes of that tree that run in an average call.
  uint64_t count;         // Interpreted calls at this site.
  double local_frequency; // Calls for each call of the immediate caller.
  double frequency;       // Calls for each call of the root.
  long double product;    // The same with spare digits, so that 3/10 * 1/2 is no less than 0.15.
  int depth;              // 0 for the root.
  int recursion;    // How often the callee, or a clone for the same functions, is on the path.
  int loop_depth;   // Loops around the site, from the root down.
  int site_callees; // The direct callees that this site has.

  const struct Savings *savings; // Belongs to trial.c.
  struct CallObject *object;     // Belongs to policies/call_objects.c.

  const struct Decision *decision; // Its entry in the decisions being followed, or NULL.
  const Ruling *ruling;            // NULL if it is left to the policy.

  Fate fate;
  const char *reason;
  Margin margin;
  const char *decider; // The policy's name, or the flag or file that overrode it.
  LIST(Figure) figures;
  int order;       // Which decision this was, from 0.
  int size_before; // The plan's size when it was made.
  // Each of call_properties at that moment, if the Inlining records them and the call is direct.
  const struct PropertyValue *seen;
};

typedef struct Plan {
  Call *root;
  int size; // The root's and all inlined callees'.
  const Inlining *inlining;
  double budget; // The size that the policy aims to stay under. Only shown, never enforced.
  double compiled_before; // The nodes in all the plans that the run had compiled by then.
  int decision_count;
  const char *error; // Set if a policy written in SL failed.
  int explored_size; // Of all expanded calls, inlined or not.
  struct KnownSize *known_sizes;
  struct Sources *sources;   // Belongs to arguments.c.
  struct TrialResult *trial; // Of the plan when it had `tried_size`. Both belong to trial.c.
  int tried_size;
  const struct Plan *original; // Set by plan_again().
  Value policy_state; // What a policy in SL remembered at the start, if `plans_again` is set.
} Plan;

// Whatever the policy says, inlining grows no compilation past this many nodes, or this many times
// its root if that is more, nor past this many levels. Planning looks ahead through no more than
// this many nodes.
enum {
  MAX_PLAN_SIZE = 6000,
  MAX_PLAN_GROWTH = 3,
  MAX_PLAN_DEPTH = 100,
  MAX_EXPLORED_SIZE = 200000
};

static inline int plan_size_cap(const Plan *plan) {
  int grown = MAX_PLAN_GROWTH * plan->root->size;
  return grown > MAX_PLAN_SIZE ? grown : MAX_PLAN_SIZE;
}

// Plans the compilation of a function, or of one of its loops. On return the root and every
// inlined call are expanded, and each of their children is decided. Changes nothing else.
Plan *plan_inlining(const Inlining *inlining, Target *target, Node *loop);
// What the plan would have been with other parameters or overrides. The run's Inlining must have
// `plans_again` set. Whatever a policy remembers is as it was then, and stays as it is now.
Plan *plan_again(const Plan *original, const Inlining *inlining);

// The caller's children for one site, as a part of its list.
CallList plan_calls_at(const Call *caller, const Node *site);
// The child for this callee at this site, if it is inlined; else NULL.
Call *plan_inlined_call(const Call *caller, const Node *site, const Target *target);

// The function whose tree holds the call's site.
static inline Target *call_caller(const Call *call) {
  return call->parent->target;
}

static inline Position call_position(const Call *call) {
  return source_position(call_caller(call)->source, call->site->position);
}

// The nodes of a call's own tree that run in an average call, or for a loop in one iteration. With
// `skips_compiled`, it leaves out the loops that have code of their own.
double call_work(const Call *call, bool skips_compiled);

// Fills in a call's children, if that is still to do.
void plan_find_calls(Plan *plan, Call *call);

// For policies. They decide only calls whose parent is inlined. An override can turn either
// decision round, so they read `fate` afterwards. An inlined call is expanded at once.

// Looks ahead into a call. Returns false if planning has looked too far already.
bool plan_expand(Plan *plan, Call *call);
// Returns false if an override or the cap refuses the call.
bool plan_accept(Plan *plan, Call *call, const char *reason);
void plan_refuse(Plan *plan, Call *call, const char *reason);
// Refuses a call that would have passed this test with the policy's `parameter` at `needed`.
void plan_refuse_by(Plan *plan, Call *call, const char *reason, int parameter, double needed);
void plan_note(Call *call, const char *name, double value);

// Reads "POLICY[:KEY=VALUE,...]". On failure, returns NULL and a message in `error`.
Inlining *inlining_new(const char *text, const char **error);
