// Call nodes.
//
// A site starts as a direct call, bound to the first function that it meets. Other callees extend
// it into a short chain of direct calls; past that, it becomes an indirect call. A redefinition
// makes an entry stale, and a site that meets too many of those also goes indirect.
#include "interp/tree/call_site.h"

#include "interp/tree/allocation.h"
#include "interp/tree/enter.h"
#include "interp/tree/stale.h"

enum { MAX_REBINDS = 3 };

static void bind_entry(DirectCall *entry, Target *caller, Function *function) {
  Target *callee = function->target;
  *entry = (DirectCall){function, callee, 0};
  callee->caller_count++;
  if (caller == callee) return;
  if (callee->first_caller)
    callee->has_other_callers = true;
  else
    callee->first_caller = caller;
}

static CallCache *cache_with_room(Node *node) {
  return node->call.cache = GROW_CACHE(node->call.cache, MAX_CACHED_CALLEES, allocate);
}

static CallCache *cache_of(Node *node) {
  return node->call.cache ? node->call.cache : cache_with_room(node);
}

void go_indirect(Node *node) {
  CallCache *cache = cache_of(node);
  for (int i = 0; i < cache->count; i++) {
    cache->entries[i].target->caller_count--;
    cache->indirect_count += cache->entries[i].count;
    cache->entries[i] = (DirectCall){0};
  }
  cache->count = 0;
  node->state = SAW_INDIRECT;
}

static bool is_new(const Target *target) {
  return target->builtin && target->builtin->id == BUILTIN_new;
}

// Rewrites the node for a callee that has no entry, or has the stale entry `entry`.
__attribute__((noinline)) static DirectCall *bind_callee(Target *caller, Node *node,
                                                         const Value *operands, DirectCall *entry) {
  Rewrite rewrite = begin_rewrite(caller, node, operands, (int)node->child_count);
  rewrite.has_new_callee = true;
  CallCache *cache = cache_of(node);
  if (entry ? ++cache->rebinds > MAX_REBINDS : cache->count == MAX_CACHED_CALLEES) {
    go_indirect(node);
    entry = NULL;
  } else {
    if (!entry) cache = cache_with_room(node);
    if (!entry) entry = &cache->entries[cache->count++];
    bind_entry(entry, caller, function_of(operands[0]));
    if (is_new(entry->target)) start_allocation_site(caller, node);
    node->state = SAW_DIRECT;
    const Builtin *builtin = node_builtin(node);
    Value arguments[MAX_BUILTIN_PARAMETERS];
    pad_arguments(arguments, operands + 1, (int)node->child_count - 1);
    if (builtin) node->state |= builtin->cases(arguments);
  }
  end_rewrite(&rewrite);
  return entry;
}

__attribute__((noinline)) static Value call_builtin(Node *node, Frame *frame, const Target *target,
                                                    const Value *operands) {
  Value arguments[MAX_BUILTIN_PARAMETERS];
  pad_arguments(arguments, operands + 1, (int)node->child_count - 1);
  if (node_builtin(node)) profile_arguments(node, frame, target->builtin, arguments);
  if (is_new(target) && node->state & SAW_DIRECT)
    return node->child_count == 1 ? allocate_at_site(node, frame)
                                  : allocate_child_at_site(node, frame, arguments[0]);
  return run_builtin(node, frame, target->builtin, arguments);
}

__attribute__((noinline)) static Value enter_from_site(Node *node, Frame *frame, Target *callee,
                                                       Value *operands) {
  return enter((Frame){frame, node, callee, frame->depth + 1, 1}, take_value(operands),
               operands + 1, (int)node->child_count - 1);
}

__attribute__((noinline)) static Value enter_cleanly(Node *node, Frame *frame, Target *callee,
                                                     Value *operands) {
  WIPE_NEXT_FRAME(14);
  return enter_from_site(node, frame, callee, operands);
}

Value perform_call(Node *node, Frame *frame, Value *operands) {
  Engine *engine = frame->target->engine;
  Target *target = is_function(operands[0]) ? as_function(operands[0])->target : NULL;
  if (UNLIKELY(!target || (!target->body && !target->builtin && !target_body(target)))) {
    fail_undefined_function(engine, operands[0]);
    throw_failure(engine, frame, node);
  }
  DirectCall *entry = find_entry(node, target->function);
  if (UNLIKELY(entry ? target_is_replaced(entry->target) : !(node->state & SAW_INDIRECT)))
    entry = bind_callee(frame->target, node, operands, entry);
  *(entry ? &entry->count : &node->call.cache->indirect_count) += frame->profiling;
  if (engine->hooks.performed) engine->hooks.performed(engine, node);
  if (target->builtin) return call_builtin(node, frame, target, operands);
  return enter_cleanly(node, frame, entry ? entry->target : target, operands);
}
