// A model of HotSpot's C2.
//
// C2 decides each call as it parses it: depth first, with no ranking. A call must pass a row of
// tests, most of them on the callee's size in bytecodes, and the first that fails gives the reason.
#include "profile/policies/models.h"

enum {
  FACTOR,
  CODE_FACTOR,
  METHOD_LIMIT,
  HOT_RATIO,
  HOT_SIZE,
  COLD_SIZE,
  SMALL_CODE,
  TRIVIAL_SIZE,
  MIN_RATIO,
  MAX_LEVEL,
  MAX_RECURSION,
  MAJOR_PERCENT,
  PARAMETER_COUNT
};

static const Parameter parameters[PARAMETER_COUNT] = {
    [FACTOR] = {"size-factor", 1.3, "bytes of JVM bytecode for each node", true},
    [CODE_FACTOR] = {"code-factor", 12, "bytes of machine code for each node", true},
    [METHOD_LIMIT] = {"DesiredMethodLimit", 8000, "bytes in a caller with all that it inlines",
                      false},
    [HOT_RATIO] = {"InlineFrequencyRatio", 0.25, "calls per call of the caller that are hot", true},
    [HOT_SIZE] = {"FreqInlineSize", 325, "bytes in a callee at a hot site", false},
    [COLD_SIZE] = {"MaxInlineSize", 35, "bytes in a callee at any other site", false},
    [SMALL_CODE] = {"InlineSmallCode", 2500, "bytes of machine code in a compiled callee", false},
    [TRIVIAL_SIZE] = {"MaxTrivialSize", 6, "bytes in a callee that needs no minimum frequency",
                      false},
    [MIN_RATIO] = {"MinInlineFrequencyRatio", 0.0085, "fewest calls per call of the caller", true},
    [MAX_LEVEL] = {"MaxInlineLevel", 15, "the deepest level whose calls are inlined", false},
    [MAX_RECURSION] = {"MaxRecursiveInlineLevel", 1, "levels of a function inlined into itself",
                       false},
    [MAJOR_PERCENT] = {"TypeProfileMajorReceiverPercent", 90,
                       "share that one of three or more callees needs", false},
};

enum { PROFILED_RECEIVERS = 2 };

static double percent_of_site(const Call *call) {
  double total = 0;
  CallList siblings = plan_calls_at(call->parent, call->site);
  FOR_EACH (sibling, siblings)
    total += (double)(*sibling)->count;
  return floor(100 * (double)call->count / fmax(1, total));
}

// A body that is just `return receiver.name;`.
static bool is_accessor(const Target *target) {
  const Node *body = target->body;
  if (body->child_count == 0 || body->children[0]->kind != NODE_RETURN) return false;
  const Node *value = body->children[0]->children[0];
  return value->kind == NODE_READ_PROPERTY && value->children[0]->kind == NODE_READ_LOCAL;
}

static void decide_call(Plan *plan, Call *call, double accumulated, const double *values) {
  double size = scaled_size(call->size, values[FACTOR]);
  double code = scaled_size(compiled_size(call->target), values[CODE_FACTOR]);
  double frequency =
      call->parent == plan->root ? frequency_per_invocation(plan, call) : call->local_frequency;
  bool is_hot = frequency >= values[HOT_RATIO];
  plan_note(call, "frequency", frequency);
  plan_note(call, "bytes", size);
  plan_note(call, "accumulated", accumulated);

  if (call->site_callees > PROFILED_RECEIVERS && percent_of_site(call) < values[MAJOR_PERCENT])
    plan_refuse_by(plan, call, "virtual call", MAJOR_PERCENT, percent_of_site(call));
  else if (accumulated >= values[METHOD_LIMIT])
    plan_refuse_by(plan, call, "size > DesiredMethodLimit", METHOD_LIMIT, accumulated + 1);
  else if (is_hot && size > values[HOT_SIZE])
    plan_refuse_by(plan, call, "hot method too big", HOT_SIZE, size);
  else if (!is_hot && code > values[SMALL_CODE] / 4)
    plan_refuse_by(plan, call, "already compiled into a medium method", SMALL_CODE, code * 4);
  else if (!is_hot && size > values[COLD_SIZE])
    plan_refuse_by(plan, call, "too big", COLD_SIZE, size);
  else if (code > values[SMALL_CODE])
    plan_refuse_by(plan, call, "already compiled into a big method", SMALL_CODE, code);
  else if (size > values[TRIVIAL_SIZE] && frequency < values[MIN_RATIO])
    plan_refuse_by(plan, call, "low call site frequency", MIN_RATIO, frequency);
  else if (is_accessor(call->target))
    plan_accept(plan, call, "accessor");
  else if (call->parent->depth > values[MAX_LEVEL])
    plan_refuse_by(plan, call, "inlining too deep", MAX_LEVEL, call->parent->depth);
  else if (call->recursion > values[MAX_RECURSION])
    plan_refuse_by(plan, call, "recursive inlining is too deep", MAX_RECURSION, call->recursion);
  else if (accumulated + size >= values[METHOD_LIMIT])
    plan_refuse_by(plan, call, "size > DesiredMethodLimit", METHOD_LIMIT, accumulated + size + 1);
  else
    plan_accept(plan, call, "inline (hot)");
}

// Returns the bytes in the caller and all that it inlines.
static double parse(Plan *plan, Call *caller, const double *values) {
  double accumulated = scaled_size(caller->size, values[FACTOR]);
  FOR_EACH (call, caller->children) {
    if ((*call)->fate == FATE_UNDECIDED) decide_call(plan, *call, accumulated, values);
    if ((*call)->fate == FATE_INLINED) accumulated += parse(plan, *call, values);
  }
  return accumulated;
}

static void decide(Plan *plan, const double *values) {
  plan->budget = values[METHOD_LIMIT] / values[FACTOR];
  parse(plan, plan->root, values);
}

const Policy hotspot_policy = {"hotspot",
                               "HotSpot's C2: depth first, by limits on each callee's size.",
                               parameters, PARAMETER_COUNT, decide};
