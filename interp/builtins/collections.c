// Builtins on objects, arrays and strings.
#include "interp/builtins/builtins.h"
#include "interp/engine.h"
#include "interp/interrupt.h"
#include "interp/objects/prototype.h"
#include "interp/values/array.h"
#include "interp/values/integer.h"
#include "interp/values/operations.h"

#include <inttypes.h>

// The slots of an object whose call node has not learned how many it needs; see tree/allocation.h.
enum { DEFAULT_OBJECT_CAPACITY = 3 };

DEFINE_BUILTIN(new) {
  if (is_object(arguments[0]))
    return adopt_child(engine, arguments[0], object_new(DEFAULT_OBJECT_CAPACITY, 0));
  if (arguments[0] != VALUE_NULL) return fail_undefined_function(engine, arguments[0]);
  return object_new(DEFAULT_OBJECT_CAPACITY, 0);
}

DEFINE_BUILTIN(has) {
  if (!is_object(arguments[0])) return refuse_arguments(engine, BUILTIN_has, arguments);
  return object_has(engine, as_object(arguments[0]), arguments[1]);
}

DEFINE_BUILTIN(keys) {
  if (!is_object(arguments[0])) return refuse_arguments(engine, BUILTIN_keys, arguments);
  return object_keys(engine, as_object(arguments[0]));
}

DEFINE_BUILTIN(length) {
  Value value = arguments[0];
  if (is_string(value)) return from_int(as_string(value)->length);
  if (is_array(value)) return array_length(as_array(value));
  if (is_object(value)) return from_int((int64_t)object_length(engine, as_object(value)));
  return refuse_arguments(engine, BUILTIN_length, arguments);
}

DEFINE_BUILTIN(has_size) {
  return from_bool(is_array(arguments[0]));
}

DEFINE_BUILTIN(get_size) {
  if (!is_array(arguments[0])) return fail(engine, "Element is not a valid array.");
  return array_length(as_array(arguments[0]));
}

static void fill_values(Value *values, size_t count, Value fill) {
  ABANDONABLE;
#pragma GCC unroll 4
  for (size_t i = 0; i + 1 < count; i += 2)
    values[i] = values[i + 1] = fill;
  if (count) values[count - 1] = fill;
}

static Value refuse_new_array(Engine *engine, const Value *arguments) {
  Value size = arguments[0];
  if (!is_integer(size)) return refuse_arguments(engine, BUILTIN_new_array, arguments);
  if (integer_compare(size, from_int(0)) < 0)
    return fail(engine, "Negative array size: %s", display_briefly(engine, size));
  return fail_array_size(engine);
}

DEFINE_BUILTIN(new_array) {
  Value size = arguments[0], fill = arguments[1];
  if (UNLIKELY(!is_int(size) || size > from_int(MAX_ARRAY_SIZE)))
    return refuse_new_array(engine, arguments);
  Array *array = array_new((size_t)as_int(size));
  array->is_mixed = !is_int(fill);
  if (is_float(fill)) {
    take_as_floats(array);
    fill = to_bits(true, fill);
  }
  if (array->needs_barrier && array->size) keep_value(fill);
  // Fresh memory already holds the integer 0.
  if (fill != from_int(0)) fill_values(array->elements, (size_t)as_int(size), fill);
  return from_cell(array);
}

DEFINE_BUILTIN(push) {
  if (!is_array(arguments[0])) return refuse_arguments(engine, BUILTIN_push, arguments);
  return array_push(engine, arguments[0], arguments[1]);
}

DEFINE_BUILTIN(pop) {
  if (!is_array(arguments[0])) return refuse_arguments(engine, BUILTIN_pop, arguments);
  Array *array = as_array(arguments[0]);
  int64_t last = as_int(array_length(array)) - 1;
  if (last < 0) return fail(engine, "Cannot pop from an empty array");
  Value element = array_get(array, last);
  array->elements[last] = from_int(0); // Otherwise the collector would keep the element alive.
  array_resize(array, !array->size, (size_t)last);
  return element;
}

static bool is_below(Value index, uint32_t limit) {
  return is_int(index) && index < from_int(limit);
}

DEFINE_BUILTIN(char_code) {
  Value index = arguments[1];
  if (!is_string(arguments[0]) || !is_integer(index))
    return refuse_arguments(engine, BUILTIN_char_code, arguments);
  String *string = as_string(arguments[0]);
  if (!is_below(index, string->length))
    return fail_index(engine, index, "a string", string->length);
  return string_value_code_at(arguments[0], index);
}

DEFINE_BUILTIN(from_char_code) {
  Value code = arguments[0];
  if (!is_integer(code)) return refuse_arguments(engine, BUILTIN_from_char_code, arguments);
  bool is_surrogate = code >= from_int(0xd800) && code <= from_int(0xdfff);
  if (is_below(code, 0x110000) && !is_surrogate) return character_string(engine, code);
  return fail(engine, "No character has the code %s", display_briefly(engine, code));
}

static Value fail_range(Engine *engine, const Value *arguments, const char *what, int64_t size) {
  return fail(engine, "Indexes %s to %s are out of range for %s of size %" PRId64,
              display_briefly(engine, arguments[1]), display_briefly(engine, arguments[2]), what,
              size);
}

DEFINE_BUILTIN(slice) {
  Value from = arguments[1], to = arguments[2];
  if (!is_array(arguments[0]) || !is_integer(from) || !is_integer(to))
    return refuse_arguments(engine, BUILTIN_slice, arguments);
  const Array *whole = as_array(arguments[0]);
  if (!is_int(from | to) || from > to || to > array_length(whole))
    return fail_range(engine, arguments, "an array", as_int(array_length(whole)));
  size_t size = (size_t)as_int(to - from);
  Array *part = array_of(whole->elements + as_int(from), size);
  part->is_mixed = whole->is_mixed;
  if (whole->float_size) take_as_floats(part);
  return from_cell(part);
}

static Value refuse_substring(Engine *engine, const Value *arguments) {
  if (!is_string(arguments[0]) || !is_integer(arguments[1]) || !is_integer(arguments[2]))
    return refuse_arguments(engine, BUILTIN_substring, arguments);
  return fail_range(engine, arguments, "a string", as_string(arguments[0])->length);
}

DEFINE_BUILTIN(substring) {
  Value from = arguments[1], to = arguments[2];
  String *string = as_string(arguments[0]);
  if (UNLIKELY(!is_string(arguments[0]) || !is_int(from | to) || from > to ||
               to > from_int(string->length)))
    return refuse_substring(engine, arguments);
  if (to - from == from_int(1))
    return character_string(engine, string_value_code_at(arguments[0], from));
  return from_cell(string_slice(string, (uint32_t)as_int(from), (uint32_t)as_int(to)));
}
