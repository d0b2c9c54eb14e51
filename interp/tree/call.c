// Call nodes.
//
// A site starts as a direct call, bound to the first function that it meets. Other callees extend
// it into a short chain of direct calls; past that, it becomes an indirect call. A redefinition
// makes an entry stale, and a site that meets too many of those also goes indirect.
#include "interp/tree/allocation.h"
#include "interp/tree/cases.h"
#include "interp/tree/execute.h"

#include <alloca.h>

enum { MAX_RELINKS = 3, MAX_FAST_ARGUMENTS = 5 };

Value interpret(Frame *frame) {
  frame->target->calls++;
  return execute(frame->target->start, frame);
}

__attribute__((noinline)) static Value enter_with_care(Frame *frame) {
  Target *target = frame->target;
  Engine *engine = target->engine;
  if (engine->interrupted || frame->depth > engine->max_depth ||
      (uintptr_t)frame < engine->stack_limit) {
    if (engine->interrupted)
      fail_interrupted(engine);
    else
      fail(engine, "Resource exhausted: Stack overflow");
    throw_failure(engine, frame->site ? frame->caller : NULL, frame->site);
  }
  if (engine->hooks.call) return engine->hooks.call(frame);
  target->alarm = target->calls + target->iterations + ALARM_INTERVAL;
  return interpret(frame);
}

ALWAYS_INLINE bool needs_care(const Frame *frame) {
  const Target *target = frame->target;
  return target->calls + target->iterations >= target->alarm ||
         frame->depth > target->engine->max_depth || (uintptr_t)frame < target->engine->stack_limit;
}

// `header` is the new frame without its slots.
ALWAYS_INLINE Value enter(Frame header, const Value *arguments, int count) {
  const Target *target = header.target;
  Frame *frame = alloca(sizeof(Frame) + (size_t)target->slot_count * sizeof(Value));
  *frame = header;
  for (int i = 0; i < target->parameter_count; i++)
    frame->slots[i] = i < count ? arguments[i] : VALUE_NULL;
  if (target->has_unset_reads || target->engine->inspects_frames)
    for (int i = target->parameter_count; i < target->slot_count; i++)
      frame->slots[i] = VALUE_UNSET;
  return UNLIKELY(needs_care(frame)) ? enter_with_care(frame) : interpret(frame);
}

static void pad_arguments(Value *padded, const Value *arguments, int count) {
  for (int i = 0; i < MAX_BUILTIN_PARAMETERS; i++)
    padded[i] = i < count ? arguments[i] : VALUE_NULL;
}

typedef struct OutsideCall {
  Target *target;
  const Value *arguments;
  int count;
} OutsideCall;

static Value enter_from_outside(void *context) {
  const OutsideCall *call = context;
  const Engine *engine = call->target->engine;
  return enter((Frame){engine->top_frame, NULL, call->target, engine->depth + 1, 1},
               call->arguments, call->count);
}

Value call_target(Target *target, const Value *arguments, int count) {
  Engine *engine = target->engine;
  if (target_body(target))
    return catch_failure(engine, enter_from_outside, &(OutsideCall){target, arguments, count});
  if (!target->builtin) return fail_undefined_function(engine, from_cell(target->function));
  Value padded[MAX_BUILTIN_PARAMETERS];
  pad_arguments(padded, arguments, count);
  return target->builtin->run(engine, padded);
}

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

