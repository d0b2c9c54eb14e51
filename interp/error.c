// Setting the engine's error, and carrying it up the stack.
#include "interp/backtrace.h"
#include "interp/engine.h"
#include "interp/heap/collector.h"
#include "interp/interrupt.h"
#include "interp/objects/prototype.h"
#include "interp/suggest.h"
#include "interp/tree/stale.h"
#include "interp/values/array.h"
#include "interp/values/operations.h"

#include <sys/param.h>

enum { SIGNALLED_STATUS = 128, MAX_SUGGESTED_KEYS = 10000 };

#define TYPE_ERROR "Type error"

static Value end_run(Engine *engine, Ending ending, int status, const char *message) {
  engine->error = (Error){.ending = ending, .status = status, .message = message};
  return VALUE_FAILED;
}

Value fail(Engine *engine, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = format_text_list(format, arguments);
  va_end(arguments);
  return end_run(engine, ENDING_ERROR, 1, message);
}

Value fail_interrupted(Engine *engine) {
  return end_run(engine, ENDING_INTERRUPT, SIGNALLED_STATUS + engine->interrupted, "Interrupted");
}

Value fail_by_exiting(Engine *engine, int status) {
  return end_run(engine, ENDING_EXIT, status, "Exited");
}

Value fail_arguments(Engine *engine, const char *builtin, const Value *arguments, int count) {
  const char *list = "";
  for (int i = 0; i < count; i++)
    list = format_text("%s%s%s", list, i ? ", " : "", describe_value(engine, arguments[i]));
  return fail(engine, TYPE_ERROR ": operation \"%s\" not defined for %s", builtin, list);
}

Value fail_operator(Engine *engine, const char *symbol, const Value *operands, int count) {
  fail_arguments(engine, symbol, operands, count);
  engine->error.is_operator_error = true;
  return VALUE_FAILED;
}

typedef LIST(const char *) Candidates;

static Value fail_undefined(Engine *engine, const char *what, Value wanted, Candidates known) {
  const char *name = display_briefly(engine, wanted);
  const char *near = nearest_name(name, known.items, known.count);
  if (!near) return fail(engine, "Undefined %s: %s", what, name);
  return fail(engine, "Undefined %s: %s\nDid you mean %s?", what, name, near);
}

static bool is_undefined_function(Value value) {
  return is_function(value) && !target_is_defined(as_function(value)->target);
}

// For names from other languages.
static const char *hint_for_name(Value undefined) {
  const char *name = function_of(undefined)->name->bytes;
  if (strcmp(name, "print") == 0 || strcmp(name, "console") == 0)
    return "To print a line, write println(value).";
  return strcmp(name, "len") == 0 ? "For the size of an array or a string, write length(x)." : NULL;
}

Value fail_undefined_function(Engine *engine, Value callee) {
  Candidates known = {0};
  if (!is_undefined_function(callee)) return fail_undefined(engine, "function", callee, known);
  const char *hint = hint_for_name(callee);
  if (hint)
    return fail(engine, "Undefined function: %s\n%s", display_briefly(engine, callee), hint);
  FOR_EACH (function, engine->functions)
    if (target_is_defined((*function)->target)) LIST_ADD(known, string_text((*function)->name));
  return fail_undefined(engine, "function", callee, known);
}

// For null, and the habits `a.length`, `a.push(v)`, `s[i]` and `console.log(v)`.
static const char *hint_for_receiver(Value receiver) {
  if (receiver == VALUE_NULL) return "The receiver is null.";
  if (is_array(receiver)) return "An array has no properties; use length(a), push(a, v) or pop(a).";
  if (is_string(receiver))
    return "A string has no properties; use length(s) or substring(s, i, j).";
  return is_undefined_function(receiver) ? hint_for_name(receiver) : NULL;
}

