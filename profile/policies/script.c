// A policy written in SL runs in an engine of its own, in the interpreter, and drives the greedy
// loop through two functions:
//
//   parameters()    optional; an object of the parameters' defaults
//   decide(call, p) a number, the call's priority; or a string, the reason to refuse it
//
// decide() is asked when a call is found, and again at its turn, as the budget used has grown.
#include "profile/policies/script.h"

#include "interp/builtins.h"
#include "interp/tree/execute.h"
#include "interp/values/array.h"
#include "interp/values/operations.h"
#include "profile/inlining.h"
#include "profile/policies/properties.h"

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
} Script;

static void take_step(Engine *engine, Frame *frame, Node *node) {
  Script *script = (Script *)engine->profile;
  if (++script->steps <= MAX_STEPS) return;
  fail(engine, "No answer after %d calls and loop iterations", MAX_STEPS);
  throw_failure(engine, frame, node);
}

// These hooks never move an alarm, so they see every call and iteration.
static Value on_call(Frame *frame) {
  if (frame->site) take_step(frame->target->engine, frame->caller, frame->site);
  return interpret(frame);
}

static Value on_loop(Frame *frame, Node *loop) {
  take_step(frame->target->engine, frame, loop);
  return VALUE_CONTINUE;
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

static void put(Engine *engine, Value object, const char *name, Value value) {
  write_property(engine, object, symbol(engine, name), value);
}

static Value property_value(Engine *engine, const CallProperty *property, Plan *plan, Call *call) {
  PropertyValue value = property->get(plan, call);
  if (property->type == PROPERTY_TEXT) return from_cell(symbol(engine, value.text));
  return property->type == PROPERTY_FLOAT ? from_float(value.number)
                                          : from_int((int64_t)value.number);
}

static Value call_object(Engine *engine, Plan *plan, Call *call) {
  Value object = object_new(MAX_OBJECT_CAPACITY, 0);
  for (int i = 0; i < call_property_count; i++)
    put(engine, object, call_properties[i].name,
        property_value(engine, &call_properties[i], plan, call));
  return object;
}

static Value parameter_object(const Script *script, const double *values) {
  Value object = object_new(MAX_OBJECT_CAPACITY, 0);
  for (int i = 0; i < script->policy.parameter_count; i++) {
    const Parameter *parameter = &script->policy.parameters[i];
    put(script->engine, object, parameter->name,
        parameter->is_real ? from_float(values[i]) : from_int((int64_t)values[i]));
  }
  return object;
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

// Returns the call's priority, unless it refuses the call.
static double ask(Plan *plan, Call *call, const double *values) {
  Script *script = (Script *)plan->inlining->policy;
  if (plan->error) return 0;
  Value arguments[] = {call_object(script->engine, plan, call), parameter_object(script, values)};
  Value answer = run(script, script->decide, arguments, 2);
  double priority = number_of(script->engine, answer);
  if (answer == VALUE_FAILED)
    plan->error = failure_report(script);
  else if (is_string(answer))
    plan_refuse(plan, call, string_text(as_string(answer)));
  else if (isnan(priority))
    plan->error = wrong_result(script, script->decide, "a priority or a reason", answer);
  return priority;
}

static void decide_call(Plan *plan, Call *call, const double *values) {
  double priority = ask(plan, call, values);
  if (plan->error || call->fate != FATE_UNDECIDED) return;
  plan_note(call, "priority", priority);
  plan_accept(plan, call, "highest priority");
}

static void decide(Plan *plan, const double *values) {
  decide_greedily(plan, values, (Greedy){ask, decide_call});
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
  engine->hooks = (Hooks){.call = on_call, .loop = on_loop};
  engine->profile = (struct Profile *)script;
  return engine;
}

const Policy *load_script_policy(const char *path, const char **error) {
  Source *source = source_read(path, error);
  if (!source) return NULL;
  Script *script = NEW(Script);
  script->policy = (Policy){.name = source->path, .summary = "Written in SL.", .decide = decide};
  script->source = source;
  script->engine = engine_for(script);
  if (catch_failure(script->engine, load, script) == VALUE_FAILED)
    *error = failure_report(script);
  else if (!(script->decide = defined_function(script->engine, "decide")))
    *error = format_text("Error in policy %s: it defines no function decide(call, p)", path);
  else
    *error = read_parameters(script);
  return *error ? NULL : &script->policy;
}
