// Calls: inlined as the plan says, direct through the callee's entry, or indirect.
//
// A direct call does not check that its callee is still current, since a redefinition throws the
// code away. What every real call checks, once it returns, is whether that has happened.
#include "interp/tree/execute.h"
#include "jit/translate/translate.h"
#include "jit/trial.h"

static int argument_count(const Builder *b) {
  return (int)b->node->child_count - 1;
}

static Ref argument(Builder *b, int index) {
  return index < argument_count(b) ? operand(b, index + 1) : constant_value(b, VALUE_NULL);
}

static void tally(Builder *b, Ref original, size_t counter) {
  if (b->profile->instruments.counts_calls)
    add_to_counter(
        b, (Address){ALIAS_UNTRACKED, original, NONE, (int32_t)(offsetof(Target, tally) + counter)},
        1);
}

static Ref inline_call(Builder *b, const Call *call) {
  Node *site = b->node;
  const Target *target = call->target;
  tally(b, constant_address(b, target->original), offsetof(CallTally, inlined));
  tally_tier(b, target);
  count_progress(b);
  Ref *arguments = ARENA_TAKE(b->arena, Ref, target->parameter_count);
  for (int i = 0; i < target->parameter_count; i++)
    arguments[i] = argument(b, i);
  Ref closure = operand(b, 0);
  drop_operands(b);
  forget_dead_variables(b, site);

  Scope scope = {.caller = b->scope, .call = call, .base = b->state.stack.count};
  if (b->scope->test && b->scope->test->node == site) scope.result = b->scope->test;
  Node *finished = b->finished;
  uint64_t *counter = b->counter;
  b->scope = &scope;
  b->otherwise = NULL;
  for (int i = 0; i < target->parameter_count; i++)
    push(b, arguments[i]);
  push_variables(b, closure);
  translate_statement(b, target->body);
  if (is_reachable(b)) {
    b->state.stack.count = scope.base;
    push(b, constant_value(b, VALUE_NULL));
  }
  b->scope = scope.caller;
  b->node = site;
  b->finished = finished;
  b->counter = counter;
  arrive_at(b, &scope.returns);
  return NONE;
}

// The last step of every call that may run guest code.
static Ref call_out(Builder *b, Ref function, const Ref *arguments, int count) {
  b->makes_calls = true;
  Ref result = emit_call(b, function, arguments, count, type_of_kinds(KIND_ANY));
  forget_memory(b, ALL_MUTABLE);
  withdraw_frames(b);
  drop_operands(b);
  push_call_result(b, result, type_of_kinds(KIND_VALUE));
  return NONE;
}

// Passes `count` arguments to the target, or with NONE to the code being compiled.
static Ref call_entry(Builder *b, Ref target, bool is_self, int count) {
  Ref arguments[REGISTER_ARGUMENTS + 1] = {target};
  for (int i = 0; i < count; i++) {
    Ref value = as_word(b, argument(b, i));
    if (i < REGISTER_ARGUMENTS)
      arguments[i + 1] = value;
    else
      store(b, OP_STORE, fixed_address(b, &b->engine->extra_arguments[i]), value);
  }
  publish_frames(b);
  int index = count <= REGISTER_ARGUMENTS ? count : REGISTER_ARGUMENTS + 1;
  Address entry = {ALIAS_UNTRACKED, target, NONE, (int32_t)offsetof(Target, entry_points[index])};
  return call_out(b, is_self ? NONE : load(b, OP_LOAD, entry, type_of_kinds(KIND_ADDRESS)),
                  arguments, 1 + (count < REGISTER_ARGUMENTS ? count : REGISTER_ARGUMENTS));
}

static Ref spill_arguments(Builder *b, int count, bool publishes) {
  Ref *arguments = ARENA_TAKE(b->arena, Ref, count);
  for (int i = 0; i < count; i++)
    arguments[i] = as_word(b, argument(b, i));
  return spill_values(b, arguments, count, publishes ? publish_frames(b) : 0);
}

