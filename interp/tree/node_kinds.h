// The one table of node kinds.
//
// The columns are the name in code, the name in traces, the operator as written, the family that
// statistics count it under, and the children's field names. A last field that ends in "[]" takes
// all the remaining children. Operations evaluate their children from left to right, then act.
#pragma once

#define NODE_KINDS(X)                                                          \
  X(CONSTANT, "Constant", "", LEAF, "")                                        \
  X(FUNCTION, "FunctionLiteral", "", LEAF, "")                                 \
  X(READ_LOCAL, "ReadLocal", "", LEAF, "")                                     \
  X(READ_MAYBE_UNSET, "ReadMaybeUnset", "", LEAF, "")                          \
  X(READ_CAPTURED, "ReadCaptured", "", LEAF, "")                               \
  X(READ_CONSTANT, "ReadConstant", "", LEAF, "")                               \
  X(WRITE_LOCAL, "WriteLocal", "=", VARIABLE, "value")                         \
  X(SET_CONSTANT, "SetConstant", "=", VARIABLE, "value")                       \
  X(NEW_BOX, "NewBox", "", VARIABLE, "value")                                  \
  X(READ_BOX, "ReadBox", "", VARIABLE, "box")                                  \
  X(WRITE_BOX, "WriteBox", "=", VARIABLE, "box", "value")                      \
  X(CLOSURE, "Closure", "function", VARIABLE, "captures[]")                    \
  X(ADD, "Add", "+", ARITHMETIC, "left", "right")                              \
  X(SUBTRACT, "Subtract", "-", ARITHMETIC, "left", "right")                    \
  X(MULTIPLY, "Multiply", "*", ARITHMETIC, "left", "right")                    \
  X(DIVIDE, "Divide", "/", ARITHMETIC, "left", "right")                        \
  X(REMAINDER, "Remainder", "%", ARITHMETIC, "left", "right")                  \
  X(SHIFT_LEFT, "ShiftLeft", "<<", BITWISE, "left", "right")                   \
  X(SHIFT_RIGHT, "ShiftRight", ">>", BITWISE, "left", "right")                 \
  X(BIT_AND, "BitAnd", "&", BITWISE, "left", "right")                          \
  X(BIT_XOR, "BitXor", "^", BITWISE, "left", "right")                          \
  X(BIT_OR, "BitOr", "|", BITWISE, "left", "right")                            \
  X(LESS, "Less", "<", COMPARISON, "left", "right")                            \
  X(LESS_EQUAL, "LessEqual", "<=", COMPARISON, "left", "right")                \
  X(GREATER, "Greater", ">", COMPARISON, "left", "right")                      \
  X(GREATER_EQUAL, "GreaterEqual", ">=", COMPARISON, "left", "right")          \
  X(EQUAL, "Equal", "==", EQUALITY, "left", "right")                           \
  X(NOT_EQUAL, "NotEqual", "!=", EQUALITY, "left", "right")                    \
  X(NEGATE, "Negate", "-", ARITHMETIC, "operand")                              \
  X(NOT, "Not", "!", NEGATION, "operand")                                      \
  X(READ_PROPERTY, "ReadProperty", ".", PROPERTY_READ, "receiver")             \
  X(WRITE_PROPERTY, "WriteProperty", ".", PROPERTY_WRITE, "receiver", "value") \
  X(READ_INDEX, "ReadIndex", "[]", INDEX_READ, "receiver", "key")              \
  X(WRITE_INDEX, "WriteIndex", "[]", INDEX_WRITE, "receiver", "key", "value")  \
  X(ARRAY, "ArrayLiteral", "[]", ARRAY_LITERAL, "elements[]")                  \
  X(CALL, "Call", "()", CALL, "callee", "arguments[]")                         \
  X(AND, "And", "&&", CONTROL, "left", "right")                                \
  X(OR, "Or", "||", CONTROL, "left", "right")                                  \
  X(BLOCK, "Block", "", CONTROL, "statements[]")                               \
  X(EXPRESSION, "ExpressionStatement", "", CONTROL, "expression")              \
  X(IF, "If", "if", CONTROL, "condition", "then", "else")                      \
  X(LOOP, "Loop", "while", CONTROL, "condition", "body", "step")               \
  X(RETURN, "Return", "return", CONTROL, "value")                              \
  X(BREAK, "Break", "break", CONTROL, "")                                      \
  X(CONTINUE, "Continue", "continue", CONTROL, "")

typedef enum NodeKind {
#define X(id, ...) NODE_##id,
  NODE_KINDS(X)
#undef X
      NODE_KIND_COUNT
} NodeKind;

// The families from FAMILY_ARITHMETIC to FAMILY_CALL specialize.
typedef enum Family {
  FAMILY_LEAF,
  FAMILY_VARIABLE,
  FAMILY_ARRAY_LITERAL,
  FAMILY_ARITHMETIC,
  FAMILY_BITWISE,
  FAMILY_COMPARISON,
  FAMILY_EQUALITY,
  FAMILY_NEGATION,
  FAMILY_PROPERTY_READ,
  FAMILY_PROPERTY_WRITE,
  FAMILY_INDEX_READ,
  FAMILY_INDEX_WRITE,
  FAMILY_CALL,
  FAMILY_CONTROL,
  FAMILY_COUNT
} Family;

typedef struct NodeKindInfo {
  const char *name;
  const char *symbol;
  Family family;
  const char *fields[3];
} NodeKindInfo;

extern const NodeKindInfo node_kinds[NODE_KIND_COUNT];