static void go_indirect(Node *node) {
  CallCache *cache = node->call.cache;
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

static DirectCall *find_entry(const Node *node, const Function *function) {
  CallCache *cache = node->call.cache;
  for (int i = 0; cache && i < cache->count; i++)
    if (cache->entries[i].function == function) return &cache->entries[i];
  return NULL;
}

// Rewrites the node for a callee that has no entry, or has the stale entry `entry`.
static DirectCall *link_call(Target *caller, Node *node, const Value *operands, DirectCall *entry) {
  Rewrite rewrite = begin_rewrite(caller, node, operands, (int)node->child_count);
  rewrite.is_link = true;
  if (!node->call.cache) node->call.cache = NEW(CallCache);
  CallCache *cache = node->call.cache;
  if (entry ? ++cache->relinks > MAX_RELINKS : cache->count == MAX_CACHED_CALLEES) {
    go_indirect(node);
    entry = NULL;
  } else {
    if (!entry) entry = &cache->entries[cache->count++];
    bind_entry(entry, caller, as_function(operands[0]));
    if (is_new(entry->target)) start_allocation_site(caller, node);
    node->state = SAW_DIRECT;
    const Builtin *builtin = node_builtin(node);
    Value arguments[MAX_BUILTIN_PARAMETERS];
    pad_arguments(arguments, operands + 1, (int)node->child_count - 1);
    if (builtin) node->state |= builtin_cases(builtin, arguments);
  }
  end_rewrite(&rewrite);
  return entry;
}

ALWAYS_INLINE Value run_builtin(Node *node, Frame *frame, const Builtin *builtin,
                                const Value *arguments) {
  Engine *engine = frame->target->engine;
  engine->top_frame = frame;
  engine->acting_node = node;
  engine->depth = frame->depth;
  Value result = builtin->run(engine, arguments);
  if (UNLIKELY(result == VALUE_FAILED)) throw_failure(engine, frame, node);
  return result;
}

ALWAYS_INLINE void profile_arguments(Node *node, Frame *frame, const Builtin *builtin,
                                     const Value *arguments) {
  unsigned cases = builtin_cases(builtin, arguments);
  if (UNLIKELY(cases & ~node->state) && !(node->state & SAW_GENERIC))
    add_cases(frame->target, node, cases, arguments, builtin->parameter_count);
}

static Value call_builtin(Node *node, Frame *frame, const Target *target, const Value *operands) {
  Value arguments[MAX_BUILTIN_PARAMETERS];
  pad_arguments(arguments, operands + 1, (int)node->child_count - 1);
  if (node_builtin(node)) profile_arguments(node, frame, target->builtin, arguments);
  if (is_new(target) && node->child_count == 1 && node->state & SAW_DIRECT)
    return allocate_at_site(node, frame);
  return run_builtin(node, frame, target->builtin, arguments);
}

Value perform_call(Node *node, Frame *frame, const Value *operands) {
  Engine *engine = frame->target->engine;
  Target *target = is_function(operands[0]) ? as_function(operands[0])->target : NULL;
  if (UNLIKELY(!target || (!target->body && !target->builtin && !target_body(target)))) {
    fail_undefined_function(engine, operands[0]);
    throw_failure(engine, frame, node);
  }
  DirectCall *entry = find_entry(node, target->function);
  if (UNLIKELY(entry ? target_is_stale(entry->target) : !(node->state & SAW_INDIRECT)))
    entry = link_call(frame->target, node, operands, entry);
  *(entry ? &entry->count : &node->call.cache->indirect_count) += frame->profiling;
  if (engine->hooks.performed) engine->hooks.performed(engine, node);
  if (target->builtin) return call_builtin(node, frame, target, operands);
  return enter((Frame){frame, node, entry ? entry->target : target, frame->depth + 1, 1},
               operands + 1, (int)node->child_count - 1);
}

// The slow path of the executors below. Even an argument may have changed the callee.
__attribute__((noinline)) static Value perform_again(Node *node, Frame *frame, Value callee,
                                                     const Value *arguments) {
  Value operands[MAX_FAST_ARGUMENTS + 1] = {callee};
  for (uint32_t i = 1; arguments && i < node->child_count; i++)
    operands[i] = arguments[i - 1];
  return perform_call(node, frame, operands);
}

// The target that the node has ready for a callee, and the counter of such calls; or NULL.
ALWAYS_INLINE Target *bound_target(Node *node, Value callee, bool is_named, uint64_t **counter) {
  CallCache *cache = node->call.cache;
  if (UNLIKELY(node->state & SAW_INDIRECT)) {
    *counter = &cache->indirect_count;
    return is_function(callee) ? as_function(callee)->target : NULL;
  }
  DirectCall *entry = is_named ? cache->entries : find_entry(node, as_function(callee));
  if (!entry) return NULL;
  *counter = &entry->count;
  return entry->target;
}

// The common call: to a function with a small frame, with an argument for each parameter.
ALWAYS_INLINE Value call_quickly(Node *node, Frame *frame, bool is_named, int count) {
  union {
    Frame frame;
    char room[sizeof(Frame) + SMALL_FRAME_SLOTS * sizeof(Value)];
  } storage;
  Frame *inner = &storage.frame;
  Value callee = is_named ? node->children[0]->constant : evaluate(node->children[0], frame);
#pragma GCC unroll 5
  for (int i = 0; i < count; i++)
    inner->slots[i] = evaluate(node->children[i + 1], frame);
  uint64_t *counter;
  Target *target = bound_target(node, callee, is_named, &counter);
  if (LIKELY(target && target->quick_arity == count)) {
    *inner = (Frame){frame, node, target, frame->depth + 1, 1};
    // A stale target's alarm is always due.
    bool is_plain = !needs_care(inner);
    if (LIKELY(is_plain) || !target_is_stale(target)) {
      *counter += frame->profiling;
      return LIKELY(is_plain) ? interpret(inner) : enter_with_care(inner);
    }
  }
  return perform_again(node, frame, callee, count ? inner->slots : NULL);
}

#define FAST_CALLS(X) X(0) X(1) X(2) X(3) X(4) X(5)
#define X(count)                                                      \
  static Value execute_named_call_##count(Node *node, Frame *frame) { \
    return call_quickly(node, frame, true, count);                    \
  }                                                                   \
  static Value execute_call_##count(Node *node, Frame *frame) {       \
    return call_quickly(node, frame, false, count);                   \
  }
