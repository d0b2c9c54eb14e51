// Splitting a function that has turned polymorphic.
//
//   function add(a, b) { return a + b; }
//
// If one caller passes integers and another strings, the `+` has both cases, and so has every copy
// of it that is inlined. Each caller alone would have kept it monomorphic. So the rewrite that adds
// the second case marks `add`, and each site that calls it from then on gets a clone, whose nodes
// start uninitialized. If only one site calls `add`, the mixture comes from further up, so its
// caller is marked too, and so on up to a function that several sites call.
#include "interp/tree/call_site.h"
#include "profile/events.h"

// The rules. Each says whether a node that has just rewritten would be simpler in clones.

static bool mixes_cases(const Node *node) {
  // Overflow comes from the values, which a clone would meet again. Equality stays cheap with any
  // cases, and so does an index that finds integer keys in an object.
  if (node->state & (SAW_BIG | SAW_GENERIC) || node_family(node) == FAMILY_EQUALITY) return false;
  return node_is_polymorphic(node) && node->state != SAW_SHAPE &&
         node->state != (SAW_SHAPE | SAW_INT);
}

// Shapes that keep the property in one place cost little more than a single shape.
static bool mixes_layouts(const Node *node) {
  if (node->state != SAW_SHAPE) return false;
  const ShapeCache *cache = node->property.cache;
  for (int i = 1; i < node_shape_count(node); i++)
    if (cache->entries[i].location.slot != cache->entries[0].location.slot ||
        cache->entries[i].holder != cache->entries[0].holder)
      return true;
  return false;
}

static bool is_worth_splitting(const Node *node) {
  return mixes_cases(node) || mixes_layouts(node);
}

static int cloned_size(const Target *target) {
  int size = target->node_count;
  FOR_EACH (expression, target->expressions)
    size += cloned_size(*expression);
  return size;
}

bool has_room_for_clone(const Profile *profile, const Target *target, uint64_t most_nodes,
                        uint64_t most_clones) {
  int size = cloned_size(target);
  return size <= (int)most_nodes && target->original->clone_count < (int)most_clones &&
         profile->cloned_nodes + size <= (int)profile->tiering.split_limits.budget;
}

static bool can_split(const Profile *profile, const Target *target) {
  SplitLimits limits = profile->tiering.split_limits;
  return has_room_for_clone(profile, target, limits.size, limits.clones);
}

static void set_mark(const Profile *profile, Unit *unit, bool is_marked) {
  unit->splitting.is_marked = is_marked;
  schedule_hook(profile, unit);
}

// Marks the target and its callers, up to the first that several sites call. If there is none
// within the limits, it marks nothing and returns false.
static bool mark_with_callers(Profile *profile, Target *target, int level) {
  Unit *unit = unit_of(target, NULL);
  if (unit->splitting.is_marked) return true;
  if (unit_of(target->original, NULL)->splitting.is_hopeless) return false;
  // What a function meets in its first call cannot come from a mixture of callers.
  if (target->calls < 2 || !target->first_caller) return false;
  if (level > (int)profile->tiering.split_limits.levels || !can_split(profile, target))
    return false;
  if (!target->has_other_callers && !mark_with_callers(profile, target->first_caller, level + 1))
    return false;
  set_mark(profile, unit, true);
  return true;
}

void consider_splitting(Profile *profile, const Rewrite *rewrite) {
  if (rewrite->has_new_callee) split_helper(profile, rewrite);
  Target *target = rewrite->target;
  if (!is_worth_splitting(rewrite->node) || mark_with_callers(profile, target, 0)) return;
  if (target == target->original) return;
  // One site alone has made a clone polymorphic, so more clones would only be more to compile.
  set_mark(profile, target->original->unit, false);
  target->original->unit->splitting.is_hopeless = true;
}

static void set_cloned_for(Target *clone, Target *caller) {
  unit_of(clone, NULL)->splitting.cloned_for = caller;
  FOR_EACH (expression, clone->expressions)
    set_cloned_for(*expression, clone);
}

Target *clone_for_site(Profile *profile, Target *callee, Target *caller, Node *site) {
  Target *clone = target_clone(callee);
  clone->first_caller = caller;
  set_cloned_for(clone, caller);
  clone->unit->splitting.function_arguments = callee->unit->splitting.function_arguments;
  profile->cloned_nodes += cloned_size(clone);
  profile->instruments.split_count++;
  profile_emit(profile, (Event){.kind = EVENT_SPLIT, .split = &(Split){clone, caller, site}});
  return clone;
}

void rebind_entry(DirectCall *entry, Target *callee) {
  entry->target->caller_count--;
  entry->target = callee;
  callee->caller_count++;
}

// A recursion stays within one clone, or it would unroll into clones without end.
static Target *enclosing_copy(Target *caller, const Target *callee) {
  for (; caller; caller = unit_of(caller, NULL)->splitting.cloned_for)
    if (is_same_specialization(caller, callee)) return caller;
  return NULL;
}

void split_call(Profile *profile, Frame *frame) {
  // Only an interpreted, direct call can be bound anew. Compiled code keeps its callees.
  if (!frame->site || !frame->caller->profiling || frame->site->state & SAW_INDIRECT) return;
  Target *caller = frame->caller->target, *callee = frame->target;
  Target *copy = enclosing_copy(caller, callee);
  if (!copy && !can_split(profile, callee))
    set_mark(profile, callee->unit, false);
  else if (!copy && callee->unit->splitting.cloned_for != caller)
    copy = clone_for_site(profile, callee, caller, frame->site);
  if (!copy || copy == callee) return;
  // This is a rewrite of the site, so any code that has inlined the old callee there is
  // invalidated.
  Rewrite rewrite = begin_rewrite(caller, frame->site, NULL, 0);
  rebind_entry(find_direct_call(frame->site, callee->function), copy);
  frame->target = copy;
  end_rewrite(&rewrite);
}
