// Call-target splitting.
//
// A helper that several callers use in different ways turns polymorphic, though each caller alone
// would keep it simple. Clones with profiles of their own cure that, in two ways.
//
// Ahead of time: a new site that passes other functions as arguments than the first site did gets
// a clone for those functions, so that the original never sees them. The clone has its own
// function expressions, so a helper that hands one on to the next helper gets that cloned too.
//
// After the fact: a function in which a node has turned polymorphic is marked, and each site that
// calls it from then on gets its own clone. One with a single caller passes the mark up to it.
#include "interp/tree/call_site.h"
#include "profile/tiering.h"

static SplitLimits limits_of(const Profile *profile) {
  return profile->tiering.split_limits;
}

// With its function expressions.
static int cloned_size(const Target *target) {
  int size = target->node_count;
  FOR_EACH (expression, target->expressions)
    size += cloned_size(*expression);
  return size;
}

static bool has_room_for(const Profile *profile, const Target *target, uint64_t most_nodes,
                         uint64_t most_clones) {
  int size = cloned_size(target);
  return size <= (int)most_nodes && target->original->clone_count < (int)most_clones &&
         profile->cloned_nodes + size <= (int)limits_of(profile).budget;
}

static bool can_split(const Profile *profile, const Target *target) {
  return has_room_for(profile, target, limits_of(profile).size, limits_of(profile).clones);
}

static Function **function_arguments_of(const Target *target) {
  return target->unit ? target->unit->function_arguments : NULL;
}

bool is_same_specialization(const Target *one, const Target *other) {
  return one->original == other->original && one->function == other->function &&
         function_arguments_of(one) == function_arguments_of(other);
}

static void note_origin(Target *clone, Target *cause) {
  unit_of(clone, NULL)->cloned_for = cause;
  FOR_EACH (expression, clone->expressions)
    note_origin(*expression, clone);
}

static Target *split(Profile *profile, Target *callee, Target *caller, Node *site) {
  Target *clone = target_clone(callee);
  clone->first_caller = caller;
  note_origin(clone, caller);
  clone->unit->function_arguments = function_arguments_of(callee);
  profile->split_count++;
  profile->cloned_nodes += cloned_size(clone);
  profile_emit(profile, (Event){.kind = EVENT_SPLIT, .split = &(Split){clone, caller, site}});
  return clone;
}

static void rebind(DirectCall *entry, Target *callee) {
  entry->target->caller_count--;
  entry->target = callee;
  callee->caller_count++;
}

static Function **find_function_arguments(const Target *callee, const Value *arguments, int count) {
  Function **functions = NULL;
  for (int i = 0; i < count && i < callee->parameter_count; i++) {
    if (!is_function(arguments[i])) continue;
    if (!functions) functions = NEW_ARRAY(Function *, callee->parameter_count);
    functions[i] = function_of(arguments[i]);
  }
  return functions;
}

// Whether the tree calls the variable, passes it on or captures it.
static bool may_call(const Node *node, int slot) {
  bool uses_children = node->kind == NODE_CALL || node->kind == NODE_CLOSURE;
  for (uint32_t i = 0; i < node->child_count; i++) {
    const Node *child = node->children[i];
    if (uses_children && child->kind == NODE_READ_LOCAL && child->slot == slot) return true;
    if (may_call(child, slot)) return true;
  }
  return false;
}

// A constructor that only stores a function has nothing to gain.
static bool may_call_any(const Target *callee, Function *const *functions) {
  for (int slot = 0; slot < callee->parameter_count; slot++)
    if (functions[slot] && may_call(callee->body, slot)) return true;
  return false;
}

// `or_clones` lets any clone of a function expression stand for it.
static bool is_made_for(const Target *copy, Function *const *functions, bool or_clones) {
  Function *const *known = function_arguments_of(copy);
  for (int i = 0; known && i < copy->parameter_count; i++) {
    bool is_alike = or_clones && known[i] && functions[i] &&
                    known[i]->target->original == functions[i]->target->original;
    if (known[i] != functions[i] && !is_alike) return false;
  }
  return known != NULL;
}

