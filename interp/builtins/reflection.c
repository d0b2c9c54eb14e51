// Builtins with which a program looks at itself: its types, its functions and its frames.
#include "interp/builtins/builtins.h"
#include "interp/engine.h"
#include "interp/interrupt.h"
#include "interp/values/closure.h"
#include "interp/values/operations.h"

DEFINE_BUILTIN(type_of) {
  return type_of(arguments[0]);
}

DEFINE_BUILTIN(is_instance) {
  if (type_of(arguments[0]) != VALUE_NULL)
    return refuse_arguments(engine, BUILTIN_is_instance, arguments);
  return from_bool(type_of(arguments[1]) == arguments[0]);
}

DEFINE_BUILTIN(is_null) {
  return from_bool(arguments[0] == VALUE_NULL);
}

DEFINE_BUILTIN(is_executable) {
  return from_bool(is_function(arguments[0]));
}

static Source *source_of(const char *name, String *text) {
  ABANDONABLE;
  Source *source = source_new(name, string_bytes(text), text->size);
  source->is_from_string = true;
  return source;
}

static bool load_text(Engine *engine, const char *name, Value text, Target **main) {
  return engine_load(engine, source_of(name, as_string(text)), main);
}

DEFINE_BUILTIN(define_function) {
  if (!is_string(arguments[0])) return refuse_arguments(engine, BUILTIN_define_function, arguments);
  return load_text(engine, "[defineFunction]", arguments[0], NULL) ? arguments[0] : VALUE_FAILED;
}

DEFINE_BUILTIN(eval) {
  if (!is_string(arguments[0]) || !is_string(arguments[1]))
    return refuse_arguments(engine, BUILTIN_eval, arguments);
  if (string_values_equal(arguments[0], string_value("sl")) != VALUE_TRUE)
    return fail(engine, "Unknown language: %s", display_briefly(engine, arguments[0]));
  Target *main;
  if (!load_text(engine, "(eval)", arguments[1], &main)) return VALUE_FAILED;
  if (!main) return VALUE_NULL;
  Frame *caller = engine->top_frame;
  engine->top_frame = NULL; // stacktrace() stops here.
  Value result = engine_call(engine, main->function, NULL, 0);
  engine->top_frame = caller;
  return result;
}

// Passes a failure on.
static Value append(Engine *engine, Value text, const char *separator, Value more) {
  if (text != VALUE_FAILED) text = string_concat(engine, text, string_value(separator));
  return text == VALUE_FAILED ? text : concatenate(engine, text, more);
}

static Value *variable_in(Frame *frame, int slot) {
  Value *place = &frame->slots[slot];
  return has_shape(*place, SHAPE_BOX) ? &as_box(*place)->value : place;
}

DEFINE_BUILTIN(stacktrace) {
  ABANDONABLE;
  Value text = string_value("");
  for (Frame *frame = engine->top_frame; frame; frame = frame->caller) {
    const Target *target = frame->target;
    text = append(engine, text, frame == engine->top_frame ? "Frame: root " : "\nFrame: root ",
                  from_cell(target->function));
    for (int slot = 0; slot < target->slot_count; slot++) {
      if (is_hidden_slot(target, slot) || *variable_in(frame, slot) == VALUE_UNSET) continue;
      text = append(engine, text, ", ", from_cell(target->slot_names[slot]));
      text = append(engine, text, "=", *variable_in(frame, slot));
    }
  }
  return text;
}

DEFINE_BUILTIN(hello_equals_world) {
  Value world = keep_value(string_value("world"));
  Frame *frame = engine->top_frame;
  for (int slot = 0; frame && slot < frame->target->slot_count; slot++)
    if (strcmp(frame->target->slot_names[slot]->bytes, "hello") == 0)
      return *variable_in(frame, slot) = world;
  return world;
}
