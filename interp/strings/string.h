// Immutable UTF-8 strings.
//
// Symbols are interned strings: names, literals and most single characters. Two different symbols
// never have the same text, so they compare by address.
//
// This header is all that a first reading needs. The rest of the folder makes building a string
// piece by piece take linear time, and indexing one take constant time; it starts at layout.h.
#pragma once

#include "interp/values/value.h"

enum { MAX_STRING_SIZE = 1 << 30 };

typedef struct String {
  ShapeId shape;
  uint32_t length;   // In characters; equal to `size` exactly when the text is ASCII.
  uint32_t size;     // In bytes.
  uint32_t hash;     // 0 until needed.
  const char *bytes; // NULL in a rope that is not joined yet. Only a symbol's bytes end in NUL.
} String;

static inline String *as_string(Value value) {
  return as_cell(value);
}

// Each sequence that is not valid UTF-8 becomes U+FFFD.
String *string_new(const char *bytes, size_t size);
String *intern(Engine *engine, const char *bytes, size_t size);
// The symbol with the same text, or NULL if there is none.
String *find_symbol(Engine *engine, String *string);

static inline Value string_value(const char *text) {
  return from_cell(string_new(text, strlen(text)));
}

const char *string_bytes(String *string);
// A NUL-terminated copy.
const char *string_text(String *string);
// These count characters, and trust their indexes.
String *string_slice(String *string, uint32_t from, uint32_t to);
uint32_t string_code_at(String *string, uint32_t index);

Value fail_string_size(Engine *engine);

// These take and give Values, so that compiled code can call them directly.

Value string_value_code_at(Value string, Value index);
// The string of one character, whose code must be valid.
Value character_string(Engine *engine, Value code);
// Joins two strings. Fails past MAX_STRING_SIZE.
Value string_concat(Engine *engine, Value left, Value right);
// Joins the display texts of any two values.
Value concatenate(Engine *engine, Value left, Value right);
// VALUE_TRUE or VALUE_FALSE, for two strings.
Value string_values_equal(Value left, Value right);
