// The tree of shapes. Each shape adds one name to the previous one, and an edge is a transition:
//
//   {} -+-x--> {x} --y--> {x, y}
//       '-y--> {y} --x--> {y, x}      The order counts, so these are two shapes.
#pragma once

#include "interp/engine.h"
#include "interp/objects/dictionary.h"

// Past these limits, further names go to the object's dictionary.
enum { MAX_NAMED_PROPERTIES = 64, MAX_PROTOTYPE_NAMES = 256, MAX_SHAPES = 1 << 18 };
// Past either of these, a record (see storage.h) moves all of its keys to a dictionary.
enum { MAX_RECORD_SIZE = 16, MAX_RECORD_SHAPES = 1 << 12 };

// A name is a symbol or one of these hidden ones, which no program can spell.
#define NAME_ELEMENTS from_int(1)
#define NAME_DICTIONARY from_int(2)
#define NAME_SPILL from_int(3) // Takes no slot.
#define NAME_PARENT from_int(4)

typedef struct Shape {
  Value name; // The one that it adds, with its field.
  Field *field;
  Dictionary *transitions; // From a name to the next shape's id; NULL while there is none.
  Dictionary *adders; // From each name to the shape that added it; NULL until a key is computed.
  ShapeId previous;
  int16_t size;                          // In slots.
  int16_t named_count;                   // Not counting hidden properties.
  int16_t store_slot;                    // The slot that points at the store, or -1 before a spill.
  bool is_record;                        // Some object has come here by computed keys alone.
  bool is_stable;                        // No object has ever gone on from here to another shape.
  WeakList dependents;                   // The nodes whose compiled code relies on that.
  Location elements, dictionary, parent; // The hidden properties.
  Prototype *owner;                      // The only object that has this shape, or NULL.
  Prototype *inherits;                   // The parent of all objects that have it, or NULL.
} Shape;

// A cache in front of the search through a shape, which takes a step for each property.
enum { RECENT_LOOKUP_COUNT = 512 };

typedef struct RecentLookup {
  String *name;
  ShapeId shape;
  ShapeId next_shape; // If the name is absent and has been added in place: the shape after that.
  Location location;
} RecentLookup;

typedef struct Shapes {
  LIST(Shape) all; // By id.
  int record_count, prototype_count;
  struct Lookups *lookups; // See lookups.h.
  RecentLookup recent[RECENT_LOOKUP_COUNT];
} Shapes;

Shapes *shapes_new(void);

// Good until the next shape is made.
static inline const Shape *shape_with_id(const Engine *engine, ShapeId id) {
  return &engine->shapes->all.items[id];
}

// Where an object of the shape `whole` keeps the property that `adder`, on the way to it, added.
static inline Location shape_location(const Shape *whole, const Shape *adder) {
  Location location = {(int16_t)(adder->size - 1), -1, adder->field->is_unboxed, adder->field};
  if (whole->store_slot < 0 || location.slot < whole->store_slot) return location;
  location.spilled = (int16_t)(location.slot - whole->store_slot);
  location.slot = whole->store_slot;
  return location;
}

// The place in the cache for this shape and name, which may hold another pair.
static inline RecentLookup *recent_lookup(const Engine *engine, ShapeId shape, const String *name) {
  size_t hash = (uintptr_t)name / GRANULE + (size_t)shape * 37;
  return &engine->shapes->recent[hash % RECENT_LOOKUP_COUNT];
}

// The same place, filled in.
RecentLookup *shape_look_up(Engine *engine, ShapeId shape, String *name);
// `name` is a symbol. Shapes that are not an object's have no properties.
Location shape_find(Engine *engine, ShapeId shape, String *name);
// Goes on through the prototypes, and sets `*holder` to the one that has the name, or to NULL.
Location shape_find_inherited(Engine *engine, ShapeId shape, String *name, Prototype **holder);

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

// How many properties the shape has, hidden ones included.
static inline int shape_size(const Engine *engine, ShapeId shape) {
  return shape_with_id(engine, shape)->size;
}

// Must come before an object leaves this shape for another.
void leave_shape(Engine *engine, ShapeId id);
// An empty shape that starts a tree of its own.
ShapeId shape_new_root(Engine *engine, Prototype *owner, Prototype *inherits);
// 0 if no object has gone that way yet.
ShapeId shape_find_transition(Engine *engine, ShapeId from, Value name);
// The shape after adding `name`, with a field that can take `value`. It is made if need be.
ShapeId shape_transition(Engine *engine, ShapeId from, Value name, Value value);
// The same, if a node may cache it: an object with room then only has to fill its next slot. It is
// 0 if adding takes more than that, because the shape has spilled, has a dictionary, is at a limit
// or is a prototype's.
ShapeId shape_after_adding(Engine *engine, ShapeId shape, String *name, Value value);
// Whether a symbol may still get a slot of its own.
bool shape_accepts(Engine *engine, ShapeId shape, String *name);
// Writes the symbols in the order they were added, and returns their number.
int shape_names(Engine *engine, ShapeId shape, Value *names);
// Such as "{x, y}" or "{side} from Square".
const char *shape_describe(Engine *engine, ShapeId id);
