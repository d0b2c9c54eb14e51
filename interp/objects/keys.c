// What computed keys mean: `object[key]`, has() and keys().
//
// The language says that a key is its display text, so `o[7]` and `o["7"]` are one property. Making
// text of every integer would be slow, so here a string that spells a small integer turns into it.
#include "interp/interrupt.h"
#include "interp/objects/prototype.h"
#include "interp/objects/shortcuts.h"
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

// VALUE_UNSET if neither the object nor any of its ancestors has the key.
ALWAYS_INLINE Value read_key(Engine *engine, Object *object, Value key) {
  for (; object; object = object_parent(engine, object)) {
    const Value *place = object_find(engine, object, key);
    if (place) return *place;
    Location location = shape_find_key(engine, object->shape, key);
    if (location.slot >= 0) return read_field(object, location);
  }
  return VALUE_UNSET;
}

static bool is_valid_index(const Array *array, Value index) {
  return is_int(index) && index < array_length(array);
}

// For a receiver that is no object, and an index that finds no element.
static Value fail_access(Engine *engine, Value receiver, Value index) {
  if (!is_array(receiver)) return fail_undefined_property(engine, receiver, index);
  return fail_index(engine, index, "an array", as_int(array_length(as_array(receiver))));
}

__attribute__((noinline)) static Value read_any_index(Engine *engine, Value receiver, Value index) {
  if (is_array(receiver) && is_valid_index(as_array(receiver), index))
    return array_get(as_array(receiver), as_int(index));
  if (!is_object(receiver)) return fail_access(engine, receiver, index);
  Value key = to_key(engine, index);
  if (key == VALUE_FAILED) return key;
  Value value = read_key(engine, as_object(receiver), key);
  return value == VALUE_UNSET ? read_missing(engine, receiver, key) : value;
}

__attribute__((noinline)) static Value write_any_index(Engine *engine, Value receiver, Value index,
                                                       Value value) {
  if (is_array(receiver) && is_valid_index(as_array(receiver), index)) {
    array_set(as_array(receiver), as_int(index), value);
    return value;
  }
  if (!is_object(receiver)) return fail_access(engine, receiver, index);
  Object *object = as_object(receiver);
  Value key = to_key(engine, index);
  if (key == VALUE_FAILED) return key;
  Value *place = object_find(engine, object, key);
  if (place) return store_value(place, value);
  Location location = shape_find_key(engine, object->shape, key);
  return location.slot >= 0 ? overwrite_slot(engine, object, location, value)
                            : object_add_computed(engine, object, key, value);
}

Value read_index(Engine *engine, Value receiver, Value key) {
  Value value = try_read_tiny_key(engine, receiver, key);
  return value != VALUE_UNSET ? value : read_any_index(engine, receiver, key);
}

Value write_index(Engine *engine, Value receiver, Value key, Value value) {
  if (try_write_tiny_key(engine, receiver, key, value)) return value;
  return write_any_index(engine, receiver, key, value);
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

// A natural number that is still a string is too large to be a small integer.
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
