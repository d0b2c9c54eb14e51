// Where an object keeps what does not go straight into a slot. A first reading can skip this.
//
// Spilling. The capacity is not part of the shape while all properties fit. When one more does not,
// the last slot's value moves to a separate store, the slot points at that store, and the object
// takes a shape that records this. With a capacity of 3:
//
//   | {a, b, c} | a | b | c |     becomes     | {a, b, c, d} (spilled) | a | b | * |--> | c | d |
//
// Computed keys. Here a key is a small integer, or a string that does not spell one. A record,
// which is an object with just a few computed keys that look like names, takes shapes as for names
// in the source. Other keys live in two hidden properties: the elements, an Array for dense
// non-negative integer keys with VALUE_UNSET for holes, and a dictionary for the rest.
#pragma once

#include "interp/objects/shape.h"
#include "interp/values/array.h"

typedef struct Elements {
  Array array;
  size_t count; // Not counting the holes.
} Elements;

static inline void *hidden_property(Object *object, Location location) {
  return location.slot < 0 ? NULL : as_cell(*object_field(object, location));
}

// Each is NULL if the object has none.

static inline Elements *object_elements(const Engine *engine, Object *object) {
  return hidden_property(object, shape_with_id(engine, object->shape)->elements);
}

static inline Dictionary *object_dictionary(const Engine *engine, Object *object) {
  return hidden_property(object, shape_with_id(engine, object->shape)->dictionary);
}

// Where the key's value is, if in the elements or the dictionary; else NULL.
ALWAYS_INLINE Value *object_find(Engine *engine, Object *object, Value key) {
  if (is_int(key)) {
    Elements *elements = object_elements(engine, object);
    if (elements && key < elements->array.size) {
      Value *element = &elements->array.elements[as_int(key)];
      if (*element != VALUE_UNSET) return element;
    }
  }
  Dictionary *dictionary = object_dictionary(engine, object);
  return dictionary ? dictionary_find(dictionary, key) : NULL;
}

// object.c
// For a key that neither the receiver nor its ancestors have. Fails, unless a hook stands in.
Value read_missing(Engine *engine, Value receiver, Value key);
// Returns the value.
Value overwrite_slot(Engine *engine, Object *object, Location location, Value value);
// Both give a name the next slot. The second also tells the nodes that depend on a prototype.
void append_slot(Engine *engine, Object *object, Value name, Value value);
void add_slot(Engine *engine, Object *object, Value name, Value value);

// These add a key that is absent. They return the value, or fail past MAX_PROPERTIES.
enum { MAX_PROPERTIES = MAX_ARRAY_SIZE };
Value object_add_named(Engine *engine, Object *object, String *name, Value value);
// storage.c
Value object_add_computed(Engine *engine, Object *object, Value key, Value value);
Value add_to_dictionary(Engine *engine, Object *object, Value key, Value value);

// Spills the object or grows its store, if that is needed for one more slot.
void make_room_for_slot(Engine *engine, Object *object);
// Gives the object the same properties in a tree of shapes that has another root.
void move_to_root(Engine *engine, Object *object, ShapeId root);
// Moves the object to a shape in which `value`, which is no float, can take the field's place.
void replace_unboxed_field(Engine *engine, Object *object, Field *field, Value value);
