// Growing and searching the tree of shapes.
#include "interp/objects/shape.h"

#include "interp/objects/prototype.h"
#include "interp/tree/dependents.h"

static const Location nowhere = {.slot = -1, .spilled = -1};

static ShapeId add_root(Shapes *shapes, Prototype *owner, Prototype *inherits) {
  LIST_ADD(shapes->all, (Shape){.store_slot = -1,
                                .elements = nowhere,
                                .dictionary = nowhere,
                                .parent = nowhere,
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
  for (int id = 0; id < FIXED_SHAPE_COUNT; id++)
    add_root(shapes, NULL, NULL);
  shapes->all.items[SHAPE_EMPTY_OBJECT].is_record = true;
  return shapes;
}

static Location search(const Engine *engine, ShapeId id, Value name) {
  const Shape *whole = shape_with_id(engine, id);
  for (const Shape *shape = whole; shape->size; shape = shape_with_id(engine, shape->previous))
    if (shape->name == name) return shape_location(whole, shape);
  return nowhere;
}

inline RecentLookup *shape_look_up(Engine *engine, ShapeId shape, String *name) {
  RecentLookup *lookup = recent_lookup(engine, shape, name);
  if (UNLIKELY(lookup->name != name || lookup->shape != shape))
    *lookup = (RecentLookup){name, shape, 0, search(engine, shape, from_cell(name))};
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
  for (ShapeId id = shape; all[id].size; id = all[id].previous)
    if (!is_int(all[id].name)) dictionary_add(adders, all[id].name, from_int(id));
  return all[shape].adders = adders;
}

void leave_shape(Engine *engine, ShapeId id) {
  Shape *shape = &engine->shapes->all.items[id];
  if (LIKELY(!shape->is_stable)) return;
  shape->is_stable = false;
  rewrite_for_unstable_shape(engine, id);
}

ShapeId shape_find_transition(Engine *engine, ShapeId from, Value name) {
  const Dictionary *transitions = shape_with_id(engine, from)->transitions;
  const Value *next = transitions ? dictionary_find(transitions, name) : NULL;
  return next ? (ShapeId)as_int(*next) : 0;
}

static ShapeId add_shape(Engine *engine, ShapeId previous, Value name, Value value) {
  Shape next = *shape_with_id(engine, previous);
  next.name = name;
  next.field = field_new(value, next.owner);
  next.transitions = next.adders = NULL;
  next.is_record = false;
  next.is_stable = true;
  next.dependents = (WeakList){0};
  next.previous = previous;
  next.named_count += !is_int(name);
  if (name == NAME_SPILL)
    next.store_slot = (int16_t)(next.size - 1);
  else
    next.size++;
  ShapeId id = (ShapeId)engine->shapes->all.count;
  LIST_ADD(engine->shapes->all, next);
  Shape *added = &engine->shapes->all.items[id];
  added->elements = search(engine, id, NAME_ELEMENTS);
  added->dictionary = search(engine, id, NAME_DICTIONARY);
  added->parent = search(engine, id, NAME_PARENT);
  return id;
}

// A transition to an unboxed field cannot take anything but a float. It is then redirected for
// good, and its old field is retired. Objects that have the old shape keep it.
ShapeId shape_transition(Engine *engine, ShapeId from, Value name, Value value) {
  ShapeId id = shape_find_transition(engine, from, name);
  Field *existing = id ? shape_with_id(engine, id)->field : NULL;
  if (existing && (!existing->is_unboxed || is_float(value))) return id;
  id = add_shape(engine, from, name, value);
  Shape *previous = &engine->shapes->all.items[from];
  if (!previous->transitions) previous->transitions = keep_cell(dictionary_new());
  if (existing) {
    *dictionary_find(previous->transitions, name) = from_int(id);
    shape_look_up(engine, from, as_string(name))->next_shape = 0;
    rewrite_for_retired_field(existing);
  } else {
    dictionary_add(previous->transitions, name, from_int(id));
  }
  return id;
}

bool shape_accepts(Engine *engine, ShapeId shape, String *name) {
  const Shape *now = shape_with_id(engine, shape);
  int most = now->owner ? MAX_PROTOTYPE_NAMES : MAX_NAMED_PROPERTIES;
  if (now->dictionary.slot >= 0 || now->named_count == most) return false;
  return engine->shapes->all.count < MAX_SHAPES ||
         shape_find_transition(engine, shape, from_cell(name));
}

ShapeId shape_after_adding(Engine *engine, ShapeId shape, String *name, Value value) {
  if (shape < FIRST_OBJECT_SHAPE || shape_with_id(engine, shape)->store_slot >= 0) return 0;
  if (shape_owner(engine, shape)) return 0;
  return shape_accepts(engine, shape, name)
             ? shape_transition(engine, shape, from_cell(name), value)
             : 0;
}

int shape_names(Engine *engine, ShapeId shape, Value *names) {
  const Shape *whole = shape_with_id(engine, shape);
  for (const Shape *part = whole; part->size; part = shape_with_id(engine, part->previous))
    if (!is_int(part->name)) names[part->named_count - 1] = part->name;
  return whole->named_count;
}

// Hidden properties show in brackets.
static const char *list_names(Engine *engine, ShapeId id) {
  const Shape *shape = shape_with_id(engine, id);
  if (!shape->size) return "";
  const char *earlier = list_names(engine, shape->previous);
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
  return shape->parent.slot >= 0 ? format_text("%s from any parent", text) : text;
}
