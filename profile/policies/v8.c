// A model of V8's TurboFan.
//
// A candidate is a site with all its callees. Small ones are inlined on sight. The rest wait, and
// the most frequent goes first, for as long as a cumulative budget of bytecode lasts.
#include "profile/policies/models.h"

enum {
  FACTOR,
  MAX_SIZE,
  SMALL,
  CUMULATIVE,
  ABSOLUTE,
  RESERVE,
  MIN_FREQUENCY,
  MAX_DEPTH,
  PARAMETER_COUNT
};

static const Parameter parameters[PARAMETER_COUNT] = {
    [FACTOR] = {"size-factor", 2.3, "bytes of Ignition bytecode for each node", true},
    [MAX_SIZE] = {"max-inlined-bytecode-size", 460, "bytes in a callee", false},
    [SMALL] = {"max-inlined-bytecode-size-small", 27, "bytes in a callee that is inlined on sight",
               false},
    [CUMULATIVE] = {"max-inlined-bytecode-size-cumulative", 920, "the budget, in bytes inlined",
                    false},
    [ABSOLUTE] = {"max-inlined-bytecode-size-absolute", 4600, "the same for small callees", false},
    [RESERVE] = {"reserve-inline-budget-scale-factor", 1.2,
                 "room that a candidate needs, as a multiple of its size", true},
    [MIN_FREQUENCY] = {"min-inlining-frequency", 0.15, "fewest calls per root call", true},
    [MAX_DEPTH] = {"max-depth", 50, "levels of inlining; a constant in V8", false},
};

typedef struct Candidate {
  LIST(Call *) calls; // The site's callees that may be inlined.
  double size, frequency;
  bool has_large_callee;
} Candidate;

typedef struct Inliner {
  Plan *plan;
  const double *values;
  PriorityQueue waiting;
  double total; // Bytes inlined so far.
} Inliner;

static void examine_calls(Inliner *inliner, Call *caller);

// Every decision goes through here, as even a refusal can be overridden.
static void follow_up(Inliner *inliner, Call *call) {
  if (call->fate != FATE_INLINED) return;
  inliner->total += scaled_size(call->size, inliner->values[FACTOR]);
  examine_calls(inliner, call);
}

static void accept(Inliner *inliner, const Candidate *candidate, const char *reason) {
  FOR_EACH (call, candidate->calls) {
    if ((*call)->depth > inliner->values[MAX_DEPTH])
      plan_refuse_by(inliner->plan, *call, "call is too deeply nested", MAX_DEPTH, (*call)->depth);
    else
      plan_accept(inliner->plan, *call, reason);
    follow_up(inliner, *call);
  }
}

static void refuse(Inliner *inliner, const Candidate *candidate, const char *reason, int parameter,
                   double needed) {
  FOR_EACH (call, candidate->calls) {
    plan_refuse_by(inliner->plan, *call, reason, parameter, needed);
    follow_up(inliner, *call);
  }
}

static void add_callee(Inliner *inliner, Candidate *candidate, Call *call) {
  const double *values = inliner->values;
  double own = scaled_size(call->size, values[FACTOR]);
  // What the callee's own compiled code has inlined is likely to follow it.
  double size = fmax(own, scaled_size(compiled_size(call->target), values[FACTOR]));
  double frequency = frequency_per_invocation(inliner->plan, call);
  plan_note(call, "frequency", frequency);
  plan_note(call, "bytes", size);
  candidate->frequency += frequency;
  if (inliner->total >= values[ABSOLUTE]) {
    plan_refuse_by(inliner->plan, call, "absolute budget used up", ABSOLUTE, inliner->total + 1);
  } else if (own > values[MAX_SIZE]) {
    plan_refuse_by(inliner->plan, call, "exceeds bytecode limit", MAX_SIZE, own);
  } else if (call->target->original == call_caller(call)->original) {
    plan_refuse(inliner->plan, call, "because of recursive inlining");
  } else {
    LIST_ADD(candidate->calls, call);
    candidate->size += size;
    candidate->has_large_callee |= size > values[SMALL];
  }
  follow_up(inliner, call);
}

static void examine_calls(Inliner *inliner, Call *caller) {
  Call **calls = caller->children.items;
  for (int i = 0; i < caller->children.count;) {
    Candidate *candidate = NEW(Candidate);
    for (Node *site = calls[i]->site; i < caller->children.count && calls[i]->site == site; i++)
      if (calls[i]->fate == FATE_UNDECIDED) add_callee(inliner, candidate, calls[i]);
    if (candidate->frequency < inliner->values[MIN_FREQUENCY])
      refuse(inliner, candidate, "frequency too low", MIN_FREQUENCY, candidate->frequency);
    else if (candidate->has_large_callee)
      priority_queue_add(&inliner->waiting, candidate, candidate->frequency);
    else
      accept(inliner, candidate, "small function");
  }
}

static void decide(Plan *plan, const double *values) {
  plan->budget = plan->root->size + values[CUMULATIVE] / values[FACTOR];
  Inliner inliner = {.plan = plan, .values = values, .waiting.is_newest_first = true};
  examine_calls(&inliner, plan->root);
  for (Candidate *candidate; (candidate = priority_queue_take(&inliner.waiting));) {
    double needed = inliner.total + trunc(values[RESERVE] * candidate->size);
    if (needed > values[CUMULATIVE])
      refuse(&inliner, candidate, "cumulative budget used up", CUMULATIVE, needed);
    else
      accept(&inliner, candidate, "most frequent");
  }
}

const Policy v8_policy = {"v8",
                          "V8's TurboFan: small callees on sight, then the most frequent first.",
                          parameters, PARAMETER_COUNT, decide};
