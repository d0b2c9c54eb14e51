// A call node, or call site, remembers its callees in an inline cache. Each step here is a rewrite:
//
//   Call(uninitialized)   It has never run.
//   Call(direct f)        Monomorphic: it has met only f. The compiler may inline f, behind a guard
//                         that the callee is still f.
//   Call(direct f | g)    Polymorphic: up to MAX_CACHED_CALLEES, each with its own count.
//   Call(indirect)        Megamorphic: it has met more. It calls whatever it is given, nothing can
//                         be inlined, and no further callee rewrites it.
//
// When f is redefined, its entry still holds the old target. The next call notices, and binds the
// entry again. A site that has to do that too often also becomes indirect.
#include "interp/tree/call_site.h"

#include "interp/tree/builtin_calls.h"
#include "interp/tree/enter.h"
#include "interp/tree/stale.h"

enum { MAX_REBINDS = 3 };

// Splitting wants to know who calls a target; see profile/splitting.c.
static void note_caller(Target *callee, Target *caller) {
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

static DirectCall *add_direct_call(Node *node) {
  CallCache *cache = cache_with_room(node);
  return &cache->entries[cache->count++];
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

// Rewrites the node for a callee that has no entry, or whose `entry` holds a replaced target.
// Returns the callee's entry, or NULL if the node has become indirect.
__attribute__((noinline)) static DirectCall *bind_callee(Target *caller, Node *node,
                                                         const Value *operands, DirectCall *entry) {
  Rewrite rewrite = begin_rewrite(caller, node, operands, (int)node->child_count);
  rewrite.has_new_callee = true;
  CallCache *cache = cache_of(node);
  bool gives_up = entry ? ++cache->rebinds > MAX_REBINDS : cache->count == MAX_CACHED_CALLEES;
  if (gives_up) {
    go_indirect(node);
    entry = NULL;
  } else {
    Function *function = function_of(operands[0]);
    if (!entry) entry = add_direct_call(node);
    *entry = (DirectCall){.function = function, .target = function->target};
    note_caller(entry->target, caller);
    node->state = SAW_DIRECT;
    if (entry->target->builtin) bind_builtin(caller, node, entry->target->builtin, operands);
  }
  end_rewrite(&rewrite);
  return entry;
}

__attribute__((noinline)) static Value enter_from_site(Node *node, Frame *frame, Target *callee,
                                                       Value *operands) {
  return enter(&(Frame){frame, node, callee, frame->depth + 1, 1}, take_value(operands),
               operands + 1, (int)node->child_count - 1);
}

// This wrapper only clears some stack for the collector's sake; see stale.h.
__attribute__((noinline)) static Value enter_cleanly(Node *node, Frame *frame, Target *callee,
                                                     Value *operands) {
  WIPE_NEXT_FRAME(14);
  return enter_from_site(node, frame, callee, operands);
}

Value perform_call(Node *node, Frame *frame, Value *operands) {
  Engine *engine = frame->target->engine;
  Target *target = is_function(operands[0]) ? as_function(operands[0])->target : NULL;
  if (UNLIKELY(!target || (!target->builtin && !target_body(target)))) {
    fail_undefined_function(engine, operands[0]);
    throw_failure(engine, frame, node);
  }
  DirectCall *entry = find_direct_call(node, target->function);
  bool is_miss = entry ? target_is_replaced(entry->target) : !(node->state & SAW_INDIRECT);
  if (UNLIKELY(is_miss)) entry = bind_callee(frame->target, node, operands, entry);

  uint64_t *count = entry ? &entry->count : &node->call.cache->indirect_count;
  *count += frame->profiling;
  if (engine->hooks.performed) engine->hooks.performed(engine, node);
  if (target->builtin) return perform_builtin_call(node, frame, target->builtin, operands);
  return enter_cleanly(node, frame, entry ? entry->target : target, operands);
}
