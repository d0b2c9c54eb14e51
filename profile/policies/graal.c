// A model of Truffle's inliner in today's GraalVM.
//
// It expands the call tree, most frequent call first, under one budget. Then it works out whether
// inlining each call, with what lies below it, leaves fewer calls to make. Last it inlines those
// that do, under a second budget. The reasons begin with the states that GraalVM's trace shows.
#include "profile/policies/models.h"

enum { FACTOR, EXPANSION, INLINING, MAX_RECURSION, MAX_DEPTH, TRIVIAL, PARAMETER_COUNT };

static const Parameter parameters[PARAMETER_COUNT] = {
    [FACTOR] = {"size-factor", 5.3, "graph nodes for each tree node", true},
    [EXPANSION] = {"InliningExpansionBudget", 12000, "graph nodes that are explored", false},
    [INLINING] = {"InliningInliningBudget", 12000, "graph nodes in a compilation", false},
    [MAX_RECURSION] = {"InliningRecursionDepth", 2, "levels of a function inlined into itself",
                       false},
    [MAX_DEPTH] = {"max-depth", 15, "the deepest call that is explored", false},
    [TRIVIAL] = {"trivial-size", 0, "tree nodes in a callee that the language declares trivial",
                 false},
};

typedef struct Site Site;
struct Site {
  Call *call;
  bool is_expanded;
  LIST(Site *) children;
  double call_diff; // How inlining it changes the calls made for each call of the root.
};

typedef struct Inliner {
  Plan *plan;
  const double *values;
  PriorityQueue waiting;
  double expanded_size, inlined_size;
} Inliner;

static double graph_size(const Inliner *inliner, const Call *call) {
  return scaled_size(call->size, inliner->values[FACTOR]);
}

static bool is_trivial(const Inliner *inliner, const Call *call) {
  return call->size <= inliner->values[TRIVIAL];
}

static void add_waiting(Inliner *inliner, Site *site) {
  // Trivial callees get negative priorities, and so go last.
  double frequency = site->call->frequency;
  priority_queue_add(&inliner->waiting, site,
                     is_trivial(inliner, site->call) ? -1 / frequency : frequency);
}

static void expand(Inliner *inliner, Site *site) {
  Call *call = site->call;
  const double *values = inliner->values;
  bool is_in_reach = call->depth <= values[MAX_DEPTH] && call->recursion <= values[MAX_RECURSION];
  if (call->ruling ? !call->ruling->inlines : !is_in_reach) return;
  if (!plan_expand(inliner->plan, call)) return;
  site->is_expanded = true;
  inliner->expanded_size += graph_size(inliner, call);
  FOR_EACH (callee, call->children) {
    if ((*callee)->fate == FATE_INDIRECT) continue;
    Site *child = NEW(Site);
    child->call = *callee;
    LIST_ADD(site->children, child);
    if (is_trivial(inliner, *callee) || (*callee)->ruling)
      expand(inliner, child);
    else
      add_waiting(inliner, child);
  }
}

static double analyse(Site *site) {
  double frequency = site->call->frequency;
  if (!site->is_expanded) return site->call_diff = site->call->recursion ? 0 : frequency;
  double diff = -frequency;
  FOR_EACH (child, site->children) {
    diff += analyse(*child);
  }
  return site->call_diff = diff > 0 ? frequency : diff;
}

static void cut_off(Inliner *inliner, Call *call) {
  if (call->depth > inliner->values[MAX_DEPTH])
    plan_refuse_by(inliner->plan, call, "Cutoff: too deep", MAX_DEPTH, call->depth);
  else if (call->recursion > inliner->values[MAX_RECURSION])
    plan_refuse_by(inliner->plan, call, "Cutoff: recursion", MAX_RECURSION, call->recursion);
  else
    plan_refuse_by(inliner->plan, call, "Cutoff: expansion budget", EXPANSION,
                   inliner->expanded_size + 1);
}

static void offer_children(Inliner *inliner, const Site *site) {
  inliner->inlined_size += graph_size(inliner, site->call);
  FOR_EACH (child, site->children) {
    if ((*child)->is_expanded)
      add_waiting(inliner, *child);
    else
      cut_off(inliner, (*child)->call);
  }
}

static void inline_calls(Inliner *inliner, const Site *root) {
  double stopped_at = 0; // The first call that does not fit ends all inlining.
  offer_children(inliner, root);
  for (Site *site; (site = priority_queue_take(&inliner->waiting));) {
    Call *call = site->call;
    double needed = inliner->inlined_size + graph_size(inliner, call);
    bool is_free = is_trivial(inliner, call);
    if (!stopped_at && !is_free && needed > inliner->values[INLINING]) stopped_at = needed;
    plan_note(call, "graphNodes", graph_size(inliner, call));
    plan_note(call, "callDiff", site->call_diff);
    if (stopped_at)
      plan_refuse_by(inliner->plan, call, "Expanded: inlining budget", INLINING, stopped_at);
    else if (is_free || site->call_diff <= 0)
      plan_accept(inliner->plan, call, "Inlined");
    else
      plan_refuse(inliner->plan, call, "Expanded: would add calls");
    if (call->fate == FATE_INLINED) offer_children(inliner, site);
  }
}

static void decide(Plan *plan, const double *values) {
  plan->budget = values[INLINING] / values[FACTOR];
  Inliner inliner = {.plan = plan, .values = values};
  Site root = {.call = plan->root};
  expand(&inliner, &root);
  for (Site *site; (site = priority_queue_take(&inliner.waiting));)
    if (inliner.expanded_size < values[EXPANSION]) expand(&inliner, site);
  analyse(&root);
  inline_calls(&inliner, &root);
}

const Policy graal_policy = {
    "graal", "Truffle today: explore by frequency, then inline what leaves fewer calls.",
    parameters, PARAMETER_COUNT, decide};
