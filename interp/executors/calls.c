// An optimization, which a first reading can skip: fast executors for calls.
//
// They do what perform_call() does on a hit in the inline cache, but evaluate the arguments
// straight into the callee's frame. There is one for each number of arguments, and for each answer
// to two questions: is the callee a function's name, and does an argument make a call of its own?
#include "interp/executors/executors.h"
#include "interp/tree/allocation.h"
#include "interp/tree/builtin_calls.h"
#include "interp/tree/call_site.h"
#include "interp/tree/crossing.h"
#include "interp/tree/enter.h"
#include "interp/tree/stale.h"

enum { MAX_FAST_ARGUMENTS = REGISTER_ARGUMENTS };

// The slow path of the executors below, for a miss in the cache or a callee that was redefined.
__attribute__((noinline)) static Value perform_again(Node *node, Frame *frame, Value callee,
                                                     Value *arguments, size_t room) {
  Value operands[MAX_FAST_ARGUMENTS + 1] = {callee};
  for (uint32_t i = 1; i < node->child_count; i++)
    operands[i] = arguments[i - 1];
  memset(arguments, 0, room * sizeof(Value)); // It stays on the stack during the call.
  return perform_call(node, frame, operands);
}

// The target that the node has ready for a callee, and the counter of such calls; or NULL.
ALWAYS_INLINE Target *bound_target(Node *node, Value callee, bool is_named, uint64_t **counter) {
  CallCache *cache = node->call.cache;
  if (!is_named && UNLIKELY(!is_function(callee))) return NULL;
  if (UNLIKELY(node->state & SAW_INDIRECT)) {
    *counter = &cache->indirect_count;
    return as_function(callee)->target;
  }
  DirectCall *entry = is_named ? cache->entries : find_direct_call(node, function_of(callee));
  if (!entry) return NULL;
  *counter = &entry->count;
  return entry->target;
}

// Most callees that are not named are the one method that their site has met.
ALWAYS_INLINE Value evaluate_callee(Node *node, Frame *frame) {
  if (node->execute != execute_read_inherited) return evaluate(node, frame);
  Value receiver = evaluate(node->children[0], frame);
  const ShapeEntry *first = node->property.cache->entries;
  return LIKELY(has_shape(receiver, first->shape) && first->method)
             ? first->method
             : read_cached_property(node, frame, receiver);
}

// enter_slowly() for a small frame that can call code. With a constant `count`, it costs about as
// much as interpreting one operator.
ALWAYS_INLINE Value enter_code_fast(Frame *frame, int count, Pause *pause) {
  begin_pause(frame->target->engine, pause, frame);
  Value first[REGISTER_ARGUMENTS] = {0};
#pragma GCC unroll 5
  for (int i = 0; i < count; i++)
    first[i] = frame->slots[i];
  hand_over_closure(frame);
  wipe_words(frame->slots, SMALL_FRAME_SLOTS);
  Value result =
      call_code(frame->target->code, frame, first[0], first[1], first[2], first[3], first[4]);
  end_pause(frame->target->engine, pause);
  return result;
}

// The common call: to a function with a small frame, with an argument for each parameter. If it
// `nests`, the frame waits half made while an argument's call runs, so it is wiped first. That and
// the other wiping here keep stale words from the collector; see stale.c.
ALWAYS_INLINE Value call_fast(Node *node, Frame *frame, bool is_named, bool nests, int count) {
  SmallFrame storage;
  Pause pause; // Only a call to machine code fills it in; for others it would be a gap.
  wipe_words(&pause, sizeof pause / sizeof(Value));
  Frame *inner = &storage.frame;
  if (nests) wipe_words(&storage, sizeof storage / sizeof(Value));
  Value callee = is_named ? node->children[0]->constant : evaluate_callee(node->children[0], frame);
#pragma GCC unroll 5
  for (int i = 0; i < count; i++)
    inner->slots[i] = evaluate(node->children[i + 1], frame);
  uint64_t *counter;
  Target *target = bound_target(node, callee, is_named, &counter);
  if (LIKELY(target && target->fast_arity == count)) {
    *inner = (Frame){frame, node, target, frame->depth + 1, 1};
    if (!is_named && target->has_captures) inner->slots[count] = callee;
    // A target that is replaced or has code has a `hook_at` of 0, so this one test finds those too.
    bool is_plain = !needs_slow_entry(inner);
    if (UNLIKELY(!is_plain) && can_call_code(inner)) {
      *counter += frame->profiling;
      return enter_code_fast(inner, count, &pause);
    }
    if (LIKELY(is_plain) || !target_is_replaced(target)) {
      *counter += frame->profiling;
      return LIKELY(is_plain) ? interpret(inner) : enter_slowly(inner);
    }
  }
  *inner = (Frame){0};
  return perform_again(node, frame, callee, inner->slots, SMALL_FRAME_SLOTS);
}

