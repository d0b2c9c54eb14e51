// A policy written in SL runs in an engine of its own, in the interpreter, and drives the greedy
// loop through two functions:
//
//   parameters()    optional; an object of the parameters' defaults
//   decide(call, p) a number, the call's priority; a string, the reason to refuse it; or an object
//                   with a `priority`, and the `calls` below this one that are to come with it
//
// decide() is asked when a call is found, and again at its turn, as the budget used has grown. It
// gets the same `p` for the whole run, and may keep there what it likes.
#include "profile/policies/script.h"

#include "interp/builtins/builtins.h"
#include "interp/tree/execute.h"
#include "interp/values/array.h"
#include "interp/values/operations.h"
#include "profile/inlining_options.h"
#include "profile/policies/script_calls.h"
#include "profile/policies/script_state.h"

#include <math.h>
#include <stdlib.h>

// Calls plus loop iterations for one answer.
enum { MAX_STEPS = 100000, MAX_SCRIPT_DEPTH = 1000 };

typedef struct Script {
  Policy policy; // First, so that a plan's policy leads here.
  Engine *engine;
  Source *source;
  Function *decide;
  int steps;
  Value state; // The run's `p`; 0 until it is needed.

  // While a plan is being made.
  Value p;
  CallObjects calls;
} Script;

typedef struct Answer {
  double priority;
  CallList companions; // To be inlined with the call.
} Answer;

static void take_step(Engine *engine, Frame *frame, Node *node) {
  Script *script = (Script *)engine->profile;
  if (++script->steps <= MAX_STEPS) return;
  fail(engine, "No answer after %d calls and loop iterations", MAX_STEPS);
  throw_failure(engine, frame, node);
}

// These hooks never move `hook_at`, so they see every call and iteration.
static Value on_call(Frame *frame) {
  if (frame->site) take_step(frame->target->engine, frame->caller, frame->site);
  return interpret(frame);
}

static Value on_loop(Frame *frame, Node *loop) {
  take_step(frame->target->engine, frame, loop);
  return VALUE_CONTINUE;
}

static Value on_missing_property(Engine *engine, Value object, String *name) {
  Script *script = (Script *)engine->profile;
  return read_costly_property(&script->calls, object, string_text(name));
}

static const char *failure_report(const Script *script) {
  Engine *engine = script->engine;
  if (engine->error.ending == ENDING_EXIT)
    return format_text("Error in policy %s: a policy may not call exit()", script->policy.name);
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  write_error(engine, stream);
  fclose(stream);
  const char *report =
      format_text("Error in policy %s: %.*s", script->policy.name, (int)size - 1, text);
  free(text);
  return report;
}

static const char *wrong_result(const Script *script, const Function *function, const char *wanted,
                                Value result) {
  const Target *target = function->target;
  const char *excerpt = source_excerpt(target->source, target->position);
  return format_text("Error in policy %s: %s() must return %s, not %s\n%.*s", script->policy.name,
                     target_name(target), wanted, describe_value(script->engine, result),
                     (int)strlen(excerpt) - 1, excerpt);
}

static String *symbol(Engine *engine, const char *text) {
  return intern(engine, text, strlen(text));
}

static void set_parameter(const Script *script, Value p, int index, double value) {
  const Parameter *parameter = &script->policy.parameters[index];
  write_property(script->engine, p, symbol(script->engine, parameter->name),
                 parameter->is_real ? from_float(value) : from_int((int64_t)value));
}

static Value state_of_run(Script *script, const double *values) {
  if (script->state) return script->state;
  script->state = keep_value(object_new(MAX_OBJECT_CAPACITY, 0));
  for (int i = 0; i < script->policy.parameter_count; i++)
    set_parameter(script, script->state, i, values[i]);
  return script->state;
}

// A plan that is made again starts from what the first one had, and leaves the run's state alone.
static Value state_for(Script *script, Plan *plan, const double *values) {
  if (!plan->original) {
    Value state = state_of_run(script, values);
    if (plan->inlining->plans_again) plan->policy_state = copy_state(script->engine, state);
    return state;
  }
  Value state = copy_state(script->engine, plan->original->policy_state);
  for (int i = 0; i < script->policy.parameter_count; i++)
    if (values[i] != plan->original->inlining->values[i])
      set_parameter(script, state, i, values[i]);
  return state;
}

// NaN for anything but a number.
static double number_of(Engine *engine, Value value) {
  if (!is_int(value) && !is_float(value) && !has_shape(value, SHAPE_BIG_INT)) return NAN;
  return as_float(builtin_to_float(engine, &value));
}

static Value run(Script *script, Function *function, const Value *arguments, int count) {
  script->steps = 0;
  return engine_call(script->engine, function, arguments, count);
}

// Null if the object has no such property.
static Value property_of(Engine *engine, Value object, const char *name) {
  String *key = symbol(engine, name);
  bool has = object_has(engine, as_object(object), from_cell(key)) == VALUE_TRUE;
  return has ? read_property(engine, object, key) : VALUE_NULL;
}

static bool is_within(const Call *call, const Call *top) {
  while (call && call != top)
    call = call->parent;
  return call != NULL;
}

