// The table of builtins, the cases of their arguments, and the builtins that need a JVM.
#include "interp/builtins/builtins.h"
#include "interp/engine.h"
#include "interp/tree/cases.h"

#include <math.h>

// Each case has a fast path in jit/operations/intrinsics.c, whose guards must draw the same lines.
// SAW_GENERIC stands for all arguments that have none.

static unsigned no_cases(const Value *arguments) {
  (void)arguments;
  return 0;
}

static unsigned floor_cases(const Value *arguments) {
  bool may_be_big = is_float(arguments[0]) && !(fabs(as_float(arguments[0])) < FLOOR_LIMIT);
  return may_be_big ? SAW_GENERIC : number_cases(arguments);
}

static unsigned array_cases(const Value *arguments) {
  if (!is_array(arguments[0])) return SAW_GENERIC;
  return as_array(arguments[0])->float_size ? SAW_FLOAT_ARRAY : SAW_ARRAY;
}

static unsigned length_cases(const Value *arguments) {
  return is_string(arguments[0]) ? SAW_STRING : array_cases(arguments);
}

static unsigned push_cases(const Value *arguments) {
  return is_array(arguments[0]) ? SAW_ARRAY : SAW_GENERIC;
}

static unsigned pop_cases(const Value *arguments) {
  bool is_empty = is_array(arguments[0]) && !array_length(as_array(arguments[0]));
  return is_empty ? SAW_GENERIC : array_cases(arguments);
}

static unsigned char_code_cases(const Value *arguments) {
  Value string = arguments[0], index = arguments[1];
  bool is_valid = is_string(string) && is_int(index) && index < from_int(as_string(string)->length);
  return is_valid ? SAW_STRING : SAW_GENERIC;
}

// Only a hint: compiled code calls the builtin for any other substring, and does not deoptimize.
static unsigned substring_cases(const Value *arguments) {
  return is_int(arguments[1]) && arguments[2] == arguments[1] + from_int(1) ? SAW_CHARACTER : 0;
}

// clang-format off
const Builtin builtins[BUILTIN_COUNT] = {
#define X(id, name, count, effect, result, cost, cases) \
  {BUILTIN_##id, name, count, CHANGES_##effect, RETURNS_##result, TAKES_##cost, cases, builtin_##id},
  BUILTINS(X)
#undef X
};
// clang-format on

bool builtin_may_inspect_frames(const char *name) {
  for (const Builtin *builtin = builtins; builtin < builtins + BUILTIN_COUNT; builtin++)
    if (builtin->effect == CHANGES_ANYTHING && strcmp(builtin->name, name) == 0) return true;
  return false;
}

Value refuse_arguments(Engine *engine, BuiltinId id, const Value *arguments) {
  return fail_arguments(engine, builtins[id].name, arguments, builtins[id].parameter_count);
}

DEFINE_BUILTIN(in_native_image) {
  return VALUE_TRUE;
}

static Value fail_without_jvm(Engine *engine, BuiltinId id) {
  return fail(engine,
              "%s() serves only the JVM and its other languages, which Trifle does not have",
              builtins[id].name);
}

DEFINE_BUILTIN(java) {
  return fail_without_jvm(engine, BUILTIN_java);
}

DEFINE_BUILTIN(add_to_host_class_path) {
  return fail_without_jvm(engine, BUILTIN_add_to_host_class_path);
}

DEFINE_BUILTIN(import) {
  return fail_without_jvm(engine, BUILTIN_import);
}

DEFINE_BUILTIN(wrap_primitive) {
  return fail_without_jvm(engine, BUILTIN_wrap_primitive);
}
