// Choosing where a new key goes; see storage.h.
#include "interp/objects/storage.h"

#include "interp/interrupt.h"
#include "interp/objects/prototype.h"

#include <ctype.h>
#include <sys/param.h>

enum {
  FIRST_STORE_CAPACITY = 4,
  // Integer keys are dense while they need no more than this many elements each, plus the slack.
  ELEMENTS_PER_KEY = 4,
  ELEMENTS_SLACK = 64,
};

void remember_object(Value object) {
  remember_cell(as_object(object), 1 + as_object(object)->capacity, NULL, 0);
}

static void spill(Engine *engine, Object *object) {
  Value *store = allocate_young(HOLDS_VALUES, FIRST_STORE_CAPACITY * sizeof(Value)),
        *last = &object->slots[object->capacity - 1];
  object->shape = shape_transition(engine, object->shape, NAME_SPILL, VALUE_NULL);
  store[0] = *last;
  *last = (Value)store;
  note_store(object);
}

void make_room_for_slot(Engine *engine, Object *object) {
  const Shape *shape = shape_with_id(engine, object->shape);
  if (shape->store_slot < 0) {
    if (shape->size == object->capacity) spill(engine, object);
    return;
  }
  // A store's capacity is not recorded: it is the next power of two.
  size_t count = (size_t)(shape->size - shape->store_slot), size = count * sizeof(Value);
  if (count >= FIRST_STORE_CAPACITY && powerof2(count))
    grow_store(&object->slots[shape->store_slot], size, 2 * size);
}

// Builds the object again, property by property, with `value` in place of an unboxed float.
// A new field counts as overwritten if the old one was, since a cached write does not report that.
static void rebuild(Engine *engine, Object *object, ShapeId root, const Field *replaced,
                    Value value) {
  enum { MOST = MAX_PROTOTYPE_NAMES + 3 }; // With the elements, the dictionary and the parent.
  Value names[MOST], values[MOST];
  leave_shape(engine, object->shape);
  const Shape *whole = shape_with_id(engine, object->shape);
  bool was_overwritten[MOST];
  int count = 0;
  for (const Shape *part = whole; part->size; part = shape_with_id(engine, part->previous)) {
    if (part->name == NAME_SPILL) continue;
    was_overwritten[count] = replaced && part->field->is_overwritten;
    names[count] = part->name;
    values[count++] =
        part->field == replaced ? value : read_field(object, shape_location(whole, part));
  }
  object->shape = root;
  while (count-- > 0) {
    append_slot(engine, object, names[count], values[count]);
    note_write(shape_with_id(engine, object->shape)->field, values[count], was_overwritten[count]);
  }
  note_new_shape(engine, object);
}

void move_to_root(Engine *engine, Object *object, ShapeId root) {
  rebuild(engine, object, root, NULL, VALUE_UNSET);
}

void replace_unboxed_field(Engine *engine, Object *object, Field *field, Value value) {
  note_write(field, from_float(0), true);
  ShapeId root = object->shape;
  while (shape_with_id(engine, root)->size)
    root = shape_with_id(engine, root)->previous;
  rebuild(engine, object, root, field, value);
}

static bool is_dense(int64_t largest_key, size_t count) {
  return largest_key >= 0 && largest_key < MAX_ARRAY_SIZE &&
         (size_t)largest_key < count * ELEMENTS_PER_KEY + ELEMENTS_SLACK;
}

static size_t element_count(const Engine *engine, Object *object) {
  const Elements *elements = object_elements(engine, object);
  return elements ? elements->count : 0;
}

static Value add_element(Engine *engine, Object *object, int64_t index, Value value) {
  Elements *elements = object_elements(engine, object);
  if (!elements) {
    elements = allocate_young(HOLDS_HEADER, sizeof(Elements));
    elements->array = (Array){.shape = SHAPE_ARRAY, .is_mixed = true};
    add_slot(engine, object, NAME_ELEMENTS, from_cell(elements));
  }
  Array *array = &elements->array;
  ABANDONABLE;
  array_reserve(array, (size_t)index + 1);
  for (; as_int(array->size) <= index; array->size += from_int(1))
    array->elements[as_int(array->size)] = VALUE_UNSET;
  elements->count++;
  array_set(array, index, value);
  return value;
}

static bool is_index(Value key) {
  return is_int(key) && as_int(key) >= 0;
}

