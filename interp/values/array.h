// Growable arrays.
//
// Two optimizations shape the struct. An array that starts with floats, from newArray() or a first
// push, is unboxed: it holds plain doubles until it takes anything else. It has one size for each
// form, of which the other is 0, so a single bounds check also proves the form:
//
//   [1, "a"]           size 2, float_size 0
//   newArray(3, 0.5)   size 0, float_size 3
//
// An array also notes whether it has ever held anything but small integers. A loop that asks once
// beforehand need not test the tag of each element; see jit/translate/loop_versions.c.
#pragma once

#include "interp/heap/nursery.h"

#include <sys/param.h>

enum { MAX_ARRAY_SIZE = 1 << 28 };

typedef struct Array {
  ShapeId shape;
  uint32_t capacity : 31;
  bool needs_barrier : 1; // See heap/nursery.h. Set from the start if the elements are old.
  Value size; // Both sizes are tagged, so that a bounds check is one unsigned comparison.
  uint32_t float_size;
  uint32_t is_mixed; // 0 only if all elements are small integers. Else 1.
  Value *elements;
} Array;

enum { MAX_INLINE_ELEMENTS = (MAX_SMALL_CELL - sizeof(Array)) / sizeof(Value) };

static inline Array *as_array(Value value) {
  return as_cell(value);
}

static inline Value array_length(const Array *array) {
  return array->size + array->float_size;
}

static inline Value array_get(const Array *array, int64_t index) {
  return from_bits(array->float_size != 0, array->elements[index]);
}

static inline void array_resize(Array *array, bool has_floats, size_t size) {
  if (has_floats)
    array->float_size = (uint32_t)from_int((int64_t)size);
  else
    array->size = from_int((int64_t)size);
}

// Says that the elements of a new array are plain doubles.
static inline void take_as_floats(Array *array) {
  array->float_size = (uint32_t)array->size;
  array->size = 0;
}

// How many elements the cell of a small array has room for. An even number fills the cell's last
// 16 bytes, and an array that starts nearly empty is likely to grow.
static inline size_t inline_capacity(size_t size) {
  return size < 2 ? 4 : size + size % 2;
}

// The write barrier's slow path, and what must follow each store to an element. The index is
// tagged.
void remember_element(Value value, Value index);
static inline void note_element_store(Array *array, Value index, Value element) {
  array->is_mixed |= !is_int(element);
  if (UNLIKELY(array->needs_barrier) && is_cell(element)) remember_element(from_cell(array), index);
}

void array_set(Array *array, int64_t index, Value element);
// The elements start as the integer 0. Unless it is empty, the array counts as mixed, so the caller
// may fill in anything.
Array *array_new(size_t size);
Array *array_of(const Value *elements, size_t count);
// The same, and finds out whether it is mixed.
Value array_literal(const Value *elements, size_t count);
// Makes room for `size` elements, at most MAX_ARRAY_SIZE, and leaves the array's size as it is.
void array_reserve(Array *array, size_t size);
// Returns null, or fails past MAX_ARRAY_SIZE.
Value array_push(Engine *engine, Value array, Value element);

Value fail_array_size(Engine *engine);
// For an index that is no integer or is out of range. `container` is such as "an array".
Value fail_index(Engine *engine, Value index, const char *container, int64_t size);
