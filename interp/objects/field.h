// What is known about one property of a shape, and of the shapes that grow from it. This is field
// type tracking, an optimization that a first reading can skip.
//
// A field remembers the kinds of value that it has held, and whether any object has ever had it
// overwritten. Writes check this, so that compiled reads need not: they trust the kinds, and keep
// a value that is never overwritten across calls. After `p.x = 1; q.x = 2;` a compiled `p.x + 1`
// tests no tag. A later `q.x = "a"` widens the field, which rewrites every node that has cached it.
//
// A field that starts with a float is unboxed: it holds a plain double. An object that then puts
// something else there takes another shape, and so do all objects made afterwards.
#pragma once

#include "interp/heap/weak.h"
#include "interp/values/kind.h"

typedef struct Field {
  unsigned kinds; // One kind, KIND_CELL with or without KIND_NULL, or KIND_VALUE.
  bool is_unboxed;
  bool is_overwritten;
  struct Prototype *owner; // The only object that has it, or NULL.
  WeakList dependents;     // See tree/dependents.h.
} Field;

Field *field_new(Value first, struct Prototype *owner);
// Makes the field allow for a write, and rewrites the nodes that depend on it.
void widen_field(Field *field, Value value, bool overwrites);

static inline bool field_allows(const Field *field, Value value) {
  return field->kinds & kind_of(value);
}

// Must follow each write to the field.
static inline void note_write(Field *field, Value value, bool overwrites) {
  if (UNLIKELY(!field_allows(field, value) || (overwrites && !field->is_overwritten)))
    widen_field(field, value, overwrites);
}
