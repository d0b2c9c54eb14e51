// What integers and floats have in common, and numbers to and from text.
#pragma once

#include "interp/values/integer.h"

static inline bool is_number(Value value) {
  return is_integer(value) || is_float(value);
}

static inline double number_to_float(Value number) {
  return is_float(number) ? as_float(number) : integer_to_float(number);
}

// The shortest text that reads back as the same float.
String *float_text(double number);
// Reads a numeric literal: digits, with an optional fraction and exponent. VALUE_FAILED if it is
// past the limit on an integer's size.
Value parse_number(Engine *engine, const char *text, size_t size);
// The number that the text spells, with an optional sign; or null. May fail, as parse_number().
Value text_to_number(Engine *engine, String *text);
