// An array's elements start in its own cell, if they are few, and move out when it grows.
#include "interp/values/array.h"

#include "interp/engine.h"
#include "interp/interrupt.h"
#include "interp/values/numbers/integer.h"
#include "interp/values/operations.h"

#include <inttypes.h>

enum { MAX_INLINE_ELEMENTS = (MAX_SMALL_CELL - sizeof(Array)) / sizeof(Value), FIRST_GROWTH = 4 };

Array *array_new(size_t size) {
  if (size > MAX_INLINE_ELEMENTS) {
    Array *array = NEW(Array);
    *array =
        (Array){SHAPE_ARRAY, (uint32_t)size, from_int((int64_t)size), 0, NEW_ARRAY(Value, size)};
    return array;
  }
  size_t capacity = inline_capacity(size);
  Array *array = allocate_small(sizeof(Array) + capacity * sizeof(Value));
  *array =
      (Array){SHAPE_ARRAY, (uint32_t)capacity, from_int((int64_t)size), 0, (Value *)(array + 1)};
  return array;
}

static void tag_floats(Array *array) {
  ABANDONABLE;
  for (int64_t i = 0; i < as_int(array->float_size); i++)
    array->elements[i] = from_bits(true, array->elements[i]);
  array->size = array->float_size;
  array->float_size = 0;
}

void array_set(Array *array, int64_t index, Value element) {
  if (array->float_size && !is_float(element)) tag_floats(array);
  array->elements[index] = to_bits(array->float_size != 0, element);
}

void array_reserve(Array *array, size_t size) {
  if (size <= array->capacity) return;
  ABANDONABLE;
  size_t doubled = MIN(MAX((size_t)array->capacity * 2, FIRST_GROWTH), MAX_ARRAY_SIZE);
  size_t capacity = MAX(size, doubled), used = (size_t)as_int(array_length(array)) * sizeof(Value);
  Value *elements = NEW_ARRAY(Value, capacity);
  if (used) memcpy(elements, array->elements, used);
  // Copies that stayed in the array's cell would keep their values alive.
  if (array->elements == (Value *)(array + 1)) memset(array->elements, 0, used);
  array->elements = elements;
  array->capacity = (uint32_t)capacity;
}

Value array_push(Engine *engine, Value array, Value element) {
  Array *list = as_array(array);
  size_t size = (size_t)as_int(array_length(list));
  if (size == MAX_ARRAY_SIZE) return fail_array_size(engine);
  array_reserve(list, size + 1);
  if (list->float_size && !is_float(element)) tag_floats(list);
  bool is_unboxed = !list->size && is_float(element);
  list->elements[size] = to_bits(is_unboxed, element);
  *(is_unboxed ? &list->float_size : &list->size) += from_int(1);
  return VALUE_NULL;
}

Value fail_array_size(Engine *engine) {
  return fail(engine, "Resource exhausted: An array may have at most %d elements", MAX_ARRAY_SIZE);
}

Value fail_index(Engine *engine, Value index, const char *container, int64_t size) {
  if (is_integer(index))
    return fail(engine, "Index %s is out of range for %s of size %" PRId64,
                display_briefly(engine, index), container, size);
  return fail(engine, "Index %s is not an integer, for %s of size %" PRId64,
              describe_value(engine, index), container, size);
}
