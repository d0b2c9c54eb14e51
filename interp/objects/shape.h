// The tree of shapes. Each adds one name to its parent, or records that the object has spilled.
#pragma once

#include "interp/engine.h"
#include "interp/objects/dictionary.h"

// Past these limits, further names go to the object's dictionary.
enum { MAX_NAMED_PROPERTIES = 64, MAX_PROTOTYPE_NAMES = 256, MAX_SHAPES = 1 << 18 };
// Past either of these, an object that would be a record is a table, with all keys in a dictionary.
enum { MAX_RECORD_SIZE = 16, MAX_RECORD_SHAPES = 1 << 12 };

// A name is a symbol or one of these, which no program can spell.
#define NAME_ELEMENTS from_int(1)
#define NAME_DICTIONARY from_int(2)
#define NAME_SPILL from_int(3) // Takes no slot.
#define NAME_PARENT from_int(4)

typedef struct Shape {
  Value name;
  Field *field;
  Dictionary *transitions; // From a name to the child's id; NULL while there is none.
  Dictionary *adders;      // From each name to the id that added it; NULL until a key is computed.
  ShapeId parent;
  int16_t size;
  int16_t named_count;
  int16_t store_slot; // The slot that points at the store, or -1 before a spill.
  bool is_record;     // Some object has come here by computed keys alone.
  bool is_stable;     // No object has ever gone on from here to another shape.
  WeakList watchers;  // The nodes whose compiled code relies on that, each with its target.
  Location elements, dictionary, held_parent;
  Prototype *owner, *inherits; // The only object that has it, and its objects' parent; or NULL.
} Shape;

enum { LOOKUP_CACHE_SIZE = 512 };

typedef struct Lookup {
  String *name;
  ShapeId shape;
  ShapeId next_shape; // If the name is absent and has been added in place: the shape after that.
  Location location;
} Lookup;

struct Shapes {
  LIST(Shape) all; // By id.
  int record_count, prototype_count;
  struct Lookups *lookups; // See lookups.h.
  Lookup recent[LOOKUP_CACHE_SIZE];
};

// Good until the next shape is made.
static inline const Shape *shape_with_id(const Engine *engine, ShapeId id) {
  return &engine->shapes->all.items[id];
}

// Where an object of the shape `whole` keeps the property that its ancestor `adder` added.
static inline Location shape_location(const Shape *whole, const Shape *adder) {
  Location location = {(int16_t)(adder->size - 1), -1, adder->field->is_unboxed, adder->field};
  if (whole->store_slot < 0 || location.slot < whole->store_slot) return location;
  location.spilled = (int16_t)(location.slot - whole->store_slot);
  location.slot = whole->store_slot;
  return location;
}

// The entry for this name and shape among the recent lookups.
Lookup *shape_look_up(Engine *engine, ShapeId shape, String *name);

// Sets the shape's `adders`, and returns them.
Dictionary *list_adders(Engine *engine, ShapeId shape);

// Like shape_find(), for any key.
ALWAYS_INLINE Location shape_find_key(Engine *engine, ShapeId id, Value key) {
  const Shape *shape = shape_with_id(engine, id);
  if (is_int(key) || !shape->named_count) return (Location){.slot = -1};
  const Dictionary *adders = LIKELY(shape->adders) ? shape->adders : list_adders(engine, id);
  const Value *adder = dictionary_find(adders, key);
  if (!adder) return (Location){.slot = -1};
  return shape_location(shape, shape_with_id(engine, (ShapeId)as_int(*adder)));
}

// In tree/shape_cache.c. Comes before an object leaves a stable shape.
void destabilize_shape(Engine *engine, ShapeId id);

// An empty shape that starts a tree of its own.
ShapeId shape_new_root(Engine *engine, Prototype *owner, Prototype *inherits);
// 0 if no object has gone that way yet.
ShapeId shape_existing_child(Engine *engine, ShapeId parent, Value name);
// The child whose new field can hold `value`.
ShapeId shape_child(Engine *engine, ShapeId parent, Value name, Value value);
// Whether a symbol may still get a slot of its own.
bool shape_accepts(Engine *engine, ShapeId shape, String *name);
// Writes the symbols in the order they were added, and returns their number.
int shape_names(Engine *engine, ShapeId shape, Value *names);
