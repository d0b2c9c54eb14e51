// The values of function expressions.
//
// A closure is flat: it holds a copy of each variable that its body uses from the functions around
// it. A variable that may be assigned once it is captured lives in a box instead, which the frame
// and all closures share. Both are laid out as objects are, so escape analysis can remove either
// one as it removes an object.
#pragma once

#include "interp/function.h"

// Starts as a Function does.
typedef struct Closure {
  ShapeId shape;
  Target *target;
  Value captures[];
} Closure;

typedef struct Box {
  ShapeId shape;
  Value value;
} Box;

_Static_assert(offsetof(Closure, target) == offsetof(Function, target), "calls take either");
_Static_assert(offsetof(Closure, target) == offsetof(Object, slots), "it can be virtual");
_Static_assert(offsetof(Box, value) == offsetof(Object, slots), "it can be virtual");

static inline Closure *as_closure(Value value) {
  return as_cell(value);
}

static inline Box *as_box(Value value) {
  return as_cell(value);
}

// The caller fills in the captures.
static inline Closure *closure_allocate(Target *target, size_t count) {
  size_t size = sizeof(Closure) + count * sizeof(Value);
  Closure *closure = (size <= MAX_SMALL_CELL ? allocate_young : allocate_store)(HOLDS_VALUES, size);
  *closure = (Closure){SHAPE_FUNCTION, target};
  return closure;
}

static inline Value closure_new(Target *target, const Value *captures, size_t count) {
  Closure *closure = closure_allocate(target, count);
  for (size_t i = 0; i < count; i++)
    closure->captures[i] = captures[i];
  if (sizeof(Closure) + count * sizeof(Value) > MAX_YOUNG_CELL)
    remember_words(closure->captures, count);
  return from_cell(closure);
}

static inline Value box_new(Value value) {
  Object *box = as_object(object_new(1, 0));
  box->shape = SHAPE_BOX;
  box->slots[0] = value;
  return from_cell(box);
}

static inline Value set_box(Value box, Value value) {
  write_field(as_object(box), (Location){.slot = 0, .spilled = -1}, value);
  return value;
}
