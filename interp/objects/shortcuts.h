// Fast paths for property accesses that no inline cache serves. They are optimizations that a first
// reading can skip: each may give up, and its caller then does the whole work.
//
// The transitions here follow only where another object has gone through append_slot(). So the
// shape that they leave is already known not to be stable.
#pragma once

#include "interp/objects/storage.h"

// Moves the object to a shape with one more slot, if it has room and the field allows the value.
ALWAYS_INLINE bool try_transition(const Engine *engine, Object *object, ShapeId next, Value value) {
  const Shape *grown = shape_with_id(engine, next);
  if (grown->size > object->capacity || !field_allows(grown->field, value)) return false;
  object->shape = next;
  write_field(object, (Location){(int16_t)(grown->size - 1), -1, grown->field->is_unboxed, NULL},
              value);
  return true;
}

// A constructor that many classes share is megamorphic, and adds its properties through these two.

static inline void note_transition(Engine *engine, ShapeId from, String *name, ShapeId to) {
  const Shape *grown = shape_with_id(engine, to);
  if (grown->store_slot < 0 && !grown->owner) shape_look_up(engine, from, name)->next_shape = to;
}

ALWAYS_INLINE bool try_recent_transition(Engine *engine, Object *object, String *name,
                                         Value value) {
  const RecentLookup *recent = recent_lookup(engine, object->shape, name);
  return recent->next_shape && recent->name == name && recent->shape == object->shape &&
         try_transition(engine, object, recent->next_shape, value);
}

// Most computed keys are tiny strings. One that is found as it is cannot spell an integer, or it
// would have been stored as one, so it needs no conversion.
ALWAYS_INLINE bool is_tiny_key_access(Value receiver, Value key) {
  return is_string(key) && as_string(key)->size <= MAX_TINY_SIZE && is_object(receiver);
}

// VALUE_UNSET if it gives up.
ALWAYS_INLINE Value try_read_tiny_key(Engine *engine, Value receiver, Value key) {
  if (!is_tiny_key_access(receiver, key)) return VALUE_UNSET;
  Object *object = as_object(receiver);
  Dictionary *dictionary = object_dictionary(engine, object);
  const Value *place = dictionary ? dictionary_find(dictionary, key) : NULL;
  if (place) {
    const DictionaryEntry *entry = (const void *)((char *)place - offsetof(DictionaryEntry, value));
    dictionary->last_read_index = (uint32_t)(entry - dictionary->entries.items);
    return *place;
  }
  Location location = shape_find_key(engine, object->shape, key);
  return location.slot >= 0 ? read_field(object, location) : VALUE_UNSET;
}

// `counts[word] = counts[word] + 1` writes the entry that it has just read, and so hashes only
// once.
ALWAYS_INLINE Value *find_last_read_first(const Dictionary *dictionary, Value key) {
  if (!dictionary || !dictionary->entries.count) return NULL;
  DictionaryEntry *last = &dictionary->entries.items[dictionary->last_read_index];
  bool is_same = !is_int(last->key) && same_text(as_string(key), as_string(last->key));
  return is_same ? &last->value : dictionary_find(dictionary, key);
}

// Adds a key to a record, if another record has grown that way.
ALWAYS_INLINE bool try_record_transition(const Engine *engine, Object *record, Value key,
                                         Value value) {
  const Shape *shape = shape_with_id(engine, record->shape);
  const Value *next = shape->transitions ? dictionary_find(shape->transitions, key) : NULL;
  return next && shape_with_id(engine, (ShapeId)as_int(*next))->is_record &&
         try_transition(engine, record, (ShapeId)as_int(*next), value);
}

ALWAYS_INLINE bool try_write_tiny_key(Engine *engine, Value receiver, Value key, Value value) {
  if (!is_tiny_key_access(receiver, key)) return false;
  Object *object = as_object(receiver);
  Value *place = find_last_read_first(object_dictionary(engine, object), key);
  if (place) {
    store_value(place, value);
    return true;
  }
  if (try_record_transition(engine, object, key, value)) return true;
  Location location = shape_find_key(engine, object->shape, key);
  if (location.slot >= 0) overwrite_slot(engine, object, location, value);
  return location.slot >= 0;
}
