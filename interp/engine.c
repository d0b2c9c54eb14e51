// Setting up an engine, and the course of a run: load, call main, run the shutdown hooks.
#include "interp/builtins/builtins.h"
#include "interp/objects/shape.h"
#include "interp/stack.h"
#include "interp/syntax/warnings.h"
#include "interp/tree/crossing.h"

static String *intern_text(Engine *engine, const char *text) {
  return intern(engine, text, strlen(text));
}

static void define_builtin(Engine *engine, const Builtin *builtin) {
  Target *target = function_named(engine, intern_text(engine, builtin->name))->target;
  target->builtin = builtin;
  target->parameter_count = builtin->parameter_count;
  set_entry_points(target, NULL);
}

Engine *engine_new(int max_depth) {
  Engine *engine = allocate_root(sizeof(Engine));
  engine->max_depth = max_depth;
  set_stack_limits(engine);
  engine->input = stdin;
  engine->output = stdout;
  engine->errors = stderr;
  engine->shapes = shapes_new();
  engine->characters = NEW_ARRAY(Value, KEPT_CHARACTERS);
  for (int code = 0; code < ASCII_COUNT; code++)
    character_string(engine, from_int(code));
  for (int i = 0; i < BUILTIN_COUNT; i++)
    define_builtin(engine, &builtins[i]);
  return engine;
}

void engine_free(Engine *engine) {
  release_root(engine);
}

bool engine_load(Engine *engine, Source *source, Target **main) {
  Targets targets = {0};
  if (!parse_source(engine, source, &targets)) return false;
  if (main) *main = NULL;
  FOR_EACH (target, targets) {
    target_define(*target);
    if (main && strcmp(target_name(*target), "main") == 0) *main = *target;
  }
  return true;
}

Value engine_call(Engine *engine, Function *function, const Value *arguments, int count) {
  function->target->original->tally.indirect++;
  engine->called_closure = from_cell(function);
  for (int i = 0; i < count; i++)
    engine->extra_arguments[i] = arguments[i];
  return call_target(function->target, engine->extra_arguments, count);
}

Value engine_run_settings(Engine *engine) {
  if (!engine->settings) return VALUE_NULL;
  link_tree(engine->settings);
  return engine_call(engine, engine->settings->function, NULL, 0);
}

typedef struct Program {
  Engine *engine;
  Source *source;
} Program;

static Value call_main(Engine *engine, Function *main) {
  Value result = engine_call(engine, main, NULL, 0);
  if (result == VALUE_FAILED || result == VALUE_NULL) return result;
  return builtin_println(engine, &result);
}

static Value run_main(void *context) {
  const Program *program = context;
  Engine *engine = program->engine;
  Target *main;
  if (!engine_load(engine, program->source, &main)) return VALUE_FAILED;
  if (!main) return fail(engine, "No function main() defined in SL source file.");
  if (engine->warn) warn_of_slips(engine);
  if (engine_run_settings(engine) == VALUE_FAILED) return VALUE_FAILED;
  while (call_main(engine, main->function) != VALUE_FAILED) {
    if (!engine->hooks.repeats_main || !engine->hooks.repeats_main(engine)) return VALUE_NULL;
    if (engine->interrupted) return fail_interrupted(engine);
    if (engine->has_read_input) rewind(engine->input);
    engine->has_read_input = engine->has_read_carriage_return = false;
  }
  return VALUE_FAILED;
}

static Value run_shutdown_hooks(void *context) {
  Engine *engine = context;
  // A hook may register more.
  for (int i = 0; i < engine->shutdown_hooks.count; i++)
    if (engine_call(engine, engine->shutdown_hooks.items[i], NULL, 0) == VALUE_FAILED)
      return VALUE_FAILED;
  return VALUE_NULL;
}

static int report_ending(Engine *engine) {
  if (engine->error.ending != ENDING_ERROR) return engine->error.status;
  fflush(engine->output);
  write_error(engine, engine->errors);
  return 1;
}

int engine_run(Engine *engine, Source *source) {
  int status = 0;
  if (catch_failure(engine, run_main, &(Program){engine, source}) == VALUE_FAILED)
    status = report_ending(engine);
  if (engine->error.ending == ENDING_INTERRUPT) return status;
  if (catch_failure(engine, run_shutdown_hooks, engine) == VALUE_FAILED)
    status = report_ending(engine);
  return status;
}
