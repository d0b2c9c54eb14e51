// Named constants. A program makes them with its settings: the assignments outside any function,
// such as `LIMIT = 10;`, which run before main().
#pragma once

#include "interp/strings/string.h"

typedef struct Constant {
  String *name;
  Value value; // VALUE_UNSET until its setting has run.
} Constant;

void declare_constant(Engine *engine, String *name);
// NULL if the program has no constant of this name.
Constant *find_constant(const Engine *engine, String *name);
// The first constant that holds this object, or NULL.
const Constant *constant_holding(const Engine *engine, Value value);

// Fails if it is not set yet.
Value read_constant(Engine *engine, const Constant *constant);
// Returns the value.
Value set_constant(Engine *engine, Constant *constant, Value value);
