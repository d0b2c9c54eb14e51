// Trifle's own policy: inline a call if its benefit is worth the nodes that it costs to compile.
//
// The benefit is the calls saved, and more where an allocation or a closure can go away too. The
// cost is the callee's size. If it has code already, it is the size of that, with all that is
// inlined there: those calls would have to be inlined again, or they would come back.
//
// The program waits while a graph is built, so a call with too little benefit is refused even when
// the budget has room. So are cold calls, callees that run so long that a call adds nothing to
// their time, and recursion in all but small functions. docs/inlining-study.md says how the numbers
// were chosen.
#include "profile/policies/arguments.h"
#include "profile/policies/policy.h"
#include "profile/policies/trial.h"
#include "profile/sizes.h"

#include <math.h>

enum {
  BUDGET,
  TINY,
  MIN_BENEFIT,
  RAMP,
  FRESH_BONUS,
  CLOSURE_BONUS,
  SAVED_BONUS,
  MIN_FREQUENCY,
  TAPER,
  MAX_WORK,
  MAX_RECURSION,
  RECURSION_BUDGET,
  RECURSIVE_SIZE,
  PARAMETER_COUNT
};

static const Parameter parameters[PARAMETER_COUNT] = {
    [BUDGET] = {"budget", 2000, "nodes that inlining may add to a compilation", false},
    [TINY] = {"tiny", 12, "a callee of up to this many nodes is inlined even if cold", false},
    [MIN_BENEFIT] = {"min-benefit", 0.04, "calls saved per root call, for each node of cost", true},
    [RAMP] = {"ramp", 16000,
              "min-benefit applies in full once the run has compiled this many nodes", false},
    [FRESH_BONUS] = {"fresh-bonus", 2, "calls that a fresh argument or result is worth", true},
    [CLOSURE_BONUS] = {"closure-bonus", 2, "calls that a closure argument is worth", true},
    [SAVED_BONUS] = {"saved-bonus", 0,
                     "the same for each thing that a trial removes; 0 makes no trials", true},
    [MIN_FREQUENCY] = {"min-frequency", 0.02, "a call is cold below this many calls per root call",
                       true},
    [TAPER] = {"taper", 300, "min-frequency is multiplied by 1 + (nodes spent / this)^2", false},
    [MAX_WORK] = {"max-work", 600, "a callee that runs more nodes than this per call stays a call",
                  true},
    [MAX_RECURSION] = {"max-recursion", 3, "levels of a function inlined into itself", false},
    [RECURSION_BUDGET] = {"recursion-budget", 400,
                          "size up to which recursion may grow a compilation", false},
    [RECURSIVE_SIZE] = {"recursive-size", 50, "nodes of the largest recursive function to inline",
                        false},
};

static double score_of(Plan *plan, Call *call, const double *values) {
  (void)plan, (void)values;
  // Counts overrate recursion: each level looks as frequent as the last, but fewer calls get there.
  double score = call->frequency / call->size / (1 + call->recursion);
  plan_note(call, "score", score);
  return score;
}

// The calls saved for each node of cost. The bonuses take time to find, a trial most of all, so
// each is looked for only if the benefit is not yet enough.
static double weigh_benefit(Plan *plan, Call *call, const double *values, double needed) {
  double cost = call->recursion ? call->size : fmax(call->size, compiled_size(call->target));
  double plain = call->frequency / cost, benefit = plain;
  if (benefit < needed) {
    int fresh = count_arguments(plan, call, TRAIT_FRESH) + returns_fresh(plan, call);
    int closures = count_arguments(plan, call, TRAIT_FUNCTION);
    benefit += plain * (values[FRESH_BONUS] * fresh + values[CLOSURE_BONUS] * closures);
  }
  if (benefit < needed && values[SAVED_BONUS] > 0) {
    int saved = total_overheads(call_savings(plan, call)->removed);
    benefit += plain * values[SAVED_BONUS] * fmax(0, saved);
  }
  if (benefit >= needed) return benefit;
  plan_note(call, "cost", cost);
  plan_note(call, "benefit", benefit);
  plan_note(call, "minBenefit", needed);
  return benefit;
}

static bool calls_itself(Plan *plan, Call *call) {
  plan_expand(plan, call);
  FOR_EACH (child, call->children)
    if ((*child)->target == call->target) return true;
  return false;
}

static void decide_recursion(Plan *plan, Call *call, const double *values) {
  int size = plan->size + call->size;
  if (call->recursion > values[MAX_RECURSION])
    plan_refuse_by(plan, call, "recursion too deep", MAX_RECURSION, call->recursion);
  else if (call->size > values[RECURSIVE_SIZE])
    plan_refuse_by(plan, call, "recursive and large", RECURSIVE_SIZE, call->size);
  else if (size > values[RECURSION_BUDGET])
    plan_refuse_by(plan, call, "over the recursion budget", RECURSION_BUDGET, size);
  else
    plan_accept(plan, call, "hot");
}

static void decide_by_benefit(Plan *plan, Call *call, const double *values) {
  // The first compilations need less benefit: a small program costs little to compile anyway, and
  // in a large one the hottest code gets here first.
  double share = plan->compiled_before < values[RAMP] ? plan->compiled_before / values[RAMP] : 1;
  double needed = values[MIN_BENEFIT] * share, benefit = weigh_benefit(plan, call, values, needed);
  if (benefit < needed)
    plan_refuse_by(plan, call, "too little benefit", MIN_BENEFIT, benefit / share);
  else if (call->recursion)
    decide_recursion(plan, call, values);
  else if (calls_itself(plan, call))
    plan_refuse(plan, call, "only the first call of a recursion");
  else
    plan_accept(plan, call, "hot");
}

static void refuse_as_cold(Plan *plan, Call *call, const double *values, double taper) {
  plan_note(call, "minFrequency", values[MIN_FREQUENCY] * taper);
  plan_refuse_by(plan, call, "cold", MIN_FREQUENCY, call->frequency / taper);
}

static void decide_call(Plan *plan, Call *call, const double *values) {
  int spent = plan->size - plan->root->size + call->size;
  // The more has been spent, the hotter a call must be.
  double spent_share = spent / fmax(1, values[TAPER]);
  double taper = 1 + spent_share * spent_share;
  // A tiny callee makes no more code than a call does, so these may overdraw the budget. But they
  // can nest, and must not swamp the compiler.
  bool is_tiny = call->size <= values[TINY] && spent <= 2 * fmax(values[BUDGET], plan->root->size);
  if (is_tiny && call->recursion == 0)
    plan_accept(plan, call, "tiny");
  else if (call->frequency < values[MIN_FREQUENCY] * taper)
    refuse_as_cold(plan, call, values, taper);
  else if (call->work > values[MAX_WORK])
    plan_refuse_by(plan, call, "runs too long to gain", MAX_WORK, call->work);
  else if (spent > values[BUDGET])
    plan_refuse_by(plan, call, "over budget", BUDGET, spent);
  else
    decide_by_benefit(plan, call, values);
}

static void decide(Plan *plan, const double *values) {
  plan->budget = plan->root->size + values[BUDGET];
  decide_greedily(plan, values, (Greedy){score_of, decide_call});
}

const Policy default_policy = {
    "default", "Trifle's own: the calls whose benefit is worth their cost, under a budget.",
    parameters, PARAMETER_COUNT, decide};
