// What reading, writing and listing properties mean.
//
// The language says that every key is its display text. Integers skip the text, so a string that
// spells one must turn into it.
#include "interp/interrupt.h"
#include "interp/objects/prototype.h"
#include "interp/objects/storage.h"
#include "interp/values/integer.h"
#include "interp/values/operations.h"

#include <stdlib.h>

enum { MAX_SMALL_INT_DIGITS = 19 };

// Whether the text is a non-negative integer, as display() would write it.
static bool spells_natural(const char *text, size_t size) {
  if (!size || (text[0] == '0' && size > 1)) return false;
  for (size_t i = 0; i < size; i++)
    if (text[i] < '0' || text[i] > '9') return false;
  return true;
}

// Letters come after the digits and the minus sign.
static inline bool may_spell_integer(const String *string) {
  return string->size && string->size <= MAX_SMALL_INT_DIGITS + 1 && string->bytes[0] <= '9';
}

static Value string_to_key(String *string) {
  bool is_negative = string->bytes[0] == '-';
  const char *digits = string->bytes + is_negative;
  size_t size = string->size - is_negative;
  if (size > MAX_SMALL_INT_DIGITS || !spells_natural(digits, size)) return from_cell(string);
  uint64_t number = 0;
  for (size_t i = 0; i < size; i++)
    number = number * 10 + (uint64_t)(digits[i] - '0');
  if (number > (uint64_t)SMALL_INT_MAX + is_negative || (is_negative && !number))
    return from_cell(string);
  return from_int(is_negative ? -(int64_t)number : (int64_t)number);
}

static inline Value to_key(Engine *engine, Value value) {
  if (is_int(value)) return value;
  if (is_string(value))
    return may_spell_integer(as_string(value)) ? string_to_key(as_string(value)) : value;
  if (is_object(value) || is_array(value) || is_float(value))
    return fail(engine, "Invalid property key: %s", display_briefly(engine, value));
  return display(engine, value);
}

static Value *find_in_dictionary(const Engine *engine, Object *object, String *name) {
  Dictionary *dictionary = object_dictionary(engine, object);
  return dictionary ? dictionary_find(dictionary, from_cell(name)) : NULL;
}

