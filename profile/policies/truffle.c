// Truffle's inliner of late 2014.
//
// It explores the call tree depth first. On the way back, each function selects among its own
// calls by frequency over deep size, as if it were the root. A callee then comes with everything
// that it selected, and is taken or refused whole.
#include "profile/policies/models.h"

enum { MAX_CALLER_SIZE, MAX_PATH, PARAMETER_COUNT };

static const Parameter parameters[PARAMETER_COUNT] = {
    [MAX_CALLER_SIZE] = {"max-caller-size", 2250, "nodes in a compilation, the root's included",
                         false},
    [MAX_PATH] = {"max-path", 15, "functions on a path at which exploring stops", false},
};

enum { MAX_COUNTED_SITES = 10 };

typedef enum Verdict { ADMITTED, RECURSIVE, TOTAL_TOO_BIG, COPIES_TOO_BIG, OVERRULED } Verdict;

typedef struct Candidate Candidate;
struct Candidate {
  Call *call;
  int deep_size; // With the callees that it selected.
  Verdict verdict;
  double needed;            // The size that the verdict compared with the limit.
  LIST(Candidate *) ranked; // Its own calls, best first.
};

static bool is_on_path(const Call *call) {
  for (const Call *above = call->parent; above; above = above->parent)
    if (above->target == call->target) return true; // A clone counts as another function.
  return false;
}

static Verdict admit(Candidate *candidate, int running_size, double limit) {
  const Call *call = candidate->call;
  if (call->ruling) return call->ruling->inlines ? ADMITTED : OVERRULED;
  if (is_on_path(call)) return RECURSIVE;
  candidate->needed = running_size + candidate->deep_size;
  if (candidate->needed > limit) return TOTAL_TOO_BIG;
  double sites = fmin(fmax(call->target->caller_count, 1), MAX_COUNTED_SITES);
  candidate->needed = candidate->deep_size * sites;
  return candidate->needed > limit ? COPIES_TOO_BIG : ADMITTED;
}

static double score(const Candidate *candidate) {
  return candidate->call->local_frequency / candidate->deep_size;
}

static void select_calls(Candidate *caller, PriorityQueue *by_score, double limit) {
  for (Candidate *candidate; (candidate = priority_queue_take(by_score));) {
    Call *call = candidate->call;
    plan_note(call, "deepSize", candidate->deep_size);
    plan_note(call, "frequency", call->local_frequency);
    plan_note(call, "score", score(candidate));
    plan_note(call, "index", caller->ranked.count);
    plan_note(call, "callSites", call->target->caller_count);
    candidate->verdict = admit(candidate, caller->deep_size, limit);
    if (candidate->verdict == ADMITTED) caller->deep_size += candidate->deep_size;
    LIST_ADD(caller->ranked, candidate);
  }
}

static Candidate *candidate_new(Call *call) {
  Candidate *candidate = NEW(Candidate);
  *candidate = (Candidate){.call = call, .deep_size = call->size};
  return candidate;
}

// `path_size` sums the own sizes from the root down to `caller`.
static void explore(Plan *plan, Candidate *caller, int path_size, const double *values) {
  PriorityQueue by_score = {0};
  FOR_EACH (child, caller->call->children) {
    Call *call = *child;
    if (call->fate == FATE_INDIRECT) continue;
    Candidate *candidate = candidate_new(call);
    if (call->depth + 1 < values[MAX_PATH] &&
        admit(candidate, path_size, values[MAX_CALLER_SIZE]) == ADMITTED && plan_expand(plan, call))
      explore(plan, candidate, path_size + call->size, values);
    priority_queue_add(&by_score, candidate, score(candidate));
  }
  select_calls(caller, &by_score, values[MAX_CALLER_SIZE]);
}

static void commit(Plan *plan, const Candidate *caller, double limit) {
  FOR_EACH (item, caller->ranked) {
    const Candidate *candidate = *item;
    Call *call = candidate->call;
    if (candidate->verdict == ADMITTED) {
      if (plan_accept(plan, call, "within the limit")) commit(plan, candidate, limit);
    } else if (candidate->verdict == TOTAL_TOO_BIG || candidate->verdict == COPIES_TOO_BIG) {
      const char *size =
          candidate->verdict == TOTAL_TOO_BIG ? "totalNodeCount" : "deepNodeCount * callSites ";
      plan_refuse_by(plan, call, format_text("%s > %.0f", size, limit), MAX_CALLER_SIZE,
                     candidate->needed);
    } else {
      plan_refuse(plan, call, "recursion"); // An override gives its own reason.
    }
  }
}

static void decide(Plan *plan, const double *values) {
  plan->budget = values[MAX_CALLER_SIZE];
  Candidate *root = candidate_new(plan->root);
  explore(plan, root, plan->root->size, values);
  commit(plan, root, values[MAX_CALLER_SIZE]);
}

const Policy truffle_policy = {
    "truffle", "Truffle in 2014: whole subtrees, by frequency over deep size; no recursion.",
    parameters, PARAMETER_COUNT, decide};