// The object's keys, then those that it inherits, up to a limit on their number.
static Candidates known_keys(Engine *engine, Object *object) {
  Candidates known = {0};
  size_t cost = 0;
  for (; object; object = object_parent(engine, object)) {
    cost += 1 + object_length(engine, object);
    if (cost > 1 + MAX_SUGGESTED_KEYS) break;
    const Array *keys = as_array(object_keys(engine, object));
    for (int64_t i = 0; i < as_int(keys->size); i++)
      LIST_ADD(known, display_briefly(engine, keys->elements[i]));
  }
  return known;
}

Value fail_undefined_property(Engine *engine, Value receiver, Value key) {
  const char *hint = hint_for_receiver(receiver);
  if (hint) return fail(engine, "Undefined property: %s\n%s", display_briefly(engine, key), hint);
  Object *object = is_object(receiver) && is_string(key) ? as_object(receiver) : NULL;
  return fail_undefined(engine, "property", key, known_keys(engine, object));
}

static void place_operator_error(Error *error, Source *source, const Node *node) {
  Position position = source_position(source, node->position);
  error->message = format_text(TYPE_ERROR " at %s line %d col %d%s", source->name, position.line,
                               position.column, error->message + strlen(TYPE_ERROR));
  error->is_operator_error = false;
}

void add_to_backtrace(Target *target, Node *node) {
  Error *error = &target->engine->error;
  if (error->ending != ENDING_ERROR) return;
  if (error->is_operator_error) place_operator_error(error, target->source, node);
  backtrace_add(&error->backtrace, (NodeInTarget){target, node});
}

_Noreturn void throw_failure(Engine *engine, Frame *frame, Node *node) {
  for (; frame && node; frame = frame->caller) {
    add_to_backtrace(frame->target, node);
    node = frame->site;
  }
  set_abandonable(false);
  longjmp(*engine->catcher, 1);
}

// The heap belongs to the process. Its exhaustion is the error of whichever engine is running.
static Engine *running_engine;

static void throw_exhaustion(const char *message) {
  end_run(running_engine, ENDING_ERROR, 1, message);
  throw_failure(running_engine, NULL, NULL);
}

static void prepare_for_collection(void) {
  running_engine->collections++;
  clear_waiting_frames(running_engine);
}

// It is not inlined, so that no variable of its caller lives across setjmp().
__attribute__((noinline)) static Value attempt(Engine *engine, Value (*action)(void *context),
                                               void *context) {
  // setjmp() writes only part of its buffer, and the rest could hold stale words; see stale.c.
  union {
    jmp_buf buffer;
    Value words[roundup(sizeof(jmp_buf), 2 * sizeof(Value)) / sizeof(Value)];
  } catcher;
  wipe_words(&catcher, sizeof catcher / sizeof(Value));
  engine->catcher = &catcher.buffer;
  if (setjmp(catcher.buffer)) return VALUE_FAILED;
  return action(context);
}

Value catch_nested_failure(Engine *engine, Value (*action)(void *context), void *context) {
  jmp_buf *outer_catcher = engine->catcher;
  Frame *top_frame = engine->top_frame;
  int depth = engine->depth;
  Pause *pause = engine->pause;

  Value result = attempt(engine, action, context);

  engine->pause = pause;
  engine->depth = depth;
  engine->top_frame = top_frame;
  engine->catcher = outer_catcher;
  return result;
}

Value catch_failure(Engine *engine, Value (*action)(void *context), void *context) {
  static const HeapClient client = {prepare_for_collection, throw_exhaustion};
  const HeapClient *outer_client = heap_serve(&client);
  Engine *outer_engine = running_engine;
  running_engine = engine;
  Value result = catch_nested_failure(engine, action, context);
  running_engine = outer_engine;
  heap_serve(outer_client);
  return result;
}

void write_error(Engine *engine, FILE *stream) {
  fprintf(stream, "%s\n", engine->error.message);
  if (engine->error.backtrace) backtrace_print(engine->error.backtrace, stream);
}
