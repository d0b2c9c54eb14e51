// Parents, and how an inherited property comes to cost no more than a shape check. A first reading
// can skip this.
//
// A parent that looks like a class becomes a prototype. It then has shapes and fields that no other
// object shares, and its children start from a shape of their own. Take a constant Figure with a
// method `area`, a constant Square = new(Figure), and:
//
//   s = new(Square);    s has the shape "{} from Square", which only children of Square get.
//   s.side = 2;         "{side} from Square"
//   s:area();           The node searches s, Square and Figure, once. It caches the shape of s with
//                       the function, and from then on checks only that shape.
//
// Two things could make that wrong, and each rewrites the node instead of being tested for; see
// tree/dependents.h. `Figure.area = f` overwrites a field that only Figure has. `Square.area = f`
// shadows the method, and so changes the shape of a prototype on the way.
//
// Shapes are never freed, so they must not keep a prototype alive. A child holds its parent in a
// hidden property, unless a constant holds it anyway. The children of all other parents, such as
// the scopes of an interpreter, share their shapes, and what they inherit is looked up each time.
#pragma once

#include "interp/objects/shape.h"

struct Prototype {
  Weak *object;
  ShapeId child_shape; // Of a new child.
  WeakList dependents; // The nodes whose cached lookups start at it, pass it or end at it.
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
// The parent of objects of this shape, if that is a prototype. It is NULL too if they have a
// dictionary, since a key there could shadow an inherited name with no change of shape.
Prototype *shape_inherits(const Engine *engine, ShapeId id);
// Such as "Square", or "a parent".
const char *prototype_name(const Engine *engine, const Prototype *prototype);

// Gives a parent to an object that has just been made, and returns that object.
Value adopt_child(Engine *engine, Value parent, Value child);
// NULL if it has none.
Object *object_parent(const Engine *engine, Object *object);

// To be called once an object has taken another shape.
void note_new_shape(Engine *engine, const Object *object);
