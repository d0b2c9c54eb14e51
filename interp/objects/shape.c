// Growing and searching the tree of shapes.
#include "interp/objects/shape.h"

#include "interp/objects/prototype.h"

static const Location nowhere = {.slot = -1, .spilled = -1};

static ShapeId add_root(Shapes *shapes, Prototype *owner, Prototype *inherits) {
  LIST_ADD(shapes->all, (Shape){.store_slot = -1,
                                .elements = nowhere,
                                .dictionary = nowhere,
                                .held_parent = nowhere,
                                .is_stable = true,
                                .owner = owner,
                                .inherits = inherits});
  return (ShapeId)shapes->all.count - 1;
}

ShapeId shape_new_root(Engine *engine, Prototype *owner, Prototype *inherits) {
  return add_root(engine->shapes, owner, inherits);
}

Shapes *shapes_new(void) {
  Shapes *shapes = NEW(Shapes);
  for (int id = 0; id <= SHAPE_BOX; id++)
    add_root(shapes, NULL, NULL);
  shapes->all.items[SHAPE_EMPTY_OBJECT].is_record = true;
  return shapes;
}

static Location search(const Engine *engine, ShapeId id, Value name) {
  const Shape *whole = shape_with_id(engine, id);
  for (const Shape *shape = whole; shape->size; shape = shape_with_id(engine, shape->parent))
    if (shape->name == name) return shape_location(whole, shape);
  return nowhere;
}

inline Lookup *shape_look_up(Engine *engine, ShapeId shape, String *name) {
  size_t hash = (uintptr_t)name / GRANULE + (size_t)shape * 37;
  Lookup *lookup = &engine->shapes->recent[hash % LOOKUP_CACHE_SIZE];
  if (UNLIKELY(lookup->name != name || lookup->shape != shape))
    *lookup = (Lookup){name, shape, 0, search(engine, shape, from_cell(name))};
  return lookup;
}

Location shape_find(Engine *engine, ShapeId shape, String *name) {
  return shape_look_up(engine, shape, name)->location;
}

Location shape_find_inherited(Engine *engine, ShapeId shape, String *name, Prototype **holder) {
  for (*holder = NULL;; shape = prototype_object(*holder)->shape) {
    Location location = shape_find(engine, shape, name);
    if (location.slot >= 0) return location;
    *holder = shape_inherits(engine, shape);
    if (!*holder || !prototype_object(*holder)) return nowhere;
  }
}

Dictionary *list_adders(Engine *engine, ShapeId shape) {
  Dictionary *adders = keep_cell(dictionary_new());
  Shape *all = engine->shapes->all.items;
  for (ShapeId id = shape; all[id].size; id = all[id].parent)
    if (!is_int(all[id].name)) dictionary_add(adders, all[id].name, from_int(id));
  return all[shape].adders = adders;
}

Location shape_find_elements(Engine *engine, ShapeId shape) {
  return shape_with_id(engine, shape)->elements;
}

int shape_size(Engine *engine, ShapeId shape) {
  return shape_with_id(engine, shape)->size;
}

ShapeId shape_existing_child(Engine *engine, ShapeId parent, Value name) {
  const Dictionary *transitions = shape_with_id(engine, parent)->transitions;
  const Value *child = transitions ? dictionary_find(transitions, name) : NULL;
  return child ? (ShapeId)as_int(*child) : 0;
}

ShapeId shape_child(Engine *engine, ShapeId parent, Value name, Value value) {
  ShapeId id = shape_existing_child(engine, parent, name);
  Field *replaced = id ? shape_with_id(engine, id)->field : NULL;
  if (id && (!replaced->is_unboxed || is_float(value))) return id;
  Shape child = *shape_with_id(engine, parent);
  child.name = name;
  child.field = field_new(value, child.owner);
  child.transitions = child.adders = NULL;
  child.is_record = false;
  child.is_stable = true;
  child.watchers = (WeakList){0};
  child.parent = parent;
  child.named_count += !is_int(name);
  if (name == NAME_SPILL)
    child.store_slot = (int16_t)(child.size - 1);
  else
    child.size++;
  id = (ShapeId)engine->shapes->all.count;
  LIST_ADD(engine->shapes->all, child);

  Shape *all = engine->shapes->all.items;
  all[id].elements = search(engine, id, NAME_ELEMENTS);
  all[id].dictionary = search(engine, id, NAME_DICTIONARY);
  all[id].held_parent = search(engine, id, NAME_PARENT);
  if (!all[parent].transitions) all[parent].transitions = keep_cell(dictionary_new());
  if (replaced) {
    *dictionary_find(all[parent].transitions, name) = from_int(id);
    shape_look_up(engine, parent, as_string(name))->next_shape = 0;
    retire_field(replaced);
  } else {
    dictionary_add(all[parent].transitions, name, from_int(id));
  }
  return id;
}

bool shape_accepts(Engine *engine, ShapeId shape, String *name) {
  const Shape *now = shape_with_id(engine, shape);
  int most = now->owner ? MAX_PROTOTYPE_NAMES : MAX_NAMED_PROPERTIES;
  if (now->dictionary.slot >= 0 || now->named_count == most) return false;
  return engine->shapes->all.count < MAX_SHAPES ||
         shape_existing_child(engine, shape, from_cell(name));
}

ShapeId shape_after_adding(Engine *engine, ShapeId shape, String *name, Value value) {
  if (shape < SHAPE_EMPTY_OBJECT || shape_with_id(engine, shape)->store_slot >= 0) return 0;
  if (shape_owner(engine, shape)) return 0;
  return shape_accepts(engine, shape, name) ? shape_child(engine, shape, from_cell(name), value)
                                            : 0;
}

int shape_names(Engine *engine, ShapeId shape, Value *names) {
  const Shape *whole = shape_with_id(engine, shape);
  for (const Shape *part = whole; part->size; part = shape_with_id(engine, part->parent))
    if (!is_int(part->name)) names[part->named_count - 1] = part->name;
  return whole->named_count;
}

// Hidden properties show in brackets.
static const char *list_names(Engine *engine, ShapeId id) {
  const Shape *shape = shape_with_id(engine, id);
  if (!shape->size) return "";
  const char *earlier = list_names(engine, shape->parent);
  if (shape->name == NAME_SPILL || shape->name == NAME_PARENT) return earlier;
  const char *name = shape->name == NAME_ELEMENTS     ? "[elements]"
                     : shape->name == NAME_DICTIONARY ? "[dictionary]"
                                                      : as_string(shape->name)->bytes;
  return format_text("%s%s%s", earlier, *earlier ? ", " : "", name);
}

const char *shape_describe(Engine *engine, ShapeId id) {
  const Shape *shape = shape_with_id(engine, id);
  const char *text =
      format_text("{%s}%s", list_names(engine, id), shape->store_slot >= 0 ? " (spilled)" : "");
  if (shape->inherits)
    return format_text("%s from %s", text, prototype_name(engine, shape->inherits));
  return shape->held_parent.slot >= 0 ? format_text("%s from any parent", text) : text;
}
