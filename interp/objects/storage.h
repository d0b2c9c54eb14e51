// Where an object keeps the value for a key: in a slot, its elements or its dictionary.
//
// Here a key is a small integer, or a string that does not spell one.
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

// Gives the object the same properties in a tree of shapes that has another root.
void move_to_root(Engine *engine, Object *object, ShapeId root);

// Replaces the value in a slot, and returns the new one.
Value overwrite_slot(Engine *engine, Object *object, Location location, Value value);

// These add a key that is absent: a name from the source, which may make a shape, or a computed
// key, which does so only in a record.
// They return the value, or fail past MAX_PROPERTIES.
enum { MAX_PROPERTIES = MAX_ARRAY_SIZE };
Value object_add_named(Engine *engine, Object *object, String *name, Value value);
Value object_add_computed(Engine *engine, Object *object, Value key, Value value);
