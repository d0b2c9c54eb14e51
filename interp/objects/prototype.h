// Parents, and how an inherited property comes to cost no more than a shape check.
//
// A parent that looks like a class becomes a prototype. It then has shapes and fields that no other
// object shares, and its children start from a shape of their own. So a child's shape tells which
// prototype holds each inherited property, and that one's field whether it was ever replaced. A
// node that caches such a lookup watches the prototypes on the way, and hears when one gains a
// property that may shadow it.
//
// Shapes are never freed, so they must not keep a prototype alive. A child holds its parent in a
// hidden property, unless a constant holds it anyway. The children of all other parents, such as
// the scopes of an interpreter, share their shapes, and what they inherit is looked up each time.
#pragma once

#include "interp/objects/object.h"

struct Prototype {
  Weak *object;
  ShapeId child_shape; // Of a new child.
  WeakList watchers;   // Each is a target and its node.
};

// Past this many, only constants become prototypes.
enum { MAX_PROTOTYPES = 512 };

// NULL once it has been collected, and then so have all of its children.
static inline Object *prototype_object(const Prototype *prototype) {
  return prototype->object->cell;
}

Prototype *make_prototype(Engine *engine, Object *object);
// The prototype that has this shape, or NULL.
Prototype *shape_owner(const Engine *engine, ShapeId shape);
// The parent of objects of this shape, if it is a prototype and they can hide none of its names in
// a dictionary. Otherwise NULL.
Prototype *shape_inherits(const Engine *engine, ShapeId id);
// Such as "Square", or "a parent".
const char *prototype_name(const Engine *engine, const Prototype *prototype);

// Gives a parent to an object that has just been made, and returns that object.
Value adopt_child(Engine *engine, Value parent, Value child);
// NULL if it has none.
Object *object_parent(const Engine *engine, Object *object);

// To be called once an object has taken another shape.
void note_new_shape(Engine *engine, const Object *object);
// In tree/shape_cache.c: the watchers look their properties up again.
void refresh_watchers(Prototype *prototype);
