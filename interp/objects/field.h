// What is known about one property of a shape and of the shapes that grow from it.
//
// A field remembers the kinds of value that it has held, and whether any object has ever had it
// overwritten. Writes check this, so that compiled reads need not: they trust the kinds, and keep
// a value that is never overwritten across calls. The knowledge is part of the state of every node
// that caches the field, so when it changes, those nodes rewrite.
//
// A field that starts with a float holds a plain double. An object that then puts something else
// there takes another shape, and so do all objects made afterwards.
#pragma once

#include "interp/heap/weak.h"
#include "interp/values/kind.h"

typedef struct Field {
  unsigned kinds; // One kind, KIND_CELL with or without KIND_NULL, or KIND_VALUE.
  bool is_unboxed;
  bool is_overwritten;
  struct Prototype *owner; // The only object that has it, or NULL.
  WeakList watchers;       // Each is a target and its node.
} Field;

Field *field_new(Value first, struct Prototype *owner);
// Makes the field's knowledge allow for a write, and rewrites the nodes that watch it.
void widen_field(Field *field, Value value, bool overwrites);
// Tells those nodes that new objects get another field in its place.
void retire_field(Field *field);

static inline bool field_allows(const Field *field, Value value) {
  return field->kinds & kind_of(value);
}

static inline void note_write(Field *field, Value value, bool overwrites) {
  if (UNLIKELY(!field_allows(field, value) || (overwrites && !field->is_overwritten)))
    widen_field(field, value, overwrites);
}