// Keys that came in descending or random order start out sparse. Once they are dense, and a fair
// part of the dictionary, they move to the elements.
static void move_dense_keys(Engine *engine, Object *object, Dictionary *dictionary) {
  int64_t largest = -1;
  size_t count = 0;
  FOR_EACH (entry, dictionary->entries) {
    if (!is_index(entry->key)) continue;
    largest = MAX(largest, as_int(entry->key));
    count++;
  }
  if (count * 2 < (size_t)dictionary->entries.count) return;
  if (!is_dense(largest, count + element_count(engine, object))) return;
  Dictionary *rest = dictionary_new();
  FOR_EACH (entry, dictionary->entries) {
    if (is_index(entry->key))
      add_element(engine, object, as_int(entry->key), entry->value);
    else
      dictionary_add(rest, entry->key, entry->value);
  }
  *dictionary = *rest;
  remember_words(dictionary, sizeof *dictionary / sizeof(Value));
}

Value add_to_dictionary(Engine *engine, Object *object, Value key, Value value) {
  Dictionary *dictionary = object_dictionary(engine, object);
  if (!dictionary) {
    dictionary = dictionary_new();
    add_slot(engine, object, NAME_DICTIONARY, from_cell(dictionary));
  }
  if (dictionary->entries.count == MAX_PROPERTIES)
    return fail(engine, "Resource exhausted: An object may have at most %d keys", MAX_PROPERTIES);
  dictionary_add(dictionary, key, value);
  if (dictionary->entries.count == dictionary->entries.capacity)
    move_dense_keys(engine, object, dictionary);
  return value;
}

// The symbol for a key that objects of this shape have been given by name, or NULL.
static String *known_name(Engine *engine, const Object *object, Value key) {
  ShapeId spilled = shape_find_transition(engine, object->shape, NAME_SPILL);
  bool is_known = shape_find_transition(engine, object->shape, key) ||
                  (spilled && shape_find_transition(engine, spilled, key));
  return is_known ? find_symbol(engine, as_string(key)) : NULL;
}

static bool looks_like_name(const String *key) {
  if (!key->size || key->size > MAX_SHORT_SIZE || isdigit((unsigned char)key->bytes[0]))
    return false;
  for (uint32_t i = 0; i < key->size; i++)
    if (!isalnum((unsigned char)key->bytes[i]) && key->bytes[i] != '_') return false;
  return true;
}

// Moves every property to a dictionary, where a computed key is found fastest.
static void turn_into_dictionary(Engine *engine, Object *record) {
  Value names[MAX_NAMED_PROPERTIES];
  leave_shape(engine, record->shape);
  Dictionary *dictionary = dictionary_new();
  for (int i = 0, count = shape_names(engine, record->shape, names); i < count; i++) {
    Location location = shape_find(engine, record->shape, as_string(names[i]));
    Value value = read_field(record, location);
    dictionary_add(dictionary, names[i], value);
    note_write(location.field, value, true); // Later writes will bypass the field.
  }
  memset(record->slots, 0, record->capacity * sizeof(Value));
  record->shape = SHAPE_EMPTY_OBJECT;
  add_slot(engine, record, NAME_DICTIONARY, from_cell(dictionary));
}

static Value add_to_record(Engine *engine, Object *record, String *key, Value value) {
  Shapes *shapes = engine->shapes;
  String *name = known_name(engine, record, from_cell(key));
  if (!name && shapes->record_count < MAX_RECORD_SHAPES &&
      shape_size(engine, record->shape) < MAX_RECORD_SIZE && looks_like_name(key))
    name = intern(engine, key->bytes, key->size);
  if (!name || !shape_accepts(engine, record->shape, name)) {
    turn_into_dictionary(engine, record);
    return add_to_dictionary(engine, record, from_cell(key), value);
  }
  add_slot(engine, record, from_cell(name), value);
  Shape *grown = &shapes->all.items[record->shape];
  shapes->record_count += !grown->is_record;
  grown->is_record = true;
  return value;
}

Value object_add_computed(Engine *engine, Object *object, Value key, Value value) {
  if (is_int(key)) {
    const Elements *elements = object_elements(engine, object);
    if ((elements && key < elements->array.size) ||
        is_dense(as_int(key), element_count(engine, object)))
      return add_element(engine, object, as_int(key), value);
  } else if (shape_with_id(engine, object->shape)->is_record) {
    return add_to_record(engine, object, as_string(key), value);
  } else if (!object_dictionary(engine, object)) {
    String *name = known_name(engine, object, key);
    // A class may get its methods in a loop, and an enumeration its members.
    if (!name && shape_owner(engine, object->shape) && looks_like_name(as_string(key)) &&
        (is_function(value) || shape_size(engine, object->shape) < MAX_RECORD_SIZE))
      name = intern(engine, as_string(key)->bytes, as_string(key)->size);
    if (name) return object_add_named(engine, object, name, value);
  }
  return add_to_dictionary(engine, object, key, value);
}

size_t object_length(Engine *engine, Object *object) {
  const Dictionary *dictionary = object_dictionary(engine, object);
  return (size_t)shape_with_id(engine, object->shape)->named_count + element_count(engine, object) +
         (dictionary ? (size_t)dictionary->entries.count : 0);
}
