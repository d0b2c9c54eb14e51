// The builtin functions.
#pragma once

#include "interp/values/value.h"

// What compiled code must allow for when it calls a builtin.
typedef enum Effect {
  CHANGES_NOTHING, // It changes no object or array, though it may allocate, print or fail.
  CHANGES_ARRAYS,
  CHANGES_SHAPES,   // It may make a prototype of an object.
  CHANGES_ANYTHING, // It may run guest code, redefine functions or look at frames.
} Effect;

// The name in code, the name in programs, the number of parameters, and the effect.
#define BUILTINS(X)                                                     \
  X(println, "println", 1, CHANGES_NOTHING)                             \
  X(readln, "readln", 0, CHANGES_NOTHING)                               \
  X(nano_time, "nanoTime", 0, CHANGES_NOTHING)                          \
  X(new, "new", 1, CHANGES_SHAPES)                                      \
  X(define_function, "defineFunction", 1, CHANGES_ANYTHING)             \
  X(eval, "eval", 2, CHANGES_ANYTHING)                                  \
  X(type_of, "typeOf", 1, CHANGES_NOTHING)                              \
  X(is_instance, "isInstance", 2, CHANGES_NOTHING)                      \
  X(is_null, "isNull", 1, CHANGES_NOTHING)                              \
  X(is_executable, "isExecutable", 1, CHANGES_NOTHING)                  \
  X(has_size, "hasSize", 1, CHANGES_NOTHING)                            \
  X(get_size, "getSize", 1, CHANGES_NOTHING)                            \
  X(stacktrace, "stacktrace", 0, CHANGES_ANYTHING)                      \
  X(hello_equals_world, "helloEqualsWorld", 0, CHANGES_ANYTHING)        \
  X(register_shutdown_hook, "registerShutdownHook", 1, CHANGES_NOTHING) \
  X(exit, "exit", 1, CHANGES_NOTHING)                                   \
  X(in_native_image, "inNativeImage", 0, CHANGES_NOTHING)               \
  X(java, "java", 0, CHANGES_NOTHING)                                   \
  X(add_to_host_class_path, "addToHostClassPath", 0, CHANGES_NOTHING)   \
  X(import, "import", 0, CHANGES_NOTHING)                               \
  X(wrap_primitive, "wrapPrimitive", 0, CHANGES_NOTHING)                \
  X(sqrt, "sqrt", 1, CHANGES_NOTHING)                                   \
  X(sin, "sin", 1, CHANGES_NOTHING)                                     \
  X(cos, "cos", 1, CHANGES_NOTHING)                                     \
  X(abs, "abs", 1, CHANGES_NOTHING)                                     \
  X(floor, "floor", 1, CHANGES_NOTHING)                                 \
  X(to_float, "toFloat", 1, CHANGES_NOTHING)                            \
  X(new_array, "newArray", 2, CHANGES_NOTHING)                          \
  X(push, "push", 2, CHANGES_ARRAYS)                                    \
  X(pop, "pop", 1, CHANGES_ARRAYS)                                      \
  X(length, "length", 1, CHANGES_NOTHING)                               \
  X(has, "has", 2, CHANGES_NOTHING)                                     \
  X(keys, "keys", 1, CHANGES_NOTHING)                                   \
  X(substring, "substring", 3, CHANGES_NOTHING)                         \
  X(char_code, "charCode", 2, CHANGES_NOTHING)                          \
  X(from_char_code, "fromCharCode", 1, CHANGES_NOTHING)                 \
  X(slice, "slice", 3, CHANGES_NOTHING)                                 \
  X(to_number, "toNumber", 1, CHANGES_NOTHING)                          \
  X(arguments, "arguments", 0, CHANGES_NOTHING)

typedef enum BuiltinId {
#define X(id, ...) BUILTIN_##id,
  BUILTINS(X)
#undef X
      BUILTIN_COUNT
} BuiltinId;

enum { MAX_BUILTIN_PARAMETERS = 3 };

typedef struct Builtin {
  BuiltinId id;
  const char *name;
  int parameter_count;
  Effect effect;
  // Gets one argument for each parameter. May return VALUE_FAILED.
  Value (*run)(Engine *engine, const Value *arguments);
} Builtin;

extern const Builtin builtins[BUILTIN_COUNT];

// The head of a builtin's function. Its body sees `engine` and `arguments`.
#define DEFINE_BUILTIN(id)                                   \
  Value builtin_##id(Engine *engine __attribute__((unused)), \
                     const Value *arguments __attribute__((unused)))

#define X(id, ...) DEFINE_BUILTIN(id);
BUILTINS(X)
#undef X

// Fails with the type error for a builtin's arguments.
Value refuse_arguments(Engine *engine, BuiltinId id, const Value *arguments);
