// Accesses that depend on an object's shape, which is its hidden class.
#pragma once

#include "jit/operations/operations.h"

// shapes.c
typedef struct ShapeSet {
  int count;
  ShapeId items[MAX_CACHED_SHAPES];
} ShapeSet;

// The entries of an inline cache that one piece of code serves.
typedef struct ShapeGroup {
  ShapeEntry entry; // The first.
  ShapeSet shapes;
  unsigned kinds;
  bool is_overwritten, has_several_fields;
} ShapeGroup;

typedef struct ShapeCases {
  int count;
  ShapeGroup groups[MAX_CACHED_SHAPES];
  bool is_complete; // The receiver is known to be in one of them, so the last needs no test.
} ShapeCases;

bool includes_shape(const ShapeSet *set, ShapeId shape);
// The shapes that the value can have here; none if that is not known.
ShapeSet known_shapes(const Builder *b, Ref ref);
// For the node being translated. The cases must then be tried in order.
void find_shape_cases(Builder *b, ShapeCases *cases);
void require_shape_case(Builder *b, const ShapeCases *cases, int index, Label *otherwise);

// properties.c
Ref access_by_shape(Builder *b, const ShapeCases *cases, int index, Label *otherwise);
// Checks a value against what a field allows, and returns it as the field stores it.
Ref require_allowed(Builder *b, Ref value, unsigned kinds, bool is_unboxed, Label *otherwise);

// megamorphic.c
void access_megamorphically(Builder *b);
