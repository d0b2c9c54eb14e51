// The full meaning of each operator, for operands of any kind. Specialized nodes and compiled code
// are only guarded fast paths in front of these functions, and must give the same results.
//
// A function that fails stores its message in the engine, and returns VALUE_FAILED.
#pragma once

#include "interp/strings/string.h"
#include "interp/tree/node_kinds.h"

Value binary_operation(Engine *engine, NodeKind kind, Value left, Value right);
Value unary_operation(Engine *engine, NodeKind kind, Value operand);

// A type is a constant. The first is VALUE_FIRST_TYPE, and the others follow TYPE_STEP apart.
#define TYPES(X) X(Number) X(String) X(Boolean) X(NULL) X(Function) X(Object) X(Array)
enum { TYPE_STEP = 8 };

// Null if the value is itself a type.
Value type_of(Value value);

// The text that println() shows, as a string; see display.c. Fails past MAX_STRING_SIZE.
Value display(Engine *engine, Value value);
// The display text, cut short if it is too long for a message.
const char *display_briefly(Engine *engine, Value value);
// A value as a message shows it, such as `Number 5` or `String "a"`.
const char *describe_value(Engine *engine, Value value);
