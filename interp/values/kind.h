// The kinds of value, as bits, for sets of what a field has held or what a value may be.
#pragma once

#include "interp/values/value.h"

typedef enum Kind {
  KIND_INT = 1 << 0,
  KIND_FLOAT = 1 << 1,
  KIND_BOOL = 1 << 2,
  KIND_NULL = 1 << 3,
  KIND_UNSET = 1 << 4,
  KIND_TYPE = 1 << 5,
  KIND_STRING = 1 << 6,
  KIND_BIG_INT = 1 << 7,
  KIND_BOXED_FLOAT = 1 << 8,
  KIND_FUNCTION = 1 << 9,
  KIND_ARRAY = 1 << 10,
  KIND_OBJECT = 1 << 11,
  KIND_ANY = (1 << 12) - 1,
  KIND_VALUE = KIND_ANY & ~KIND_UNSET, // All that a program can see.
  KIND_ANY_FLOAT = KIND_FLOAT | KIND_BOXED_FLOAT,
  KIND_CONSTANT = KIND_BOOL | KIND_NULL | KIND_UNSET | KIND_TYPE,
  KIND_REFERENCE = KIND_FUNCTION | KIND_ARRAY | KIND_OBJECT,
  KIND_CELL = KIND_STRING | KIND_BIG_INT | KIND_BOXED_FLOAT | KIND_REFERENCE,
} Kind;

static inline Kind kind_of(Value value) {
  static const uint16_t by_shape[] = {
      [SHAPE_STRING] = KIND_STRING,     [SHAPE_SYMBOL] = KIND_STRING,
      [SHAPE_BIG_INT] = KIND_BIG_INT,   [SHAPE_BOXED_FLOAT] = KIND_BOXED_FLOAT,
      [SHAPE_FUNCTION] = KIND_FUNCTION, [SHAPE_ARRAY] = KIND_ARRAY};
  if (is_int(value)) return KIND_INT;
  if (is_cell(value)) return is_object(value) ? KIND_OBJECT : by_shape[shape_of(value)];
  if (value == VALUE_NULL) return KIND_NULL;
  if (is_tagged_float(value)) return KIND_FLOAT;
  if (is_bool(value)) return KIND_BOOL;
  return value == VALUE_UNSET ? KIND_UNSET : KIND_TYPE;
}
