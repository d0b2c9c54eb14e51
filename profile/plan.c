// Builds the tree of calls from the call nodes' counts, and records what a policy makes of it.
#include "profile/inlining_options.h"
#include "profile/policies/properties.h"
#include "profile/sizes.h"
#include "profile/splitting.h"

#include <math.h>
#include <sys/param.h>

// If the caller has run 100 times and the site 30, the local frequency is 0.3. Those two counts
// stop together when the caller is compiled. The callee's own count may stop at any time.
static Call *add_call(Call *caller, Node *site, uint64_t count, int loop_depth) {
  Call *call = NEW(Call);
  *call = (Call){.parent = caller, .site = site, .count = count, .loop_depth = loop_depth};
  call->depth = caller->depth + 1;
  double calls = fmax(1, (double)count), runs = fmax(1, (double)call_runs(caller));
  call->local_frequency = calls / runs;
  call->product = fminl(caller->product * calls / runs, MAX_PARAMETER_VALUE);
  call->frequency = (double)call->product;
  LIST_ADD(caller->children, call);
  return call;
}

static void add_indirect_call(Call *caller, Node *site, int loop_depth) {
  Call *call = add_call(caller, site, site->call.cache->indirect_count, loop_depth);
  call->fate = FATE_INDIRECT;
  call->reason = "indirect call";
  call->decider = "planner";
}

static void add_direct_calls(Plan *plan, Call *caller, Node *site, int loop_depth) {
  const CallCache *cache = site->call.cache;
  int callees = 0;
  for (int i = 0; i < cache->count; i++)
    callees += !target_is_replaced(cache->entries[i].target);
  for (int i = 0; i < cache->count; i++) {
    Target *target = cache->entries[i].target;
    if (!target->body || target_is_replaced(target)) continue; // A builtin has no body.
    Call *call = add_call(caller, site, cache->entries[i].count, loop_depth);
    call->target = target;
    call->site_callees = callees;
    for (const Call *above = caller; above; above = above->parent)
      call->recursion += is_same_specialization(above->target, target);
    measure_call(plan, call);
    apply_overrides(plan->inlining, call);
  }
}

// A branch that has never run is not compiled, so its calls are no part of the plan.
static void find_calls(Plan *plan, Call *caller, Node *node, int loop_depth) {
  if (node->kind == NODE_LOOP) loop_depth++;
  if (node->kind == NODE_CALL && node->call.cache) {
    if (node->state & SAW_INDIRECT)
      add_indirect_call(caller, node, loop_depth);
    else
      add_direct_calls(plan, caller, node, loop_depth);
  }
  for (uint32_t i = 0; i < node->child_count; i++)
    if (node_child_has_run(node, i)) find_calls(plan, caller, node->children[i], loop_depth);
}

void plan_find_calls(Plan *plan, Call *call) {
  if (call->has_children || !call->target) return;
  call->has_children = true;
  find_calls(plan, call, call_body(call), call->loop_depth);
}

bool plan_expand(Plan *plan, Call *call) {
  if (call->is_expanded || call->fate == FATE_INDIRECT) return call->is_expanded;
  bool is_too_far =
      call->depth > MAX_PLAN_DEPTH || plan->explored_size + call->size > MAX_EXPLORED_SIZE;
  if (is_too_far && call->fate != FATE_INLINED) return false;
  call->is_expanded = true;
  plan->explored_size += call->size;
  plan_find_calls(plan, call);
  return true;
}

static void add_inlined(Plan *plan, Call *call) {
  call->fate = FATE_INLINED;
  LIST_ADD(plan->inlined, call);
  plan->size += call->size;
  plan_expand(plan, call);
}

int plan_size_cap(const Plan *plan) {
  return MAX(MAX_PLAN_SIZE, MAX_PLAN_GROWTH * plan->root->size);
}

static const char *exceeded_cap(const Plan *plan, const Call *call) {
  if (plan->size + call->size > plan_size_cap(plan))
    return format_text("hard cap of %d nodes", plan_size_cap(plan));
  if (call->depth > MAX_PLAN_DEPTH) return format_text("hard cap of %d levels", MAX_PLAN_DEPTH);
  return NULL;
}