#define FAST_CALLS(X) X(0) X(1) X(2) X(3) X(4) X(5)
#define FAST_CALL(name, is_named, nests, count)                     \
  static Value execute_##name##_##count(Node *node, Frame *frame) { \
    return call_fast(node, frame, is_named, nests, count);          \
  }
#define X(count)                              \
  FAST_CALL(call, false, false, count)        \
  FAST_CALL(named_call, true, false, count)   \
  FAST_CALL(nesting_call, false, true, count) \
  FAST_CALL(named_nesting_call, true, true, count)
FAST_CALLS(X)
#undef X

// A builtin called by name, with no spare arguments. `id` is BUILTIN_COUNT for any other than the
// few that are worth an executor of their own.
ALWAYS_INLINE Value call_named_builtin(Node *node, Frame *frame, BuiltinId id, uint32_t count) {
  const Target *target = node->call.cache->entries[0].target;
  Value arguments[MAX_BUILTIN_PARAMETERS] = {VALUE_NULL, VALUE_NULL, VALUE_NULL};
  for (uint32_t i = 0; i < count; i++)
    arguments[i] = evaluate(node->children[i + 1], frame);
  if (UNLIKELY(target_is_replaced(target)))
    return perform_again(node, frame, node->children[0]->constant, arguments,
                         MAX_BUILTIN_PARAMETERS);
  node->call.cache->entries[0].count += frame->profiling;
  if (id == BUILTIN_is_null) return from_bool(arguments[0] == VALUE_NULL);
  if (id == BUILTIN_new)
    return count ? allocate_child_at_site(node, frame, arguments[0])
                 : allocate_at_site(node, frame);
  if (id == BUILTIN_length && is_array(arguments[0])) {
    const Array *array = as_array(arguments[0]);
    if (node->state & (array->float_size ? SAW_FLOAT_ARRAY : SAW_ARRAY)) return array_length(array);
  }
  profile_arguments(node, frame, target->builtin, arguments);
  return run_builtin(node, frame, target->builtin, arguments);
}

static Value execute_new(Node *node, Frame *frame) {
  return call_named_builtin(node, frame, BUILTIN_new, 0);
}

static Value execute_new_child(Node *node, Frame *frame) {
  return call_named_builtin(node, frame, BUILTIN_new, 1);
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
  if (id == BUILTIN_new) return count == 0 ? execute_new : count == 1 ? execute_new_child : NULL;
  if (id == BUILTIN_is_null && count == 1) return execute_is_null;
  if (id == BUILTIN_length && count == 1) return execute_length;
  return count <= MAX_BUILTIN_PARAMETERS ? execute_builtin : NULL;
}

static bool has_inner_call(const Node *node) {
  for (uint32_t i = 0; i < node->child_count; i++) {
    const Node *child = node->children[i];
    if ((child->kind == NODE_CALL && !node_builtin(child)) || has_inner_call(child)) return true;
  }
  return false;
}

Executor call_executor(const Node *node) {
#define X(count)                                       \
  {{execute_call_##count, execute_named_call_##count}, \
   {execute_nesting_call_##count, execute_named_nesting_call_##count}},
  static const Executor by_count[][2][2] = {FAST_CALLS(X)};
#undef X
  bool is_named = node->children[0]->kind == NODE_FUNCTION;
  int count = (int)node->child_count - 1;
  if (is_named && node_builtin(node)) return builtin_executor(node_builtin(node)->id, count);
  return count <= MAX_FAST_ARGUMENTS ? by_count[count][has_inner_call(node)][is_named] : NULL;
}
