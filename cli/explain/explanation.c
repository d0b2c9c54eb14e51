#include "cli/explain/explanation.h"

#include "cli/commands.h"
#include "cli/explain/flip.h"
#include "cli/options/options.h"
#include "cli/output/data.h"
#include "cli/runner/meter.h"
#include "profile/log/subjects.h"
#include "profile/policies/priority_queue.h"

#include <math.h>

// The nodes that planning again may explore for one compilation. The rarest refusals of a huge
// function go without a cure.
enum { EFFORT = 2000000 };

typedef struct Explainer {
  Listener listener;
  json_t *result;
  LIST(const Compilation *) compilations; // In step with those in the result.
} Explainer;

typedef struct Described {
  const Call *call;
  json_t *json;
} Described;

typedef LIST(Described) Calls;

static json_t *describe_call(const Call *call, const char *path) {
  static const char *const fates[] = {
      [FATE_INLINED] = "inlined", [FATE_REFUSED] = "refused", [FATE_INDIRECT] = "indirect"};
  Position at = call_position(call);
  json_t *figures = json_object();
  FOR_EACH (figure, call->figures)
    json_object_set_new(figures, figure->name, json_real(figure->value));
  return json_pack("{ss ss so si si si ss si sf ss so so so}", "caller",
                   target_name(call_caller(call)), "callee",
                   call->target ? target_name(call->target) : INDIRECT_CALLEE, "file",
                   json_text(call_caller(call)->source->path), "line", at.line, "column", at.column,
                   "depth", call->depth, "path", path, "size", call->size, "frequency",
                   call->frequency, "fate", fates[call->fate], "reason", json_text(call->reason),
                   "decider", json_text(call->decider), "figures", figures);
}

// In preorder, as the trace lists them.
static void describe_calls(const Call *caller, const char *path, Calls *calls) {
  FOR_EACH (child, caller->children) {
    const Call *call = *child;
    LIST_ADD(*calls, (Described){call, describe_call(call, path)});
    if (call->fate == FATE_INLINED)
      describe_calls(call, format_text("%s > %s", path, target_name(call->target)), calls);
  }
}

// The callees that were inlined before a call was decided, those that took the most nodes first.
static json_t *spenders(const Call *call, Calls calls) {
  json_t *by_name = json_object(), *list = json_array();
  FOR_EACH (other, calls) {
    if (other->call->fate != FATE_INLINED || other->call->order > call->order) continue;
    const char *name = target_name(other->call->target);
    json_t *spender = json_object_get(by_name, name);
    if (!spender) {
      spender = json_pack("{ss}", "callee", name);
      json_object_set(by_name, name, spender);
      json_array_append_new(list, spender);
    }
    add_to(spender, "size", other->call->size);
    add_to(spender, "sites", 1);
  }
  json_decref(by_name);
  return largest_first(list, "size");
}

static json_t *margin_of(const Inlining *inlining, Margin margin) {
  double limit = inlining->values[margin.parameter - inlining->policy->parameters];
  return json_pack("{so sf sf}", "parameter", json_text(margin.parameter->name), "limit", limit,
                   "needed", margin.needed);
}

// For a refusal that stated no margin, the change that flips it is the margin.
static Margin margin_between(const Inlining *inlining, const Inlining *flipped) {
  for (int i = 0; flipped && i < inlining->policy->parameter_count; i++)
    if (flipped->values[i] != inlining->values[i])
      return (Margin){&inlining->policy->parameters[i], flipped->values[i]};
  return (Margin){0};
}

static void describe_flip(json_t *call, const Inlining *inlining, const Inlining *flipped) {
  json_t *changes = json_object();
  for (int i = 0; i < inlining->policy->parameter_count; i++)
    if (flipped->values[i] != inlining->values[i])
      json_object_set_new(changes, inlining->policy->parameters[i].name,
                          json_real(flipped->values[i]));
  json_object_set_new(call, "changes", changes);
  json_object_set_new(call, "flag",
                      json_text(shell_word(format_text("--inline=%s", inlining_text(flipped)))));
}

static void explain_refusal(const Plan *plan, const Described *refused, Calls calls,
                            int64_t *effort) {
  const Call *call = refused->call;
  const Inlining *flipped = NULL;
  json_object_set_new(refused->json, "searched", json_boolean(*effort > 0));
  if (*effort > 0) {
    const char *force = flip_by_force(plan, call, effort);
    flipped = flip_by_parameters(plan, call, effort);
    if (force) json_object_set_new(refused->json, "force_flag", json_text(shell_word(force)));
    if (flipped) describe_flip(refused->json, plan->inlining, flipped);
    json_object_set_new(refused->json, "spenders", spenders(call, calls));
  }
  Margin margin = call->margin.parameter ? call->margin : margin_between(plan->inlining, flipped);
  if (margin.parameter)
    json_object_set_new(refused->json, "margin", margin_of(plan->inlining, margin));
  json_object_set_new(refused->json, "spent", json_integer(call->size_before - plan->root->size));
}

static json_t *describe_compilation(const Compilation *compilation) {
  const Plan *plan = compilation->plan;
  const char *label = unit_label(compilation->unit);
  Calls calls = {0};
  describe_calls(plan->root, label, &calls);
  json_t *list = json_array();
  PriorityQueue refusals = {0};
  FOR_EACH (described, calls) {
    json_array_append_new(list, described->json);
    if (described->call->fate == FATE_REFUSED)
      priority_queue_add(&refusals, described, described->call->frequency);
  }
  int64_t effort = EFFORT;
  for (const Described *refused; (refused = priority_queue_take(&refusals));)
    explain_refusal(plan, refused, calls, &effort);
  return json_pack("{si ss ss si si si so}", "id", compilation->id, "root", label, "function",
                   target_name(plan->root->target), "root_size", plan->root->size, "size",
                   plan->size, "budget", (int)fmin(plan->budget, plan_size_cap(plan)), "calls",
                   list);
}

static void finish(const Explainer *explainer, const Profile *profile) {
  static const char *const outcomes[] = {[COMPILATION_RUNNING] = "running",
                                         [COMPILATION_INSTALLED] = "installed",
                                         [COMPILATION_FAILED] = "failed",
                                         [COMPILATION_INVALIDATED] = "invalidated"};
  FOR_EACH_JSON (compilation, json_object_get(explainer->result, "compilations")) {
    Outcome outcome = explainer->compilations.items[compilation_index]->outcome;
    json_object_set_new(compilation, "outcome", json_string(outcomes[outcome]));
  }
  json_object_set_new(explainer->result, "functions", calls_by_function(profile));
}

static void hear(Listener *listener, Profile *profile, const Event *event) {
  Explainer *explainer = (Explainer *)listener;
  if (event->kind == EVENT_SHUTDOWN) finish(explainer, profile);
  if (event->kind != EVENT_STARTED) return;
  LIST_ADD(explainer->compilations, event->compilation);
  json_array_append_new(json_object_get(explainer->result, "compilations"),
                        describe_compilation(event->compilation));
}

json_t *explain_run(Profile *profile) {
  Explainer *explainer = NEW(Explainer);
  explainer->listener.notify = hear;
  explainer->result =
      json_pack("{si ss so s{} s[]}", "version", STUDY_VERSION, "command", "explain", "policy",
                json_text(inlining_text(profile->tiering.inlining)), "functions", "compilations");
  Inlining *inlining = inlining_copy(profile->tiering.inlining);
  inlining->plans_again = true;
  profile->tiering.inlining = inlining;
  profile_listen(profile, &explainer->listener);
  profile_count_calls(profile);
  return explainer->result;
}
