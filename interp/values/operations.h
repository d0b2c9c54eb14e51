// The full meaning of each operator, for operands of any kind. Specialized nodes and compiled
// code are guarded fast paths in front of these. Each may return VALUE_FAILED.
#pragma once

#include "interp/strings/string.h"
#include "interp/tree/node_kinds.h"

// NODE_ADD to NODE_NOT_EQUAL.
Value binary_operation(Engine *engine, NodeKind kind, Value left, Value right);
// NODE_NEGATE and NODE_NOT.
Value unary_operation(Engine *engine, NodeKind kind, Value operand);

// Reads a numeric literal: digits, with an optional fraction and exponent. VALUE_FAILED if it is
// past the limit on an integer's size.
Value parse_number(Engine *engine, const char *text, size_t size);

#define TYPES(X) X(Number) X(String) X(Boolean) X(NULL) X(Function) X(Object) X(Array)

enum { TYPE_STEP = 8 };

// Null for a type.
Value type_of(Value value);

// The display text, as a string. Fails if it is past the limit on a string's size.
Value display(Engine *engine, Value value);
// The display text, cut short if it is too long for a message.
const char *display_briefly(Engine *engine, Value value);
// A value as a message shows it, such as `Number 5` or `String "a"`.
const char *describe_value(Engine *engine, Value value);