static Target *find_copy_for(Target *caller, const Target *callee, Function *const *functions) {
  for (Target *copy = callee->original; copy; copy = copy->next_clone)
    if (copy->function == callee->function && is_made_for(copy, functions, false)) return copy;
  // A recursion that wraps its function in a new closure would else be cloned at each level.
  for (; caller; caller = unit_of(caller, NULL)->cloned_for)
    if (caller->function == callee->function && is_made_for(caller, functions, true)) return caller;
  return NULL;
}

static void split_for_functions(Profile *profile, const Rewrite *link) {
  DirectCall *entry = find_entry(link->node, function_of(link->operands[0]));
  if (!entry || !entry->target->body ||
      entry->target->node_count > (int)limits_of(profile).helper_size)
    return;
  Target *callee = entry->target;
  Function **functions =
      find_function_arguments(callee, link->operands + 1, link->operand_count - 1);
  if (!functions || !may_call_any(callee, functions)) return;
  if (!function_arguments_of(callee)) unit_of(callee, NULL)->function_arguments = functions;
  Target *copy = find_copy_for(link->target, callee, functions);
  if (!copy && has_room_for(profile, callee, limits_of(profile).helper_size,
                            limits_of(profile).helper_clones)) {
    copy = split(profile, callee, link->target, link->node);
    copy->unit->function_arguments = functions;
  }
  if (copy) rebind(entry, copy);
}

// Returns whether clones could tell the target's callers apart.
static bool mark(Profile *profile, Target *target, int level) {
  Unit *unit = unit_of(target, NULL);
  if (unit->wants_split) return true;
  if (unit_of(target->original, NULL)->is_past_splitting) return false;
  // In its first call, a function has only itself to blame.
  if (level > (int)limits_of(profile).levels || !target->first_caller || target->calls < 2 ||
      !can_split(profile, target))
    return false;
  if (!target->has_other_callers && !mark(profile, target->first_caller, level + 1)) return false;
  unit->wants_split = true;
  schedule_hook(profile, unit);
  return true;
}

static void unmark(const Profile *profile, Unit *unit) {
  unit->wants_split = false;
  schedule_hook(profile, unit);
}

static bool is_worth_curing(const Node *node) {
  // Overflow and growth come from the values, which every clone would meet again.
  if (!node_is_polymorphic(node) || node->state & (SAW_BIG | SAW_GENERIC)) return false;
  if (node_family(node) == FAMILY_EQUALITY || node->state == (SAW_SHAPE | SAW_INT)) return false;
  if (node->state != SAW_SHAPE) return true;
  // Shapes that keep the property in one place cost little more than a single one.
  const ShapeCache *cache = node->property.cache;
  for (int i = 1; i < cache->count; i++)
    if (cache->entries[i].location.slot != cache->entries[0].location.slot ||
        cache->entries[i].holder != cache->entries[0].holder)
      return true;
  return false;
}

void consider_splitting(Profile *profile, const Rewrite *rewrite) {
  const Node *node = rewrite->node;
  if (rewrite->has_new_callee) split_for_functions(profile, rewrite);
  if (!is_worth_curing(node)) return;
  // If one site alone makes a clone polymorphic, more clones would only be more to compile.
  Target *target = rewrite->target;
  if (!mark(profile, target, 0) && target != target->original) {
    unmark(profile, target->original->unit);
    target->original->unit->is_past_splitting = true;
  }
}

// Recursion stays within one clone, or it would unroll into clones without end.
static Target *enclosing_copy(Target *caller, const Target *callee) {
  for (; caller; caller = unit_of(caller, NULL)->cloned_for)
    if (is_same_specialization(caller, callee)) return caller;
  return NULL;
}

void split_call(Profile *profile, Frame *frame) {
  Target *caller = frame->caller->target, *callee = frame->target;
  // Compiled code calls what it was compiled to call.
  if (frame->site->state & SAW_INDIRECT || !frame->caller->profiling) return;
  Target *copy = enclosing_copy(caller, callee);
  if (!copy && !can_split(profile, callee))
    unmark(profile, callee->unit);
  else if (!copy && callee->unit->cloned_for != caller)
    copy = split(profile, callee, caller, frame->site);
  if (!copy || copy == callee) return;
  Rewrite rewrite = begin_rewrite(caller, frame->site, NULL, 0);
  rebind(find_entry(frame->site, callee->function), copy);
  frame->target = copy;
  end_rewrite(&rewrite);
}