static Type builtin_result(const Builtin *builtin) {
  switch (builtin->result) {
  case RETURNS_BOOL: return type_of_kinds(KIND_BOOL);
  case RETURNS_SIZE: return int_type(0, MAX_STRING_SIZE);
  case RETURNS_STRING: return type_of_kinds(KIND_STRING);
  case RETURNS_ARRAY:
  case RETURNS_NEW_ARRAY: return type_of_kinds(KIND_ARRAY);
  case RETURNS_NEW_OBJECT: return type_of_kinds(KIND_OBJECT);
  default: return type_of_kinds(KIND_VALUE);
  }
}

Ref call_builtin(Builder *b, const Builtin *builtin) {
  bool runs_anything = builtin->effect == CHANGES_ANYTHING;
  Ref function = constant_address(b, builtin->run);
  Ref arguments[] = {constant_address(b, b->engine),
                     spill_arguments(b, builtin->parameter_count, runs_anything)};
  if (runs_anything) return call_out(b, function, arguments, 2);
  Ref result = emit_call(b, function, arguments, 2, type_of_kinds(KIND_ANY));
  if (builtin->effect == CHANGES_ARRAYS) forget_memory(b, ARRAY_ALIASES);
  if (builtin->effect == CHANGES_SHAPES) forget_memory(b, SHAPE_ALIASES);
  drop_operands(b);
  push_call_result(b, result, builtin_result(builtin));
  return NONE;
}

static void pass_closure(Builder *b) {
  store(b, OP_STORE, fixed_address(b, &b->engine->called_closure), operand(b, 0));
}

static Ref call_directly(Builder *b, Target *target) {
  if (target->builtin) return translate_builtin(b, target->builtin);
  if (b->watch) watch_call(b, target);
  const Call *inlined = plan_inlined_call(b->scope->call, b->node, target);
  if (inlined) return inline_call(b, inlined);
  tally(b, constant_address(b, target->original), offsetof(CallTally, direct));
  if (target->has_captures) pass_closure(b);
  const Unit *unit = b->compilation->unit;
  return call_entry(b, constant_address(b, target), !unit->loop && target == unit->target,
                    target->parameter_count);
}

static void call_indirectly(Builder *b) {
  require_kind(b, operand(b, 0), KIND_FUNCTION);
  if (!is_reachable(b)) return;
  pass_closure(b);
  Ref function = operand(b, 0);
  Ref target = load(b, OP_LOAD, FIELD(ALIAS_UNTRACKED, function, Function, target),
                    type_of_kinds(KIND_ADDRESS));
  if (b->profile->instruments.counts_calls) {
    Address original = {ALIAS_UNTRACKED, target, NONE, offsetof(Target, original)};
    tally(b, load(b, OP_LOAD, original, type_of_kinds(KIND_ADDRESS)),
          offsetof(CallTally, indirect));
  }
  int count = argument_count(b);
  if (count <= REGISTER_ARGUMENTS)
    call_entry(b, target, false, count);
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

// Any closure of a function expression will do. What is no function matches no later entry either.
static Ref is_call_of(Builder *b, const Function *function) {
  Ref callee = operand(b, 0);
  if (!function->is_expression) return identical(b, callee, constant_value(b, from_cell(function)));
  Label *otherwise = b->otherwise;
  b->otherwise = NULL;
  require_kind(b, callee, KIND_FUNCTION);
  b->otherwise = otherwise;
  if (!is_reachable(b)) return constant_bool(b, false);
  return emit(b, OP_EQUAL, closure_target(b, callee), target_as_field(b, function->target));
}

void translate_call(Builder *b) {
  if (b->node->state & SAW_INDIRECT) return call_indirectly(b);
  const DirectCall *entries[MAX_CACHED_CALLEES];
  uint64_t remaining = 0;
  int count = order_entries(b->node->call.cache, entries, &remaining);
  Dispatch dispatch = {.cases_left = count};
  for (int i = 0; i < count && begin_case(b, &dispatch); remaining -= entries[i++]->count) {
    Ref matches = is_call_of(b, entries[i]->function);
    if (b->otherwise)
      branch_unless(b, matches, b->otherwise, share_of(entries[i]->count, remaining));
    else
      require(b, matches);
    if (is_reachable(b)) end_case(b, &dispatch, call_directly(b, entries[i]->target));
  }
  end_dispatch(b, &dispatch);
}
