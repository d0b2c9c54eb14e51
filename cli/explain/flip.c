// A refusal's margin says what value passes the test that it failed. That is rarely the end: the
// call may fail a later test, or a rival may take the new room first. So the search follows the
// margins from plan to plan, in longer strides if it stalls, and then bisects its way back. A
// policy in SL gives no margins, so there each parameter is tried in both directions.
#include "cli/explain/flip.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_ROUNDS = 24, EXACT_ROUNDS = 3, MAX_DOUBLINGS = 12 };

typedef struct FlipSearch {
  const Call *call;
  const Plan *plan;
  int64_t *effort;
} FlipSearch;

// The same call in another plan, or the first call on the way to it that is not inlined there.
static const Call *counterpart(const Plan *other, const Call *call) {
  if (!call->parent) return other->root;
  const Call *parent = counterpart(other, call->parent);
  if (parent->fate != FATE_INLINED) return parent;
  FOR_EACH (child, parent->children)
    if ((*child)->site == call->site && (*child)->target == call->target) return *child;
  return call;
}

// NULL if the call is inlined; else the refusal that stands in its way.
static const Call *obstacle(const FlipSearch *search, const Inlining *inlining) {
  const Plan *plan = plan_again(search->plan, inlining);
  *search->effort -= plan->explored_size;
  const Call *call = plan->error ? search->call : counterpart(plan, search->call);
  return call->fate == FATE_INLINED ? NULL : call;
}

// A value that is short to type: whole, or of three digits, rounded away from `from`.
static double round_away(const Parameter *parameter, double value, double from) {
  value = fmin(value, MAX_PARAMETER_VALUE);
  double unit = parameter->is_real && value > 0 ? pow(10, floor(log10(value)) - 2) : 1;
  double units = value > from ? ceil(value / unit) : floor(value / unit);
  return strtod(format_text("%.15g", units * unit), NULL);
}

// Moves a parameter that works back towards a value that does not, as far as it still works.
static void bisect(const FlipSearch *search, Inlining *inlining, int index, double failing) {
  const Parameter *parameter = &inlining->policy->parameters[index];
  double working = inlining->values[index];
  for (int round = 0; round < 2 * MAX_ROUNDS; round++) {
    double middle = round_away(parameter, (working + failing) / 2, failing);
    if (middle == working || middle == failing) break;
    inlining->values[index] = middle;
    *(obstacle(search, inlining) ? &failing : &working) = middle;
  }
  inlining->values[index] = working;
}

static const Inlining *follow_margins(const FlipSearch *search, const Inlining *original) {
  Inlining *inlining = inlining_copy(original);
  const Policy *policy = inlining->policy;
  const Call *blocked = search->call;
  int rounds = 0;
  for (; blocked; blocked = obstacle(search, inlining)) {
    const Parameter *parameter = blocked->margin.parameter;
    if (!parameter || ++rounds > MAX_ROUNDS) return NULL;
    double *value = &inlining->values[parameter - policy->parameters];
    double next = blocked->margin.needed;
    if (rounds > EXACT_ROUNDS) next = next > *value ? fmax(next, 1.5 * *value) : next;
    *value = round_away(parameter, next, *value);
  }
  for (int i = 0; rounds > EXACT_ROUNDS && i < policy->parameter_count; i++)
    bisect(search, inlining, i, original->values[i]);
  return inlining;
}

// Multiplies one parameter by `factor` again and again, until the call is inlined.
static const Inlining *scale(const FlipSearch *search, const Inlining *original, int index,
                             double factor) {
  Inlining *inlining = inlining_copy(original);
  const Parameter *parameter = &inlining->policy->parameters[index];
  double *value = &inlining->values[index];
  for (int round = 0; round < MAX_DOUBLINGS; round++) {
    double failing = *value;
    *value = round_away(parameter, failing == 0 && factor > 1 ? 1 : failing * factor, failing);
    if (*value == failing) break;
    if (obstacle(search, inlining)) continue;
    bisect(search, inlining, index, failing);
    return inlining;
  }
  return NULL;
}

static const Inlining *try_each_parameter(const FlipSearch *search, const Inlining *original) {
  const Inlining *nearest = NULL;
  double least = INFINITY;
  for (int i = 0; i < 2 * original->policy->parameter_count; i++) {
    if (*search->effort <= 0) break;
    int index = i / 2;
    const Inlining *found = scale(search, original, index, i % 2 ? 0.5 : 2);
    if (!found) continue;
    double from = original->values[index], to = found->values[index];
    double change = fabs(to - from) / fmax(to, from);
    if (change >= least) continue;
    least = change;
    nearest = found;
  }
  return nearest;
}

const Inlining *flip_by_parameters(const Plan *plan, const Call *call, int64_t *effort) {
  if (call->ruling) return NULL;
  FlipSearch search = {call, plan, effort};
  const Inlining *found = follow_margins(&search, plan->inlining);
  return found ? found : try_each_parameter(&search, plan->inlining);
}

const char *flip_by_force(const Plan *plan, const Call *call, int64_t *effort) {
  Position at = call_position(call);
  const char *error, *site = call_caller(call)->source->is_from_string
                                 ? target_name(call->target)
                                 : format_text("%d:%d", at.line, at.column);
  const Override *override = override_new(site, true, &error);
  Inlining *inlining = inlining_copy(plan->inlining);
  LIST_ADD(inlining->overrides, override);
  return obstacle(&(FlipSearch){call, plan, effort}, inlining) ? NULL : override->ruling.decider;
}
