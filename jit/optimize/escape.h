// Virtual objects, which exist only as their fields until they escape; see escape.c.
#pragma once

#include "jit/optimize/memory.h"

// A record of an object, array, closure or box. Paths share records, so a change adds a newer one.
typedef struct Virtual {
  const struct Virtual *older;
  Ref ref;
  Ref real; // Its allocation, once it has escaped.
  ShapeId shape;
  uint16_t capacity, site; // For an object.
  int count;
  Ref fields[MAX_OBJECT_CAPACITY];
  uint8_t aliases[MAX_OBJECT_CAPACITY];
  uint32_t unboxed; // A bit for each field that is a plain double. In an array, all or none.
} Virtual;

Virtual *new_virtual(Builder *b, ShapeId shape);
Virtual *change_virtual(Builder *b, const Virtual *old);
// False if either is NULL.
bool have_same_layout(const Virtual *left, const Virtual *right);
// NULL unless the value is an object that has not escaped.
const Virtual *virtual_of(const Builder *b, Ref ref);
// The allocation of an object that has escaped; any other value as it is.
Ref resolved(const Builder *b, Ref ref);
// The same two, on another path than the present one.
const Virtual *virtual_in(const Builder *b, const State *state, Ref ref);
Ref resolved_in(const Builder *b, const State *state, Ref ref);
// Makes the value escape, if it is virtual, and returns it resolved.
Ref materialize(Builder *b, Ref ref);
