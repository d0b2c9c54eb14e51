// Call nodes.
//
// A site starts as a direct call, bound to the first function that it meets. Other callees extend
// it into a short chain of direct calls; past that, it becomes an indirect call. A redefinition
// makes an entry stale, and a site that meets too many of those also goes indirect.
#include "interp/tree/allocation.h"
#include "interp/tree/cases.h"
#include "interp/tree/execute.h"

#include <alloca.h>

enum { MAX_RELINKS = 3, SMALL_FRAME_SLOTS = 12, MAX_FAST_ARGUMENTS = 5 };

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
  if (target->body)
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
  if (UNLIKELY(!target || (!target->body && !target->builtin))) {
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

// For when the callee has changed since the executor was chosen, perhaps by an argument.
__attribute__((noinline)) static Value perform_again(Node *node, Frame *frame,
                                                     const Value *arguments) {
  Value operands[MAX_FAST_ARGUMENTS + 1] = {node->children[0]->constant};
  for (uint32_t i = 1; arguments && i < node->child_count; i++)
    operands[i] = arguments[i - 1];
  return perform_call(node, frame, operands);
}

// The common call: a named function with a small frame, and an argument for each parameter.
ALWAYS_INLINE Value call_by_name(Node *node, Frame *frame, int count) {
  union {
    Frame frame;
    char room[sizeof(Frame) + SMALL_FRAME_SLOTS * sizeof(Value)];
  } storage;
  Frame *callee = &storage.frame;
  DirectCall *entry = node->call.cache->entries;
  Target *target = entry->target;
#pragma GCC unroll 5
  for (int i = 0; i < count; i++)
    callee->slots[i] = evaluate(node->children[i + 1], frame);
  *callee = (Frame){frame, node, target, frame->depth + 1, 1};
  // A stale target's alarm is always due.
  bool is_plain = !needs_care(callee);
  if (UNLIKELY(entry->target != target || (!is_plain && target_is_stale(target))))
    return perform_again(node, frame, count ? callee->slots : NULL);
  entry->count += frame->profiling;
  return LIKELY(is_plain) ? interpret(callee) : enter_with_care(callee);
}

#define FAST_CALLS(X) X(0) X(1) X(2) X(3) X(4) X(5)
#define X(count)                                                \
  static Value execute_call_##count(Node *node, Frame *frame) { \
    return call_by_name(node, frame, count);                    \
  }
FAST_CALLS(X)
#undef X

// A builtin called by name, with no spare arguments.
static Value execute_builtin(Node *node, Frame *frame) {
  const Target *target = node->call.cache->entries[0].target;
  Value arguments[MAX_BUILTIN_PARAMETERS] = {VALUE_NULL, VALUE_NULL, VALUE_NULL};
  for (uint32_t i = 1; i < node->child_count; i++)
    arguments[i - 1] = evaluate(node->children[i], frame);
  if (UNLIKELY(target_is_stale(target))) return perform_again(node, frame, arguments);
  node->call.cache->entries[0].count += frame->profiling;
  if (target->builtin->id == BUILTIN_is_null) return from_bool(arguments[0] == VALUE_NULL);
  if (is_new(target) && node->child_count == 1) return allocate_at_site(node, frame);
  profile_arguments(node, frame, target->builtin, arguments);
  return run_builtin(node, frame, target->builtin, arguments);
}

Executor call_executor(const Engine *engine, const Node *node) {
#define X(count) execute_call_##count,
  static const Executor by_count[] = {FAST_CALLS(X)};
#undef X
  if (node->children[0]->kind != NODE_FUNCTION || node->state & SAW_INDIRECT) return NULL;
  const Target *target = node->call.cache->entries[0].target;
  int count = (int)node->child_count - 1;
  if (target->builtin) return count <= MAX_BUILTIN_PARAMETERS ? execute_builtin : NULL;
  bool is_common = count == target->parameter_count && count <= MAX_FAST_ARGUMENTS &&
                   target->slot_count <= SMALL_FRAME_SLOTS && !target->has_unset_reads &&
                   !engine->inspects_frames;
  return is_common ? by_count[count] : NULL;
}
