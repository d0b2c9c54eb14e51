// A value is one 64-bit word. Its low bits, the tag, say what it is.
//
//   nnnn...nnnn0   a small integer: 63 bits, doubled, so that 5 is held as 10
//   ffff...fff01   a float, with its bits rotated
//   pppp...pp011   the address of a cell, which is a block of the heap, plus 3
//   cccc...cc111   a constant: null, a boolean, a type, or a signal that programs never see
//
// Integers have the tag 0, so they add, subtract and compare as they are, and the processor's
// overflow flag says when a big integer is needed. An integer that fits is never stored as a big
// one, and a float that fits is never boxed, which means put in a cell of its own.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

typedef uint64_t Value;
typedef struct Engine Engine;

enum { TAG_FLOAT = 1, TAG_CELL = 3, TAG_CONSTANT = 7 };

#define VALUE_NULL ((Value)0x07)
#define VALUE_FALSE ((Value)0x17)
#define VALUE_TRUE ((Value)0x1f)
#define VALUE_FIRST_TYPE ((Value)0x107) // What typeOf() returns; see TYPES in operations.h.

#define VALUE_UNSET ((Value)0x0f) // A variable before its first assignment, or a missing element.
#define VALUE_BREAK ((Value)0x27) // From a statement: leave the loop.
#define VALUE_CONTINUE ((Value)0x2f) // From a statement: this iteration is over.
#define VALUE_FAILED (~(Value)0)     // From the runtime or compiled code: see the engine's error.

#define SMALL_INT_MAX (INT64_MAX / 2)
#define SMALL_INT_MIN (INT64_MIN / 2)

// Every cell starts with a 32-bit shape, which says what it is; objects/object.h tells the rest.
// The numbers are chosen so that each class of shapes is a range, which one comparison can test.
typedef uint32_t ShapeId;
enum {
  SHAPE_STRING = 0,
  SHAPE_SYMBOL = 1, // An interned string: no other symbol has the same text.
  SHAPE_BIG_INT = 2,
  SHAPE_BOXED_FLOAT = 3,
  SHAPE_FUNCTION = 4,
  SHAPE_ARRAY = 5,
  SHAPE_EMPTY_OBJECT = 6,
  SHAPE_BOX = 7, // Holds a variable that closures share. Programs never see one.

  LAST_STRING_SHAPE = SHAPE_SYMBOL,
  FIRST_IDENTITY_SHAPE = SHAPE_FUNCTION,
  FIRST_OBJECT_SHAPE = SHAPE_EMPTY_OBJECT,
  FIXED_SHAPE_COUNT = 8, // The further shapes of objects are made as the program runs.
};

static inline bool is_int(Value value) {
  return (value & 1) == 0;
}

static inline bool fits_small_int(int64_t number) {
  return number >= SMALL_INT_MIN && number <= SMALL_INT_MAX;
}

static inline Value from_int(int64_t number) {
  return (Value)number << 1;
}

static inline int64_t as_int(Value value) {
  return (int64_t)value >> 1;
}

static inline bool is_bool(Value value) {
  return (value | 8) == VALUE_TRUE;
}

static inline Value from_bool(bool truth) {
  return VALUE_FALSE + ((Value)truth << 3);
}

static inline bool is_cell(Value value) {
  return ((value - TAG_CELL) & 7) == 0;
}

static inline Value from_cell(const void *cell) {
  return (Value)cell + TAG_CELL;
}

static inline void *as_cell(Value value) {
  return (void *)(value - TAG_CELL);
}

static inline ShapeId shape_of(Value cell) {
  return *(const ShapeId *)as_cell(cell);
}

static inline bool has_shape(Value value, ShapeId shape) {
  return is_cell(value) && shape_of(value) == shape;
}

static inline bool is_string(Value value) {
  return is_cell(value) && shape_of(value) <= LAST_STRING_SHAPE;
}

static inline bool is_array(Value value) {
  return has_shape(value, SHAPE_ARRAY);
}

static inline bool is_function(Value value) {
  return has_shape(value, SHAPE_FUNCTION);
}

static inline bool is_object(Value value) {
  return is_cell(value) && shape_of(value) >= FIRST_OBJECT_SHAPE;
}

// Whether the value equals only a value with the same bits.
static inline bool compares_by_identity(Value value) {
  return (value & 7) == TAG_CONSTANT || (is_cell(value) && shape_of(value) >= FIRST_IDENTITY_SHAPE);
}

// A first reading can stop here, knowing is_float(), from_float() and as_float() by name.
//
// A double needs all 64 bits, so its tag must be bits that it has anyway. This is self-tagging.
// After adding this bias, two bits of the exponent read 01 for zero, the infinities, NaN and all
// magnitudes from about 1e-38 to 1e38. A rotation moves those bits into the tag. The rare other
// floats are boxed.
#define FLOAT_BIAS ((uint64_t)3 << 59)
enum { FLOAT_ROTATION = 4 };

typedef struct BoxedFloat {
  ShapeId shape;
  double number;
} BoxedFloat;

Value box_float(double number);

static inline bool is_tagged_float(Value value) {
  return ((value - TAG_FLOAT) & 3) == 0;
}

static inline bool is_float(Value value) {
  return is_tagged_float(value) || has_shape(value, SHAPE_BOXED_FLOAT);
}

// The result is a float only if it has the tag.
static inline Value tag_float_bits(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  bits += FLOAT_BIAS;
  return bits << FLOAT_ROTATION | bits >> (64 - FLOAT_ROTATION);
}

static inline double untag_float(Value value) {
  uint64_t bits = (value >> FLOAT_ROTATION | value << (64 - FLOAT_ROTATION)) - FLOAT_BIAS;
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

static inline Value from_float(double number) {
  Value value = tag_float_bits(number);
  return LIKELY(is_tagged_float(value)) ? value : box_float(number);
}

static inline double as_float(Value value) {
  return LIKELY(is_tagged_float(value)) ? untag_float(value)
                                        : ((const BoxedFloat *)as_cell(value))->number;
}

// An unboxed field or array holds plain doubles, with no tag. These convert to and from what is
// stored, whether or not it is unboxed.

static inline Value from_bits(bool is_unboxed, Value bits) {
  double number;
  memcpy(&number, &bits, sizeof number);
  return is_unboxed ? from_float(number) : bits;
}

static inline Value to_bits(bool is_unboxed, Value value) {
  if (!is_unboxed) return value;
  double number = as_float(value);
  memcpy(&value, &number, sizeof value);
  return value;
}
