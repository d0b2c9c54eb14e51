// Objects and their shapes.
//
// A shape lists an object's property names in the order they were added, and so fixes where each
// value is. Objects built the same way share a shape, which lets a property node or compiled code
// replace a lookup with one comparison.
//
//   | shape capacity site | slot 0 | slot 1 | ... | slot capacity-1 |
//
// The capacity is not part of the shape while all properties fit. When one more does not, the
// object spills: the last slot's value moves to a separate store, the slot points at that store,
// and the object takes a shape that records this.
//
// A record, which is an object with just a few computed keys that look like names, takes shapes in
// the same way. Other computed keys live in two hidden properties: the elements, an Array for dense
// non-negative integer keys with VALUE_UNSET for holes, and a dictionary for the rest.
#pragma once

#include "interp/heap/nursery.h"
#include "interp/objects/field.h"
#include "interp/strings/string.h"

enum { MAX_OBJECT_CAPACITY = MAX_SMALL_CELL / sizeof(Value) - 1, MAX_ALLOCATION_SITES = INT16_MAX };

typedef struct Object {
  ShapeId shape;
  uint16_t capacity;  // Odd, so that the cell fills its granules.
  uint16_t site : 15; // Which new() made it, or 0.
  bool is_watched : 1;
  Value slots[];
} Object;

// Where a shape keeps a property.
typedef struct Location {
  int16_t slot;    // In the object; -1 if the shape does not have the property.
  int16_t spilled; // -1, or the index in the store that `slot` points at (a plain Value *).
  bool is_unboxed; // As the field says.
  Field *field;
} Location;

typedef struct Prototype Prototype; // See objects/prototype.h.
typedef struct Shapes Shapes;
Shapes *shapes_new(void);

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

// The write barrier, after a store to one of the object's own slots; and its slow path.
void remember_object(Value object);
static inline void note_store(Object *object) {
  if (UNLIKELY(object->is_watched)) remember_object(from_cell(object));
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

// `name` is a symbol. Shapes that are not an object's have no properties.
Location shape_find(Engine *engine, ShapeId shape, String *name);
// Goes on through the prototypes above, and sets `*holder` to the one that has it, or to NULL.
Location shape_find_inherited(Engine *engine, ShapeId shape, String *name, Prototype **holder);
Location shape_find_elements(Engine *engine, ShapeId shape);
// How many properties the shape has, hidden ones included.
int shape_size(Engine *engine, ShapeId shape);
// The shape after adding `name` in slot shape_size(), given an object with room for it; or 0 if
// adding takes more than that, because the shape has spilled, has a dictionary, is at a limit or
// is a prototype's.
ShapeId shape_after_adding(Engine *engine, ShapeId shape, String *name, Value value);
// Such as "{x, y}" or "{side} from Square".
const char *shape_describe(Engine *engine, ShapeId id);

// The full meaning of `receiver.name` and `receiver[key]`, for any receiver and key. The writes
// return the value written.
Value read_property(Engine *engine, Value receiver, String *name);
Value write_property(Engine *engine, Value receiver, String *name, Value value);
Value read_index(Engine *engine, Value receiver, Value key);
Value write_index(Engine *engine, Value receiver, Value key, Value value);

// VALUE_TRUE or VALUE_FALSE, with what is inherited. Fails if `key` cannot be a key.
Value object_has(Engine *engine, Object *object, Value key);
size_t object_length(Engine *engine, Object *object);
// The keys as strings: non-negative integers ascending, then the rest in insertion order.
Value object_keys(Engine *engine, Object *object);