static Value read_missing(Engine *engine, Value receiver, Value key) {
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

// A constructor that many classes share is megamorphic, and adds its properties this way.
static bool add_again(const Engine *engine, Object *object, ShapeId next_shape, Value value) {
  const Shape *grown = shape_with_id(engine, next_shape);
  if (grown->size > object->capacity || !field_allows(grown->field, value)) return false;
  object->shape = next_shape;
  write_field(object, shape_location(grown, grown), value);
  return true;
}

Value write_property(Engine *engine, Value receiver, String *name, Value value) {
  if (!is_object(receiver)) return fail_undefined_property(engine, receiver, from_cell(name));
  const Lookup *found = shape_look_up(engine, shape_of(receiver), name);
  if (found->location.slot >= 0)
    return overwrite_slot(engine, as_object(receiver), found->location, value);
  if (found->next_shape && add_again(engine, as_object(receiver), found->next_shape, value))
    return value;
  Value *place = find_in_dictionary(engine, as_object(receiver), name);
  return place ? store_value(place, value)
               : object_add_named(engine, as_object(receiver), name, value);
}

// VALUE_UNSET if neither the object nor any above it has the key.
ALWAYS_INLINE Value read_key(Engine *engine, Object *object, Value key) {
  for (; object; object = object_parent(engine, object)) {
    const Value *place = object_find(engine, object, key);
    if (place) return *place;
    Location location = shape_find_key(engine, object->shape, key);
    if (location.slot >= 0) return read_field(object, location);
  }
  return VALUE_UNSET;
}

static Value write_key(Engine *engine, Object *object, Value key, Value value) {
  Value *place = object_find(engine, object, key);
  if (place) return store_value(place, value);
  Location location = shape_find_key(engine, object->shape, key);
  return location.slot >= 0 ? overwrite_slot(engine, object, location, value)
                            : object_add_computed(engine, object, key, value);
}

// Reads if `value` is VALUE_UNSET, and otherwise writes.
static Value access_element(Engine *engine, Array *array, Value index, Value value) {
  if (!is_int(index) || index >= array_length(array))
    return fail_index(engine, index, "an array", as_int(array_length(array)));
  if (value == VALUE_UNSET) return array_get(array, as_int(index));
  array_set(array, as_int(index), value);
  return value;
}

__attribute__((noinline)) static Value access_index(Engine *engine, Value receiver, Value index,
                                                    Value value) {
  if (is_array(receiver)) return access_element(engine, as_array(receiver), index, value);
  if (!is_object(receiver)) return fail_undefined_property(engine, receiver, index);
  Value key = to_key(engine, index);
  if (key == VALUE_FAILED) return key;
  if (value != VALUE_UNSET) return write_key(engine, as_object(receiver), key, value);
  value = read_key(engine, as_object(receiver), key);
  return value == VALUE_UNSET ? read_missing(engine, receiver, key) : value;
}

// The common computed key is a word: a tiny string. One that is found as it is cannot spell an
// integer, or it would not be there.
ALWAYS_INLINE bool is_word_access(Value receiver, Value key) {
  return is_string(key) && as_string(key)->size <= MAX_TINY_SIZE && is_object(receiver);
}

ALWAYS_INLINE Value *find_word(const Dictionary *dictionary, Value word) {
  return dictionary ? dictionary_find(dictionary, word) : NULL;
}

ALWAYS_INLINE void remember_read(Dictionary *dictionary, const Value *place) {
  const DictionaryEntry *entry = (const void *)((char *)place - offsetof(DictionaryEntry, value));
  dictionary->last_read_index = (uint32_t)(entry - dictionary->entries.items);
}

ALWAYS_INLINE Value *find_word_again(const Dictionary *dictionary, Value word) {
  if (!dictionary || !dictionary->entries.count) return NULL;
  DictionaryEntry *last = &dictionary->entries.items[dictionary->last_read_index];
  bool is_same = !is_int(last->key) && same_text(as_string(word), as_string(last->key));
  return is_same ? &last->value : dictionary_find(dictionary, word);
}

// Adds a word to a record, if another has grown that way and there is room.
ALWAYS_INLINE bool follow_record(const Engine *engine, Object *record, Value word, Value value) {
  const Shape *shape = shape_with_id(engine, record->shape);
  const Value *next = shape->size < record->capacity ? find_word(shape->transitions, word) : NULL;
  if (!next) return false;
  const Shape *grown = shape_with_id(engine, (ShapeId)as_int(*next));
  if (!grown->is_record || !field_allows(grown->field, value)) return false;
  record->slots[shape->size] = to_bits(grown->field->is_unboxed, value);
  record->shape = (ShapeId)as_int(*next);
  note_store(record);
  return true;
}

Value read_index(Engine *engine, Value receiver, Value key) {
  if (!is_word_access(receiver, key)) return access_index(engine, receiver, key, VALUE_UNSET);
  Object *object = as_object(receiver);
  Dictionary *dictionary = object_dictionary(engine, object);
  const Value *place = find_word(dictionary, key);
  if (place) {
    remember_read(dictionary, place);
    return *place;
  }
  Location location = shape_find_key(engine, object->shape, key);
  return location.slot >= 0 ? read_field(object, location)
                            : access_index(engine, receiver, key, VALUE_UNSET);
}

Value write_index(Engine *engine, Value receiver, Value key, Value value) {
  if (!is_word_access(receiver, key)) return access_index(engine, receiver, key, value);
  Object *object = as_object(receiver);
  Dictionary *dictionary = object_dictionary(engine, object);
  Value *place = find_word_again(dictionary, key);
  if (place) return store_value(place, value);
  if (follow_record(engine, object, key, value)) return value;
  Location location = shape_find_key(engine, object->shape, key);
  return location.slot >= 0 ? overwrite_slot(engine, object, location, value)
                            : access_index(engine, receiver, key, value);
}

Value object_has(Engine *engine, Object *object, Value key) {
  key = to_key(engine, key);
  if (key == VALUE_FAILED) return key;
  return from_bool(read_key(engine, object, key) != VALUE_UNSET);
}

static bool is_natural_key(Value key) {
  if (is_int(key)) return as_int(key) >= 0;
  return spells_natural(string_bytes(as_string(key)), as_string(key)->size);
}

// A natural number that is still a string is past all small integers.
static int compare_natural_keys(const void *first, const void *second) {
  ABANDONABLE; // The rest of qsort() is not, since it calls malloc().
  Value left = *(const Value *)first, right = *(const Value *)second;
  if (is_int(left) != is_int(right)) return is_int(left) ? -1 : 1;
  if (is_int(left)) return (left > right) - (left < right);
  const String *one = as_string(left), *other = as_string(right);
  if (one->size != other->size) return one->size < other->size ? -1 : 1;
  return memcmp(one->bytes, other->bytes, one->size);
}

// Each of these writes keys at `next`, and returns the place after them.

static Value *list_elements(const Elements *elements, Value *next) {
  ABANDONABLE;
  for (int64_t i = 0; elements && i < as_int(elements->array.size); i++)
    if (elements->array.elements[i] != VALUE_UNSET) *next++ = from_int(i);
  return next;
}

static Value *list_entries(const Dictionary *dictionary, bool naturals, Value *next) {
  ABANDONABLE;
  if (!dictionary) return next;
  FOR_EACH (entry, dictionary->entries)
    if (is_natural_key(entry->key) == naturals) *next++ = entry->key;
  return next;
}

Value object_keys(Engine *engine, Object *object) {
  size_t count = object_length(engine, object);
  if (count > MAX_ARRAY_SIZE) return fail_array_size(engine);
  Array *array = array_new(count);
  const Dictionary *dictionary = object_dictionary(engine, object);
  Value *keys = array->elements, *sparse = list_elements(object_elements(engine, object), keys);
  Value *next = list_entries(dictionary, true, sparse);
  if (next > sparse) qsort(keys, (size_t)(next - keys), sizeof(Value), compare_natural_keys);
  next += shape_names(engine, object->shape, next);
  list_entries(dictionary, false, next);
  if (dictionary) remember_words(keys, count);
  ABANDONABLE;
  for (size_t i = 0; i < count; i++)
    if (is_int(keys[i])) store_value(&keys[i], from_cell(integer_text(keys[i])));
  return from_cell(array);
}
