// What it means to read, overwrite and add a named property; see object.h.
#include "interp/objects/prototype.h"
#include "interp/objects/shortcuts.h"
#include "interp/objects/storage.h"

// An object with very many properties keeps the later ones in a dictionary.
static Value *find_in_dictionary(const Engine *engine, Object *object, String *name) {
  Dictionary *dictionary = object_dictionary(engine, object);
  return dictionary ? dictionary_find(dictionary, from_cell(name)) : NULL;
}

Value read_missing(Engine *engine, Value receiver, Value key) {
  bool asks_hook = engine->hooks.missing && is_object(receiver) && is_string(key);
  Value value = asks_hook ? engine->hooks.missing(engine, receiver, as_string(key)) : VALUE_UNSET;
  return value == VALUE_UNSET ? fail_undefined_property(engine, receiver, key) : value;
}

Value read_property(Engine *engine, Value receiver, String *name) {
  Object *object = is_object(receiver) ? as_object(receiver) : NULL;
  for (; object; object = object_parent(engine, object)) {
    Location location = shape_find(engine, object->shape, name);
    if (location.slot >= 0) return read_field(object, location);
    const Value *place = find_in_dictionary(engine, object, name);
    if (place) return *place;
  }
  return read_missing(engine, receiver, from_cell(name));
}

// A write never goes to a parent: it overwrites the object's own property, or adds one.
Value write_property(Engine *engine, Value receiver, String *name, Value value) {
  if (!is_object(receiver)) return fail_undefined_property(engine, receiver, from_cell(name));
  Object *object = as_object(receiver);
  if (try_recent_transition(engine, object, name, value)) return value; // Only a shortcut.
  Location location = shape_find(engine, object->shape, name);
  if (location.slot >= 0) return overwrite_slot(engine, object, location, value);
  Value *place = find_in_dictionary(engine, object, name);
  return place ? store_value(place, value) : object_add_named(engine, object, name, value);
}

Value overwrite_slot(Engine *engine, Object *object, Location location, Value value) {
  if (location.is_unboxed && !is_float(value)) {
    replace_unboxed_field(engine, object, location.field, value);
  } else {
    write_field(object, location, value);
    note_write(location.field, value, true);
  }
  return value;
}

void append_slot(Engine *engine, Object *object, Value name, Value value) {
  leave_shape(engine, object->shape);
  make_room_for_slot(engine, object);
  object->shape = shape_transition(engine, object->shape, name, value);
  const Shape *grown = shape_with_id(engine, object->shape);
  Location location = shape_location(grown, grown);
  write_field(object, location, value);
  note_write(location.field, value, false);
}

void add_slot(Engine *engine, Object *object, Value name, Value value) {
  append_slot(engine, object, name, value);
  note_new_shape(engine, object);
}

Value object_add_named(Engine *engine, Object *object, String *name, Value value) {
  ShapeId before = object->shape;
  if (!shape_accepts(engine, before, name))
    return add_to_dictionary(engine, object, from_cell(name), value);
  add_slot(engine, object, from_cell(name), value);
  note_transition(engine, before, name, object->shape);
  return value;
}