static CallList read_companions(Script *script, Plan *plan, const Call *call, Value calls) {
  CallList companions = {0};
  if (!is_array(calls))
    plan->error = wrong_result(script, script->decide, "an array as `calls`", calls);
  for (int64_t i = 0; !plan->error && i < as_int(array_length(as_array(calls))); i++) {
    Value element = array_get(as_array(calls), i);
    Call *companion = call_for_object(&script->calls, element);
    if (is_within(companion, call))
      LIST_ADD(companions, companion);
    else
      plan->error = wrong_result(script, script->decide,
                                 "in `calls` only its call and those below it", element);
  }
  return companions;
}

// Refuses the call, if that is the answer.
static Answer ask(Plan *plan, Call *call) {
  Script *script = (Script *)plan->inlining->policy;
  Engine *engine = script->engine;
  if (plan->error) return (Answer){0};
  Value arguments[] = {object_for_call(&script->calls, call), script->p};
  Value result = run(script, script->decide, arguments, 2);
  bool is_group = result != VALUE_FAILED && is_object(result);
  Answer answer = {number_of(engine, is_group ? property_of(engine, result, "priority") : result),
                   {0}};
  if (result == VALUE_FAILED)
    plan->error = failure_report(script);
  else if (is_string(result))
    plan_refuse(plan, call, string_text(as_string(result)));
  else if (isnan(answer.priority))
    plan->error = wrong_result(
        script, script->decide,
        is_group ? "an object with a number as its `priority`" : "a priority or a reason", result);
  else if (is_group)
    answer.companions = read_companions(script, plan, call, property_of(engine, result, "calls"));
  return answer;
}

static double priority_of(Plan *plan, Call *call, const double *values) {
  (void)values;
  return ask(plan, call).priority;
}

// Inlines the call, and first those on the way down to it, unless an override or a cap refuses one.
static void take_companion(Plan *plan, Call *call, const char *reason) {
  if (call->fate != FATE_UNDECIDED) return;
  take_companion(plan, call->parent, reason);
  if (call->parent->fate == FATE_INLINED) plan_accept(plan, call, reason);
}

static void decide_call(Plan *plan, Call *call, const double *values) {
  (void)values;
  Answer answer = ask(plan, call);
  if (plan->error || call->fate != FATE_UNDECIDED) return;
  plan_note(call, "priority", answer.priority);
  plan_accept(plan, call, "highest priority");
  FOR_EACH (companion, answer.companions)
    take_companion(plan, *companion, format_text("taken with %s", target_name(call->target)));
}

static void decide(Plan *plan, const double *values) {
  Script *script = (Script *)plan->inlining->policy;
  script->p = state_for(script, plan, values);
  script->calls = call_objects_new(script->engine, plan);
  decide_greedily(plan, values, (Greedy){priority_of, decide_call});
  script->calls = (CallObjects){.engine = script->engine};
}

static Function *defined_function(Engine *engine, const char *name) {
  Function *function = find_function(engine, symbol(engine, name));
  return function && target_body(function->target) ? function : NULL;
}

// Returns an error's report, or NULL.
static const char *read_parameters(Script *script) {
  Engine *engine = script->engine;
  Function *function = defined_function(engine, "parameters");
  if (!function) return NULL;
  Value object = run(script, function, NULL, 0);
  if (object == VALUE_FAILED) return failure_report(script);
  if (!is_object(object)) return wrong_result(script, function, "an object", object);
  const Array *names = as_array(builtin_keys(engine, &object));
  Parameter *parameters = NEW_ARRAY(Parameter, as_int(names->size) + 1);
  for (int i = 0; i < as_int(names->size); i++) {
    Value value = read_index(engine, object, names->elements[i]);
    parameters[i] = (Parameter){string_text(as_string(names->elements[i])),
                                number_of(engine, value), "", is_float(value)};
    if (strpbrk(parameters[i].name, ",:="))
      return wrong_result(script, function, "names without ',', ':' or '='", names->elements[i]);
    if (!parameter_takes(&parameters[i], parameters[i].initial))
      return wrong_result(script, function, "numbers from 0 to 1e15", value);
  }
  script->policy.parameters = parameters;
  script->policy.parameter_count = (int)as_int(names->size);
  return NULL;
}

static Value load(void *context) {
  const Script *script = context;
  return engine_load(script->engine, script->source, NULL) ? engine_run_settings(script->engine)
                                                           : VALUE_FAILED;
}

// A policy neither reads the program's input nor mixes with its output.
static Engine *engine_for(Script *script) {
  Engine *engine = engine_new(MAX_SCRIPT_DEPTH);
  engine->input = fmemopen(NULL, 1, "w+");
  engine->output = stderr;
  engine->hooks = (Hooks){.call = on_call, .loop = on_loop, .missing = on_missing_property};
  engine->profile = (struct Profile *)script; // That field belongs to whoever set the hooks.
  return engine;
}

const Policy *load_script_policy(const char *path, const char **error) {
  Source *source = source_read(path, error);
  if (!source) return NULL;
  Script *script = NEW(Script);
  script->policy = (Policy){.name = source->path, .summary = "Written in SL.", .decide = decide};
  script->source = source;
  script->calls.engine = script->engine = engine_for(script);
  if (catch_failure(script->engine, load, script) == VALUE_FAILED)
    *error = failure_report(script);
  else if (!(script->decide = defined_function(script->engine, "decide")))
    *error = format_text("Error in policy %s: it defines no function decide(call, p)", path);
  else
    *error = read_parameters(script);
  return *error ? NULL : &script->policy;
}
