// Builtins on numbers.
#include "interp/builtins/builtins.h"
#include "interp/engine.h"
#include "interp/values/number.h"
#include "interp/values/operations.h"

#include <math.h>

static Value apply(Engine *engine, BuiltinId id, double (*function)(double),
                   const Value *arguments) {
  if (!is_number(arguments[0])) return refuse_arguments(engine, id, arguments);
  return from_float(function(number_to_float(arguments[0])));
}

DEFINE_BUILTIN(sqrt) {
  return apply(engine, BUILTIN_sqrt, sqrt, arguments);
}

DEFINE_BUILTIN(sin) {
  return apply(engine, BUILTIN_sin, sin, arguments);
}

DEFINE_BUILTIN(cos) {
  return apply(engine, BUILTIN_cos, cos, arguments);
}

DEFINE_BUILTIN(to_float) {
  if (!is_number(arguments[0])) return refuse_arguments(engine, BUILTIN_to_float, arguments);
  return from_float(number_to_float(arguments[0]));
}

DEFINE_BUILTIN(abs) {
  Value number = arguments[0];
  if (!is_integer(number)) return apply(engine, BUILTIN_abs, fabs, arguments);
  if (integer_compare(number, from_int(0)) >= 0) return number;
  return unary_operation(engine, NODE_NEGATE, number);
}

DEFINE_BUILTIN(floor) {
  Value number = arguments[0];
  if (is_integer(number)) return number;
  if (!is_float(number)) return refuse_arguments(engine, BUILTIN_floor, arguments);
  if (!isfinite(as_float(number)))
    return fail(engine, "Cannot take the floor of %s", display_briefly(engine, number));
  return integer_from_float(engine, floor(as_float(number)));
}

DEFINE_BUILTIN(to_number) {
  if (!is_string(arguments[0])) return refuse_arguments(engine, BUILTIN_to_number, arguments);
  return text_to_number(engine, as_string(arguments[0]));
}
