// Choosing and making prototypes; see prototype.h.
#include "interp/objects/prototype.h"

#include "interp/constants.h"
#include "interp/objects/lookups.h"
#include "interp/objects/storage.h"
#include "interp/tree/dependents.h"

Prototype *make_prototype(Engine *engine, Object *object) {
  Prototype *prototype = NEW(Prototype);
  prototype->object = weak_new(object, NULL);
  prototype->child_shape = shape_new_root(engine, NULL, prototype);
  if (!constant_holding(engine, from_cell(object))) {
    prototype->child_shape =
        shape_transition(engine, prototype->child_shape, NAME_PARENT, from_cell(object));
    engine->shapes->prototype_count++;
  }
  move_to_root(engine, object,
               shape_new_root(engine, prototype, shape_with_id(engine, object->shape)->inherits));
  return prototype;
}

Prototype *shape_owner(const Engine *engine, ShapeId shape) {
  return shape_with_id(engine, shape)->owner;
}

Prototype *shape_inherits(const Engine *engine, ShapeId id) {
  const Shape *shape = shape_with_id(engine, id);
  return shape->dictionary.slot < 0 ? shape->inherits : NULL;
}

const char *prototype_name(const Engine *engine, const Prototype *prototype) {
  const Constant *constant = constant_holding(engine, from_cell(prototype_object(prototype)));
  return constant ? constant->name->bytes : "a parent";
}

static bool has_method(const Engine *engine, Object *object) {
  const Shape *whole = shape_with_id(engine, object->shape);
  for (const Shape *part = whole; part->size; part = shape_with_id(engine, part->previous))
    if (!is_int(part->name) && is_function(read_field(object, shape_location(whole, part))))
      return true;
  return false;
}

static bool looks_like_class(const Engine *engine, Value parent) {
  if (constant_holding(engine, parent)) return true;
  return engine->shapes->prototype_count < MAX_PROTOTYPES &&
         (shape_inherits(engine, shape_of(parent)) || has_method(engine, as_object(parent)));
}

Value adopt_child(Engine *engine, Value parent, Value child) {
  const Prototype *prototype = shape_owner(engine, shape_of(parent));
  if (!prototype && looks_like_class(engine, parent))
    prototype = make_prototype(engine, as_object(parent));
  Object *object = as_object(child);
  object->shape = prototype ? prototype->child_shape
                            : shape_transition(engine, SHAPE_EMPTY_OBJECT, NAME_PARENT, parent);
  if (shape_with_id(engine, object->shape)->size) object->slots[0] = parent;
  return child;
}

Object *object_parent(const Engine *engine, Object *object) {
  const Shape *shape = shape_with_id(engine, object->shape);
  return shape->inherits ? prototype_object(shape->inherits)
                         : hidden_property(object, shape->parent);
}

void note_new_shape(Engine *engine, const Object *object) {
  Prototype *prototype = shape_owner(engine, object->shape);
  if (!prototype) return;
  forget_lookups(engine);
  rewrite_for_prototype(prototype);
}
