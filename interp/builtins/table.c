// The table of builtins, and those that only say what Trifle is not.
#include "interp/builtins/builtins.h"
#include "interp/engine.h"

const Builtin builtins[BUILTIN_COUNT] = {
#define X(id, name, parameter_count, effect) \
  {BUILTIN_##id, name, parameter_count, effect, builtin_##id},
    BUILTINS(X)
#undef X
};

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
