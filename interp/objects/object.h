// Objects and their shapes, which are also known as hidden classes.
//
// An object holds only values, in slots. Their names are in its shape, which all objects that were
// built the same way share. Adding a property moves an object on to the next shape:
//
//   p = new();      | shape {}     |   |   |
//   p.x = 3;        | shape {x}    | 3 |   |
//   p.y = 4;        | shape {x, y} | 3 | 4 |
//
// A node for `p.y` that has once searched the shape {x, y} can remember the answer. From then on it
// compares the shape and loads slot 1. That is an inline cache, and compiled code does the same.
//
// object.c tells this plain story, and shape.c makes the shapes. A first reading can skip the rest:
//
//   keys.c, storage.c   computed keys, as in `p[key]`, and objects that outgrow their slots
//   field.c             what each property has held, so that compiled code need not test it
//   prototype.c         inherited properties
//   lookups.c           a cache for nodes that meet too many shapes
//   shortcuts.h         fast paths for what no node has cached
#pragma once

#include "interp/heap/nursery.h"
#include "interp/objects/field.h"
#include "interp/strings/string.h"

enum { MAX_OBJECT_CAPACITY = MAX_SMALL_CELL / sizeof(Value) - 1, MAX_ALLOCATION_SITES = INT16_MAX };

typedef struct Object {
  ShapeId shape;
  uint16_t capacity;      // In slots. It is odd, since cells come in steps of 16 bytes.
  uint16_t site : 15;     // Which call of new() made it, or 0; see tree/allocation.h.
  bool needs_barrier : 1; // See heap/nursery.h.
  Value slots[];
} Object;

// Where the objects of some shape keep a property.
typedef struct Location {
  int16_t slot;    // -1 if the shape does not have the property.
  int16_t spilled; // Usually -1. Otherwise the slot points at further slots, and this picks one.
  bool is_unboxed; // The slot holds a plain double. A copy of what the field says.
  Field *field;
} Location;

typedef struct Prototype Prototype;

static inline Object *as_object(Value value) {
  return as_cell(value);
}

static inline Value *object_field(Object *object, Location location) {
  Value *slot = &object->slots[location.slot];
  return location.spilled < 0 ? slot : (Value *)*slot + location.spilled;
}

static inline Value read_field(Object *object, Location location) {
  return from_bits(location.is_unboxed, *object_field(object, location));
}

// The write barrier, which tells the collector of a store to one of the object's own slots.
void remember_object(Value object);
static inline void note_store(Object *object) {
  if (UNLIKELY(object->needs_barrier)) remember_object(from_cell(object));
}

static inline void write_field(Object *object, Location location, Value value) {
  Value *field = object_field(object, location);
  *field = to_bits(location.is_unboxed, value);
  if (!is_cell(value)) return;
  if (LIKELY(location.spilled < 0))
    note_store(object);
  else
    remember_slot(field);
}

static inline Value object_new(int capacity, int site) {
  Object *object = allocate_young(HOLDS_HEADER, sizeof(Object) + (size_t)capacity * sizeof(Value));
  *object = (Object){SHAPE_EMPTY_OBJECT, (uint16_t)capacity, (uint16_t)site, false};
  return from_cell(object);
}

// The full meaning of `receiver.name` and `receiver[key]`, for any receiver and key. `name` is a
// symbol. The writes return the value written.
Value read_property(Engine *engine, Value receiver, String *name);
Value write_property(Engine *engine, Value receiver, String *name, Value value);
Value read_index(Engine *engine, Value receiver, Value key);
Value write_index(Engine *engine, Value receiver, Value key, Value value);

// VALUE_TRUE or VALUE_FALSE. Inherited properties count. Fails if `key` cannot be a key.
Value object_has(Engine *engine, Object *object, Value key);
size_t object_length(Engine *engine, Object *object);
// The keys as strings: non-negative integers ascending, then the rest in insertion order.
Value object_keys(Engine *engine, Object *object);