// Every decision ends here. The user overrules the policy, and the caps overrule both.
static void record_decision(Plan *plan, Call *call, bool inlines, const char *reason) {
  if (call->fate == FATE_INDIRECT) return;
  if (plan->inlining->records_properties) call->seen = read_call_properties(plan, call);
  call->order = plan->decision_count++;
  call->size_before = plan->size;
  call->reason = reason;
  call->decider = plan->inlining->policy->name;
  if (call->ruling) {
    inlines = call->ruling->inlines;
    call->reason = inlines ? "forced" : "forbidden";
    call->decider = call->ruling->decider;
  }
  const char *cap = inlines ? exceeded_cap(plan, call) : NULL;
  if (cap) {
    call->reason = cap;
    call->decider = "planner";
  }
  if (inlines && !cap)
    add_inlined(plan, call);
  else
    call->fate = FATE_REFUSED;
}

bool plan_accept(Plan *plan, Call *call, const char *reason) {
  record_decision(plan, call, true, reason);
  return call->fate == FATE_INLINED;
}

void plan_refuse(Plan *plan, Call *call, const char *reason) {
  record_decision(plan, call, false, reason);
}

void plan_refuse_by(Plan *plan, Call *call, const char *reason, int parameter, double needed) {
  plan_refuse(plan, call, reason);
  if (!call->ruling && call->fate == FATE_REFUSED)
    call->margin = (Margin){&plan->inlining->policy->parameters[parameter], needed};
}

void plan_refuse_rest(Plan *plan, Call *caller, const char *reason) {
  FOR_EACH (call, caller->children) {
    if ((*call)->fate == FATE_UNDECIDED) plan_refuse(plan, *call, reason);
    if ((*call)->fate == FATE_INLINED) plan_refuse_rest(plan, *call, reason);
  }
}

void plan_note(Call *call, const char *name, double value) {
  LIST_ADD(call->figures, (Figure){name, value});
}

static Plan *make_plan(Plan start, Target *target, Node *loop) {
  Plan *plan = NEW(Plan);
  *plan = start;
  Call *root = plan->root = NEW(Call);
  *root =
      (Call){.site = loop, .target = target, .local_frequency = 1, .frequency = 1, .product = 1};
  root->count = call_runs(root);
  measure_call(plan, root);
  apply_overrides(plan->inlining, root);
  add_inlined(plan, root);
  plan->budget = plan_size_cap(plan);
  plan->inlining->policy->decide(plan, plan->inlining->values);
  plan_refuse_rest(plan, root, "not explored");
  plan->known_sizes = NULL; // The plan lasts as long as its code, and this cache need not.
  return plan;
}

Plan *plan_inlining(const Inlining *inlining, Target *target, Node *loop, double compiled_before) {
  return make_plan((Plan){.inlining = inlining, .compiled_before = compiled_before}, target, loop);
}

Plan *plan_again(const Plan *original, const Inlining *inlining) {
  Plan start = {
      .inlining = inlining, .compiled_before = original->compiled_before, .original = original};
  return make_plan(start, original->root->target, original->root->site);
}

// A binary search: find_calls() adds the children in preorder, which is how nodes are numbered.
CallList plan_calls_at(const Call *caller, const Node *site) {
  Call **children = caller->children.items;
  int first = 0, end = caller->children.count;
  while (first < end) {
    int middle = (first + end) / 2;
    if (children[middle]->site->index < site->index)
      first = middle + 1;
    else
      end = middle;
  }
  while (end < caller->children.count && children[end]->site == site)
    end++;
  return first < end ? (CallList){children + first, end - first, 0} : (CallList){0};
}

Call *plan_inlined_call(const Call *caller, const Node *site, const Target *target) {
  CallList calls = plan_calls_at(caller, site);
  FOR_EACH (call, calls)
    if ((*call)->target == target && (*call)->fate == FATE_INLINED) return *call;
  return NULL;
}
