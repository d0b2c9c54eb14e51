// Builds the tree of calls from the profile, and records what a policy makes of it.
#include "profile/inlining.h"
#include "profile/policies/properties.h"
#include "profile/profile.h"

#include <math.h>
#include <uthash.h>

// One function can be the callee at thousands of sites, so a plan measures each only once.
typedef struct KnownSize {
  const Target *target;
  int size;
  double work;
  UT_hash_handle hh;
} KnownSize;

static bool is_loop_root(const Call *call) {
  return !call->parent && call->site;
}

// What the counts at a function's sites are measured against. Both stop growing when the function
// is compiled, whereas a callee's own count may stop long before its caller's.
static uint64_t interpreted_runs(const Call *call) {
  return is_loop_root(call) ? call->site->children[BODY]->flow.count : call->target->calls;
}

static double runs_of_child(const Node *node, uint32_t child, double runs) {
  if (node->kind == NODE_LOOP) return (double)node->children[BODY]->flow.count;
  return node->kind == NODE_IF && child != CONDITION ? (double)node->children[child]->flow.count
                                                     : runs;
}

static double nodes_run(const Node *node, double runs, bool skips_compiled) {
  double total = node->kind == NODE_BLOCK || node->kind == NODE_EXPRESSION ? 0 : runs;
  for (uint32_t i = 0; i < node->child_count && runs > 0; i++) {
    const Node *child = node->children[i];
    const Unit *unit = child->kind == NODE_LOOP ? child->flow.loop->unit : NULL;
    if (skips_compiled && unit && unit->compilation) continue;
    total += nodes_run(child, runs_of_child(node, i, runs), skips_compiled);
  }
  return total;
}

double call_work(const Call *call, bool skips_compiled) {
  double runs = fmax(1, (double)interpreted_runs(call));
  return nodes_run(is_loop_root(call) ? call->site : call->target->body, runs, skips_compiled) /
         runs;
}

static void measure(Plan *plan, Call *call) {
  const Target *target = call->target;
  KnownSize *known;
  HASH_FIND_PTR(plan->known_sizes, &target, known);
  if (!known) {
    known = NEW(KnownSize);
    *known = (KnownSize){.target = target,
                         .size = (int)fmax(1, node_size(target->body)),
                         .work = call_work(call, false)};
    HASH_ADD_PTR(plan->known_sizes, target, known);
  }
  call->size = known->size;
  call->work = known->work;
}

static Call *add_call(Call *caller, Node *site, uint64_t count, int loop_depth) {
  Call *call = NEW(Call);
  *call = (Call){.parent = caller, .site = site, .count = count, .loop_depth = loop_depth};
  call->depth = caller->depth + 1;
  double calls = fmax(1, (double)count), runs = fmax(1, (double)interpreted_runs(caller));
  call->local_frequency = calls / runs;
  call->product = fminl(caller->product * calls / runs, MAX_PARAMETER_VALUE);
  call->frequency = (double)call->product;
  LIST_ADD(caller->children, call);
  return call;
}

static void add_indirect_call(Call *caller, Node *site, int loop_depth) {
  const CallCache *cache = site->call.cache;
  uint64_t count = cache->indirect_count;
  for (int i = 0; i < cache->count; i++)
    count += cache->entries[i].count;
  Call *call = add_call(caller, site, count, loop_depth);
  call->fate = FATE_INDIRECT;
  call->reason = "indirect call";
  call->decider = "planner";
}

static bool can_inline(const Target *target) {
  return target->body && !target_is_replaced(target);
}

static void add_direct_calls(Plan *plan, Call *caller, Node *site, int loop_depth) {
  const CallCache *cache = site->call.cache;
  int callees = 0;
  for (int i = 0; i < cache->count; i++)
    callees += !target_is_replaced(cache->entries[i].target);
  for (int i = 0; i < cache->count; i++) {
    Target *target = cache->entries[i].target;
    if (!can_inline(target)) continue;
    Call *call = add_call(caller, site, cache->entries[i].count, loop_depth);
    call->target = target;
    measure(plan, call);
    call->site_callees = callees;
    for (const Call *above = caller; above; above = above->parent)
      call->recursion += is_same_specialization(above->target, target);
    apply_overrides(plan->inlining, call);
  }
}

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
  if (call->has_children) return;
  call->has_children = true;
  find_calls(plan, call, is_loop_root(call) ? call->site : call->target->body, call->loop_depth);
}

