// Calls: inlined as the plan says, direct through the callee's entry point, or indirect.
//
// A call node's inline cache lists the callees that it has met, and each becomes a case: a test of
// the callee, and then its call. A node that has met too many is megamorphic, and calls indirectly.
//
// A direct call does not check that its callee is still current, since a redefinition invalidates
// the code. What every real call checks, once it returns, is whether that has happened.
#include "interp/tree/crossing.h"
#include "jit/operations/operations.h"
#include "jit/translate/conditions.h"
#include "jit/translate/instrumentation.h"
#include "jit/translate/loops.h"
#include "jit/trial.h"

#include <sys/param.h>

// Operand 0 is the callee.
static int argument_count(const Builder *b) {
  return (int)b->node->child_count - 1;
}

static Ref argument(Builder *b, int index) {
  return index < argument_count(b) ? operand(b, index + 1) : constant_value(b, VALUE_NULL);
}

// Inlining is just translating the callee's tree here, in a scope of its own. Its parameters are
// the arguments' Refs, so all that is known about those carries over.
static void inline_call(Builder *b, const Call *call) {
  Node *site = b->node, *finished = b->finished;
  uint64_t *counter = b->counter;
  const Target *target = call->target;
  count_inlined_call(b, target);
  Ref *arguments = ARENA_TAKE(b->arena, Ref, target->parameter_count);
  for (int i = 0; i < target->parameter_count; i++)
    arguments[i] = argument(b, i);
  Ref closure = operand(b, 0);
  drop_operands(b);
  forget_dead_variables(b, site);

  Scope scope = {.caller = b->scope, .call = call, .base = b->state.stack.count};
  if (b->scope->test && b->scope->test->node == site) scope.result = b->scope->test;
  b->scope = &scope;
  for (int i = 0; i < target->parameter_count; i++)
    push(b, arguments[i]);
  push_variables(b, closure);
  translate_statement(b, target->body);
  b->state.stack.count = scope.base;
  push(b, constant_value(b, VALUE_NULL)); // For a path that runs off the end.

  b->scope = scope.caller;
  b->node = site;
  b->finished = finished;
  b->counter = counter;
  arrive_at(b, &scope.returns);
}

void call_out(Builder *b, Ref function, const Ref *arguments, int count) {
  b->makes_calls |= is_reachable(b);
  Ref result = emit_call(b, function, arguments, count, type_of_kinds(KIND_ANY));
  forget_memory(b, ALL_MUTABLE);
  withdraw_frames(b);
  set_call_result(b, result, type_of_kinds(KIND_VALUE));
}

// A target has an entry point for each number of arguments, which leads to its best code so far.
static void call_entry_point(Builder *b, Ref target, bool is_this_code, int count) {
  Ref arguments[REGISTER_ARGUMENTS + 1] = {target};
  for (int i = 0; i < count; i++) {
    Ref value = as_word(b, argument(b, i));
    if (i < REGISTER_ARGUMENTS)
      arguments[i + 1] = value;
    else
      store(b, OP_STORE, fixed_address(b, &b->engine->extra_arguments[i]), value);
  }
  publish_frames(b);
  int index = MIN(count, REGISTER_ARGUMENTS + 1);
  Address entry = {ALIAS_UNTRACKED, target, NONE, (int32_t)offsetof(Target, entry_points[index])};
  Ref code = is_this_code ? THIS_CODE : load(b, OP_LOAD, entry, type_of_kinds(KIND_ADDRESS));
  call_out(b, code, arguments, 1 + MIN(count, REGISTER_ARGUMENTS));
}

Ref spill_arguments(Builder *b, int count, bool publishes_frames) {
  Ref *arguments = ARENA_TAKE(b->arena, Ref, count);
  for (int i = 0; i < count; i++)
    arguments[i] = as_word(b, argument(b, i));
  return spill_values(b, arguments, count, publishes_frames ? publish_frames(b) : 0);
}

static void pass_closure(Builder *b) {
  store(b, OP_STORE, fixed_address(b, &b->engine->called_closure), operand(b, 0));
}

static void call_directly(Builder *b, Target *target) {
  if (target->builtin) return translate_builtin(b, target->builtin);
  if (b->trial) watch_call(b, target);
  const Call *inlined = plan_inlined_call(b->scope->call, b->node, target);
  if (inlined) return inline_call(b, inlined);
  count_direct_call(b, target);
  if (target->has_captures) pass_closure(b);
  const Unit *unit = b->compilation->unit;
  call_entry_point(b, constant_address(b, target), !unit->loop && target == unit->target,
                   target->parameter_count);
}

static void call_indirectly(Builder *b) {
  require_kind(b, operand(b, 0), KIND_FUNCTION, OR_EXIT);
  pass_closure(b);
  Ref target = load(b, OP_LOAD, FIELD(ALIAS_UNTRACKED, operand(b, 0), Function, target),
                    type_of_kinds(KIND_ADDRESS));
  count_indirect_call(b, target);
  int count = argument_count(b);
  if (count <= REGISTER_ARGUMENTS)
    call_entry_point(b, target, false, count);
  else
    call_out(b, constant_address(b, call_target),
             (Ref[]){target, spill_arguments(b, count, true), constant_raw(b, count)}, 3);
}

// The current entries, most frequent first. Returns their number.
static int order_entries(const CallCache *cache, const DirectCall **ordered, uint64_t *total) {
  int count = 0;
  for (const DirectCall *entry = cache->entries; entry < cache->entries + cache->count; entry++) {
    if (target_is_replaced(entry->target)) continue;
    int place = count++;
    for (; place > 0 && ordered[place - 1]->count < entry->count; place--)
      ordered[place] = ordered[place - 1];
    ordered[place] = entry;
    *total += entry->count;
  }
  return count;
}

// Any closure of a function expression will do. A callee that is no function can exit at once,
// since it would match no later entry either.
static Ref is_call_of(Builder *b, const Function *function) {
  Ref callee = operand(b, 0);
  if (!function->is_expression) return identical(b, callee, constant_value(b, from_cell(function)));
  require_kind(b, callee, KIND_FUNCTION, OR_EXIT);
  return has_target(b, callee, function->target);
}

void translate_call(Builder *b) {
  if (b->node->state & SAW_INDIRECT) return call_indirectly(b);
  const DirectCall *entries[MAX_CACHED_CALLEES];
  uint64_t remaining = 0;
  int count = order_entries(b->node->call.cache, entries, &remaining);
  Dispatch dispatch = {.count = count};
  for (int i = 0; i < count && next_case(b, &dispatch); remaining -= entries[i++]->count) {
    Ref matches = is_call_of(b, entries[i]->function);
    if (dispatch.otherwise == OR_EXIT)
      require(b, matches, OR_EXIT);
    else
      branch_unless(b, matches, dispatch.otherwise, share_of(entries[i]->count, remaining));
    if (is_reachable(b)) call_directly(b, entries[i]->target);
  }
  end_dispatch(b, &dispatch);
}
