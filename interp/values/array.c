// An array's elements start in its own cell, if they are few, and move out when it grows.
#include "interp/values/array.h"

#include "interp/engine.h"
#include "interp/interrupt.h"
#include "interp/values/integer.h"
#include "interp/values/operations.h"

#include <inttypes.h>

enum { FIRST_GROWTH = 8 };

// A young collection looks at all elements of a smaller array that has been written to, and only at
// those written in a larger one.
enum { MAX_REMEMBERED_WHOLE = 64 };

static bool has_old_store(size_t capacity) {
  return capacity * sizeof(Value) > MAX_YOUNG_CELL;
}

void remember_element(Value value, Value index) {
  Array *array = as_array(value);
  if (array->capacity > MAX_SHARING_CELL / sizeof(Value))
    return remember_in_large_store(&array->elements[as_int(index)]);
  if (array->capacity > MAX_REMEMBERED_WHOLE) return remember_slot(&array->elements[as_int(index)]);
  remember_cell(array, sizeof(Array) / sizeof(Value), array->elements, array->capacity);
}

Array *array_new(size_t size) {
  bool is_inline = size <= MAX_INLINE_ELEMENTS;
  size_t capacity = is_inline ? inline_capacity(size) : size;
  Value *store = is_inline ? NULL : allocate_store(HOLDS_VALUES, count_store(size * sizeof(Value)));
  Array *array =
      allocate_young(HOLDS_HEADER, sizeof(Array) + (is_inline ? capacity * sizeof(Value) : 0));
  *array = (Array){SHAPE_ARRAY,
                   (uint32_t)capacity,
                   has_old_store(capacity),
                   from_int((int64_t)size),
                   0,
                   size > 0,
                   is_inline ? (Value *)(array + 1) : store};
  return array;
}

Array *array_of(const Value *elements, size_t count) {
  Array *array = array_new(count);
  ABANDONABLE_IF(array->needs_barrier);
  memcpy(array->elements, elements, count * sizeof(Value));
  if (count > MAX_INLINE_ELEMENTS) remember_words(array->elements, count);
  return array;
}

Value array_literal(const Value *elements, size_t count) {
  Array *array = array_of(elements, count);
  array->is_mixed = false;
  for (size_t i = 0; i < count; i++)
    array->is_mixed |= !is_int(elements[i]);
  return from_cell(array);
}

static void tag_floats(Array *array) {
  ABANDONABLE;
  for (int64_t i = 0; i < as_int(array->float_size); i++)
    store_value(&array->elements[i], from_bits(true, array->elements[i]));
  array->is_mixed = true;
  array->size = array->float_size;
  array->float_size = 0;
}

void array_set(Array *array, int64_t index, Value element) {
  if (array->float_size && !is_float(element)) tag_floats(array);
  array->elements[index] = to_bits(array->float_size != 0, element);
  note_element_store(array, from_int(index), element);
}

void array_reserve(Array *array, size_t size) {
  if (size <= array->capacity) return;
  ABANDONABLE;
  size_t doubled = MIN(MAX((size_t)array->capacity * 2, FIRST_GROWTH), MAX_ARRAY_SIZE);
  size_t capacity = MAX(size, doubled), used = (size_t)as_int(array_length(array)) * sizeof(Value);
  bool was_inline = array->elements == (Value *)(array + 1);
  grow_store(&array->elements, used, count_store(capacity * sizeof(Value)));
  // Copies that stayed in the array's cell would keep their values alive.
  if (was_inline) memset(array + 1, 0, used);
  array->capacity = (uint32_t)capacity;
  array->needs_barrier |= has_old_store(capacity);
}

Value array_push(Engine *engine, Value array, Value element) {
  Array *list = as_array(array);
  size_t size = (size_t)as_int(array_length(list));
  if (size == MAX_ARRAY_SIZE) return fail_array_size(engine);
  array_reserve(list, size + 1);
  if (list->float_size && !is_float(element)) tag_floats(list);
  bool is_unboxed = !list->size && is_float(element);
  list->elements[size] = to_bits(is_unboxed, element);
  array_resize(list, is_unboxed, size + 1);
  note_element_store(list, from_int((int64_t)size), element);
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
