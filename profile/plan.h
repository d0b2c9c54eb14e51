// The inlining planner: a lazily expanded tree of the calls below the code being compiled.
//
// A policy walks the tree in its own order, and accepts or refuses each call. The planner keeps
// every decision with its numbers, applies the user's overrides, and holds the hard cap on size.
// Sizes are counts of tree nodes, so neither a back end nor a listener can change a decision.
#pragma once

#include "interp/function.h"

typedef struct Call Call;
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

// One callee at one site that has run. A polymorphic site gives several; builtins give none.
struct Call {
  Call *parent;          // NULL for the root.
  Node *site;            // The call node. For the root: the loop being compiled, or NULL.
  Target *target;        // NULL if indirect.
  LIST(Call *) children; // In tree order; filled in by plan_expand().
  bool is_expanded;

  int size;               // Of the callee's own tree.
  uint64_t count;         // Interpreted calls at this site.
  double local_frequency; // Calls for each call of the immediate caller.
  double frequency;       // Calls for each call of the root.
  int depth;              // 0 for the root.
  int recursion;          // How often the callee, or a clone, is already on the path.
  int loop_depth;         // Loops around the site, from the root down.
  int constant_arguments;
  int site_callees; // The direct callees that this site has.

  Fate fate;
  const char *reason;
  const char *decider; // The policy's name, or the flag or file that overrode it.
  LIST(Figure) figures;
  int order;       // Which decision this was, from 0.
  int size_before; // The plan's size when it was made.
};

typedef struct Plan {
  Call *root;
  int size; // The root's and all inlined callees'.
  const Inlining *inlining;
  int decision_count;
  const char *error; // Set if a policy written in SL failed.
} Plan;

// No compilation grows past this many nodes, whatever the policy says.
enum { MAX_PLAN_SIZE = 6000 };

// Plans the compilation of a function, or of one of its loops. On return the root and every
// inlined call are expanded, and each of their children is decided. Changes nothing else.
Plan *plan_inlining(const Inlining *inlining, Target *target, Node *loop);

// The child for this callee at this site, if it is inlined; else NULL.
Call *plan_inlined_call(const Call *caller, const Node *site, const Target *target);

// For policies.
void plan_expand(Plan *plan, Call *call);
// Inlines a call whose parent is inlined. Returns false if an override or the cap refuses it.
bool plan_accept(Plan *plan, Call *call, const char *reason);
void plan_refuse(Plan *plan, Call *call, const char *format, ...) PRINTF_LIKE(3, 4);
void plan_note(Call *call, const char *name, double value);

// Reads "POLICY[:KEY=VALUE,...]". On failure, returns NULL and a message in `error`.
Inlining *inlining_new(const char *text, const char **error);
