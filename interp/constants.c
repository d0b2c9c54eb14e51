#include "interp/constants.h"

#include "interp/engine.h"
#include "interp/objects/dictionary.h"
#include "interp/objects/prototype.h"

void declare_constant(Engine *engine, String *name) {
  if (find_constant(engine, name)) return;
  if (!engine->constants) engine->constants = dictionary_new();
  Constant *constant = NEW(Constant);
  *constant = (Constant){name, VALUE_UNSET};
  dictionary_add(engine->constants, from_cell(name), from_cell(constant));
}

Constant *find_constant(const Engine *engine, String *name) {
  const Value *found =
      engine->constants ? dictionary_find(engine->constants, from_cell(name)) : NULL;
  return found ? as_cell(*found) : NULL;
}

const Constant *constant_holding(const Engine *engine, Value value) {
  const Value *found =
      engine->constant_objects ? dictionary_find(engine->constant_objects, value - TAG_CELL) : NULL;
  return found ? as_cell(*found) : NULL;
}

Value read_constant(Engine *engine, const Constant *constant) {
  if (constant->value != VALUE_UNSET) return constant->value;
  return fail(engine, "Constant %s is read before it is set", constant->name->bytes);
}

Value set_constant(Engine *engine, Constant *constant, Value value) {
  constant->value = keep_value(value);
  if (!is_object(value) || constant_holding(engine, value)) return value;
  if (!engine->constant_objects) engine->constant_objects = dictionary_new();
  dictionary_add(engine->constant_objects, value - TAG_CELL, from_cell(constant));
  // `NAME = new();` usually begins a class, a namespace or the program's state. As a prototype it
  // has shapes of its own, so the compiler can take its properties for constants.
  if (shape_of(value) == SHAPE_EMPTY_OBJECT) make_prototype(engine, as_object(value));
  return value;
}