bool plan_expand(Plan *plan, Call *call) {
  if (call->is_expanded) return true;
  bool is_too_far =
      call->depth > MAX_PLAN_DEPTH || plan->explored_size + call->size > MAX_EXPLORED_SIZE;
  if (is_too_far && call->fate != FATE_INLINED) return false;
  call->is_expanded = true;
  plan->explored_size += call->size;
  plan_find_calls(plan, call);
  return true;
}

static const char *exceeded_cap(const Plan *plan, const Call *call) {
  if (plan->size + call->size > plan_size_cap(plan))
    return format_text("hard cap of %d nodes", plan_size_cap(plan));
  if (call->depth > MAX_PLAN_DEPTH) return format_text("hard cap of %d levels", MAX_PLAN_DEPTH);
  return NULL;
}

// The user overrules the policy, and the caps overrule both.
static void decide(Plan *plan, Call *call, bool inlines, const char *reason, Margin margin) {
  if (plan->inlining->records_properties) call->seen = read_call_properties(plan, call);
  call->decider = plan->inlining->policy->name;
  if (call->ruling) {
    inlines = call->ruling->inlines;
    reason = inlines ? "forced" : "forbidden";
    call->decider = call->ruling->decider;
  } else {
    call->margin = margin;
  }
  const char *cap = inlines ? exceeded_cap(plan, call) : NULL;
  if (cap) call->decider = "planner";
  call->fate = inlines && !cap ? FATE_INLINED : FATE_REFUSED;
  call->reason = cap ? cap : reason;
  call->order = plan->decision_count++;
  call->size_before = plan->size;
  if (call->fate != FATE_INLINED) return;
  plan->size += call->size;
  plan_expand(plan, call);
}

bool plan_accept(Plan *plan, Call *call, const char *reason) {
  decide(plan, call, true, reason, (Margin){0});
  return call->fate == FATE_INLINED;
}

void plan_refuse(Plan *plan, Call *call, const char *reason) {
  decide(plan, call, false, reason, (Margin){0});
}

void plan_refuse_by(Plan *plan, Call *call, const char *reason, int parameter, double needed) {
  decide(plan, call, false, reason,
         (Margin){&plan->inlining->policy->parameters[parameter], needed});
}

void plan_note(Call *call, const char *name, double value) {
  LIST_ADD(call->figures, (Figure){name, value});
}

static void refuse_undecided(Plan *plan, Call *caller) {
  FOR_EACH (call, caller->children) {
    if ((*call)->fate == FATE_UNDECIDED) plan_refuse(plan, *call, "not explored");
    if ((*call)->fate == FATE_INLINED) refuse_undecided(plan, *call);
  }
}

static Plan *make_plan(const Inlining *inlining, Target *target, Node *loop, const Plan *original) {
  Plan *plan = NEW(Plan);
  plan->original = original;
  const Profile *profile = target->engine->profile;
  plan->compiled_before = original  ? original->compiled_before
                          : profile ? profile->compiled_nodes
                                    : 0;
  Call *root = NEW(Call);
  *root = (Call){.site = loop, .target = target, .local_frequency = 1, .frequency = 1};
  root->product = 1;
  root->fate = FATE_INLINED;
  root->size = (int)fmax(1, node_size(loop ? loop : target->body));
  root->work = call_work(root, false);
  root->count = interpreted_runs(root);
  plan->root = root;
  plan->size = root->size;
  plan->budget = plan_size_cap(plan);
  plan->inlining = inlining;
  apply_overrides(inlining, root);
  plan_expand(plan, root);
  inlining->policy->decide(plan, inlining->values);
  refuse_undecided(plan, root);
  return plan;
}

Plan *plan_inlining(const Inlining *inlining, Target *target, Node *loop) {
  return make_plan(inlining, target, loop, NULL);
}

Plan *plan_again(const Plan *original, const Inlining *inlining) {
  return make_plan(inlining, original->root->target, original->root->site, original);
}

// Children are in preorder, as nodes are numbered.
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
