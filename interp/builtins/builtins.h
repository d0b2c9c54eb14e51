// The builtin functions. One row of BUILTINS tells all that the rest of the engine may assume about
// a builtin. Its function, DEFINE_BUILTIN(id), gives its meaning in every tier.
#pragma once

#include "interp/values/value.h"

// What compiled code must allow for when it calls a builtin.
typedef enum Effect {
  CHANGES_NOTHING, // It changes no object or array, though it may allocate, print or fail.
  CHANGES_ARRAYS,
  CHANGES_SHAPES,   // It may make a prototype of an object.
  CHANGES_ANYTHING, // It may run guest code, redefine functions or look at frames.
} Effect;

// What compiled code may trust the result to be, with no test.
typedef enum BuiltinResult {
  RETURNS_ANY,
  RETURNS_BOOL,
  RETURNS_SIZE, // A small integer from 0 to MAX_STRING_SIZE.
  RETURNS_STRING,
  RETURNS_ARRAY,
  // The planner expects that inlining lets escape analysis remove these two.
  RETURNS_NEW_ARRAY,
  RETURNS_NEW_OBJECT,
} BuiltinResult;

// Roughly what one call takes, for the simulator.
typedef enum BuiltinCost { TAKES_TRIVIAL, TAKES_SHORT, TAKES_LOOKUP, TAKES_LONG } BuiltinCost;

// The columns are the name in code, the name in programs, the number of parameters, the effect, the
// result, the cost, and the function in table.c that sorts the arguments into cases.
// clang-format off
#define BUILTINS(X)                                                                              \
  X(println, "println",                     1, NOTHING,  ANY,        LONG,    no_cases)          \
  X(readln, "readln",                       0, NOTHING,  ANY,        LONG,    no_cases)          \
  X(nano_time, "nanoTime",                  0, NOTHING,  ANY,        LONG,    no_cases)          \
  X(new, "new",                             1, SHAPES,   NEW_OBJECT, SHORT,   no_cases)          \
  X(define_function, "defineFunction",      1, ANYTHING, ANY,        LONG,    no_cases)          \
  X(eval, "eval",                           2, ANYTHING, ANY,        LONG,    no_cases)          \
  X(type_of, "typeOf",                      1, NOTHING,  ANY,        SHORT,   no_cases)          \
  X(is_instance, "isInstance",              2, NOTHING,  BOOL,       SHORT,   no_cases)          \
  X(is_null, "isNull",                      1, NOTHING,  ANY,        TRIVIAL, no_cases)          \
  X(is_executable, "isExecutable",          1, NOTHING,  ANY,        LONG,    no_cases)          \
  X(has_size, "hasSize",                    1, NOTHING,  ANY,        LONG,    no_cases)          \
  X(get_size, "getSize",                    1, NOTHING,  ANY,        LONG,    array_cases)       \
  X(stacktrace, "stacktrace",               0, ANYTHING, ANY,        LONG,    no_cases)          \
  X(hello_equals_world, "helloEqualsWorld", 0, ANYTHING, ANY,        LONG,    no_cases)          \
  X(register_shutdown_hook, "registerShutdownHook", 1, NOTHING,  ANY,        LONG,    no_cases)  \
  X(exit, "exit",                           1, NOTHING,  ANY,        LONG,    no_cases)          \
  X(in_native_image, "inNativeImage",       0, NOTHING,  ANY,        LONG,    no_cases)          \
  X(java, "java",                           0, NOTHING,  ANY,        LONG,    no_cases)          \
  X(add_to_host_class_path, "addToHostClassPath", 0, NOTHING,  ANY,        LONG,    no_cases)    \
  X(import, "import",                       0, NOTHING,  ANY,        LONG,    no_cases)          \
  X(wrap_primitive, "wrapPrimitive",        0, NOTHING,  ANY,        LONG,    no_cases)          \
  X(sqrt, "sqrt",                           1, NOTHING,  ANY,        LONG,    number_cases)      \
  X(sin, "sin",                             1, NOTHING,  ANY,        LONG,    number_cases)      \
  X(cos, "cos",                             1, NOTHING,  ANY,        LONG,    number_cases)      \
  X(abs, "abs",                             1, NOTHING,  ANY,        LONG,    negation_cases)    \
  X(floor, "floor",                         1, NOTHING,  ANY,        LONG,    floor_cases)       \
  X(to_float, "toFloat",                    1, NOTHING,  ANY,        LONG,    number_cases)      \
  X(new_array, "newArray",                  2, NOTHING,  NEW_ARRAY,  LONG,    no_cases)          \
  X(push, "push",                           2, ARRAYS,   ANY,        SHORT,   push_cases)        \
  X(pop, "pop",                             1, ARRAYS,   ANY,        SHORT,   pop_cases)         \
  X(length, "length",                       1, NOTHING,  SIZE,       SHORT,   length_cases)      \
  X(has, "has",                             2, NOTHING,  BOOL,       LOOKUP,  no_cases)          \
  X(keys, "keys",                           1, NOTHING,  ARRAY,      LONG,    no_cases)          \
  X(substring, "substring",                 3, NOTHING,  STRING,     LONG,    substring_cases)   \
  X(char_code, "charCode",                  2, NOTHING,  SIZE,       SHORT,   char_code_cases)   \
  X(from_char_code, "fromCharCode",         1, NOTHING,  STRING,     LONG,    no_cases)          \
  X(slice, "slice",                         3, NOTHING,  ARRAY,      LONG,    no_cases)          \
  X(to_number, "toNumber",                  1, NOTHING,  ANY,        LONG,    no_cases)          \
  X(arguments, "arguments",                 0, NOTHING,  ANY,        LONG,    no_cases)
// clang-format on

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
  BuiltinResult result;
  BuiltinCost cost;
  // The cases that the call node should remember; none if no fast path depends on them.
  unsigned (*cases)(const Value *arguments);
  // Gets one argument for each parameter. May return VALUE_FAILED.
  Value (*run)(Engine *engine, const Value *arguments);
} Builtin;

extern const Builtin builtins[BUILTIN_COUNT];

// Whether this names a builtin that may look at frames, itself or through the code that it loads.
bool builtin_may_inspect_frames(const char *name);

// The head of a builtin's function. Its body sees `engine` and `arguments`.
#define DEFINE_BUILTIN(id)                                   \
  Value builtin_##id(Engine *engine __attribute__((unused)), \
                     const Value *arguments __attribute__((unused)))

#define X(id, ...) DEFINE_BUILTIN(id);
BUILTINS(X)
#undef X

// Fails with the type error for a builtin's arguments.
Value refuse_arguments(Engine *engine, BuiltinId id, const Value *arguments);