FAST_CALLS(X)
#undef X

// A builtin called by name, with no spare arguments. `id` is BUILTIN_COUNT for any other than the
// few that are worth an executor of their own.
ALWAYS_INLINE Value call_named_builtin(Node *node, Frame *frame, BuiltinId id, uint32_t count) {
  const Target *target = node->call.cache->entries[0].target;
  Value arguments[MAX_BUILTIN_PARAMETERS] = {VALUE_NULL, VALUE_NULL, VALUE_NULL};
  for (uint32_t i = 0; i < count; i++)
    arguments[i] = evaluate(node->children[i + 1], frame);
  if (UNLIKELY(target_is_stale(target)))
    return perform_again(node, frame, node->children[0]->constant, arguments);
  node->call.cache->entries[0].count += frame->profiling;
  if (id == BUILTIN_is_null) return from_bool(arguments[0] == VALUE_NULL);
  if (id == BUILTIN_new) return allocate_at_site(node, frame);
  if (id == BUILTIN_length && is_array(arguments[0]) && node->state & SAW_ARRAY)
    return as_array(arguments[0])->size;
  profile_arguments(node, frame, target->builtin, arguments);
  return run_builtin(node, frame, target->builtin, arguments);
}

static Value execute_new(Node *node, Frame *frame) {
  return call_named_builtin(node, frame, BUILTIN_new, 0);
}

static Value execute_is_null(Node *node, Frame *frame) {
  return call_named_builtin(node, frame, BUILTIN_is_null, 1);
}

static Value execute_length(Node *node, Frame *frame) {
  return call_named_builtin(node, frame, BUILTIN_length, 1);
}

static Value execute_builtin(Node *node, Frame *frame) {
  return call_named_builtin(node, frame, BUILTIN_COUNT, node->child_count - 1);
}

static Executor builtin_executor(BuiltinId id, int count) {
  if (id == BUILTIN_new && count == 0) return execute_new;
  if (id == BUILTIN_is_null && count == 1) return execute_is_null;
  if (id == BUILTIN_length && count == 1) return execute_length;
  return count <= MAX_BUILTIN_PARAMETERS ? execute_builtin : NULL;
}

Executor call_executor(const Node *node) {
#define X(count) {execute_call_##count, execute_named_call_##count},
  static const Executor by_count[][2] = {FAST_CALLS(X)};
#undef X
  bool is_named = node->children[0]->kind == NODE_FUNCTION;
  int count = (int)node->child_count - 1;
  if (is_named && node_builtin(node)) return builtin_executor(node_builtin(node)->id, count);
  return count <= MAX_FAST_ARGUMENTS ? by_count[count][is_named] : NULL;
}
