// Call-target splitting.
//
// A helper that several callers use in different ways turns polymorphic, though each caller alone
// would keep it simple. Such a function is marked, and each site that calls it from then on gets a
// private clone with a fresh profile. A function with one caller passes the question up to it.
#include "interp/tree/execute.h"
#include "profile/tiering.h"

enum {
  MAX_SPLIT_SIZE = 300, // In nodes.
  MAX_SPLIT_LEVELS = 4, // How far up the callers a mark may travel.
  SPLIT_BUDGET = 20000, // Nodes in all clones together.
  MAX_CLONES = 32,      // Of one function.
};

static bool can_split(const Profile *profile, const Target *target) {
  return target->node_count <= MAX_SPLIT_SIZE && target->original->clone_count < MAX_CLONES &&
         profile->cloned_nodes + target->node_count <= SPLIT_BUDGET;
}

// Returns whether clones could tell the target's callers apart.
static bool mark(Profile *profile, Target *target, int level) {
  Unit *unit = unit_of(target, NULL);
  if (unit->wants_split) return true;
  // In its first call, a function has only itself to blame.
  if (level > MAX_SPLIT_LEVELS || !target->first_caller || target->calls < 2 ||
      !can_split(profile, target))
    return false;
  if (!target->has_other_callers && !mark(profile, target->first_caller, level + 1)) return false;
  unit->wants_split = true;
  set_alarm(profile, unit);
  return true;
}

void consider_splitting(Profile *profile, const Rewrite *rewrite) {
  const Node *node = rewrite->node;
  // Overflow and growth come from the values, which every clone would meet again.
  if (node_is_polymorphic(node) && !(node->state & (SAW_BIG | SAW_GENERIC)))
    mark(profile, rewrite->target, 0);
}

// Recursion stays within one clone, or it would unroll into clones without end.
static Target *enclosing_copy(Target *caller, const Target *callee) {
  for (; caller; caller = unit_of(caller, NULL)->cloned_for)
    if (caller->original == callee->original) return caller;
  return NULL;
}

static void rebind(Frame *frame, Target *callee) {
  Rewrite rewrite = begin_rewrite(frame->caller->target, frame->site, NULL, 0);
  CallCache *cache = frame->site->call.cache;
  for (int i = 0; i < cache->count; i++)
    if (cache->entries[i].target == frame->target) cache->entries[i].target = callee;
  frame->target->caller_count--;
  callee->caller_count++;
  frame->target = callee;
  end_rewrite(&rewrite);
}

void split_call(Profile *profile, Frame *frame) {
  Target *caller = frame->caller->target, *callee = frame->target;
  // Compiled code calls what it was compiled to call.
  if (frame->site->state & SAW_INDIRECT || !frame->caller->profiling) return;
  Target *copy = enclosing_copy(caller, callee);
  if (copy) {
    if (copy != callee) rebind(frame, copy);
    return;
  }
  if (!can_split(profile, callee)) {
    callee->unit->wants_split = false;
    return;
  }
  if (callee->unit->cloned_for == caller) return;
  Target *clone = target_clone(callee->original);
  clone->first_caller = unit_of(clone, NULL)->cloned_for = caller;
  profile->split_count++;
  profile->cloned_nodes += clone->node_count;
  profile_emit(profile,
               (Event){.kind = EVENT_SPLIT, .split = &(Split){clone, caller, frame->site}});
  rebind(frame, clone);
}
