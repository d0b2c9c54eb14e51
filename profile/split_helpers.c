// Splitting a higher-order function, or "helper", before it turns polymorphic. This is an
// optimization that a first reading can skip.
//
//   each(list, function (x) { ... });
//   each(list, println);
//
// The first site keeps the original `each`. The second passes another function, so it gets a clone
// before its first call, and the call inside each copy stays monomorphic. A clone has its own
// function expressions, so a helper that hands one on to the next helper gets that cloned too.
#include "interp/tree/call_site.h"
#include "profile/profile.h"

static Function **function_arguments_of(const Target *target) {
  return target->unit ? target->unit->splitting.function_arguments : NULL;
}

bool is_same_specialization(const Target *one, const Target *other) {
  return one->original == other->original && one->function == other->function &&
         function_arguments_of(one) == function_arguments_of(other);
}

// NULL if no argument is a function.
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
  for (; caller; caller = unit_of(caller, NULL)->splitting.cloned_for)
    if (caller->function == callee->function && is_made_for(caller, functions, true)) return caller;
  return NULL;
}

void split_helper(Profile *profile, const Rewrite *link) {
  SplitLimits limits = profile->tiering.split_limits;
  DirectCall *entry = find_direct_call(link->node, function_of(link->operands[0]));
  if (!entry || !entry->target->body || entry->target->node_count > (int)limits.helper_size) return;
  Target *callee = entry->target;
  Function **functions =
      find_function_arguments(callee, link->operands + 1, link->operand_count - 1);
  if (!functions || !may_call_any(callee, functions)) return;
  if (!function_arguments_of(callee))
    unit_of(callee, NULL)->splitting.function_arguments = functions;
  Target *copy = find_copy_for(link->target, callee, functions);
  if (!copy && has_room_for_clone(profile, callee, limits.helper_size, limits.helper_clones)) {
    copy = clone_for_site(profile, callee, link->target, link->node);
    copy->unit->splitting.function_arguments = functions;
  }
  if (copy) rebind_entry(entry, copy);
}
