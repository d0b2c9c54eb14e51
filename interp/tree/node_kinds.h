// The one table of node kinds. Their order means nothing.
//
// The columns are the name in code, the name in traces, the operator as written, the family, the
// flags, and the names of the children. A last name that ends in "[]" stands for all the remaining
// children.
#pragma once

typedef enum KindFlag {
  SPECIALIZES = 1 << 0, // It remembers the cases that its operands have fallen in.
  BRANCHES = 1 << 1,    // It remembers which ways its condition has gone.
  IS_OPERATOR = 1 << 2 | SPECIALIZES,
  IS_ACCESS = 1 << 3 | SPECIALIZES, // To a property or an element.
  IS_STATEMENT = 1 << 4,
  // A binary operator with fast paths, in the interpreter and in compiled code. One that is only
  // IS_OPERATOR always calls binary_operation().
  IS_FAST_BINARY = 1 << 5 | IS_OPERATOR,
} KindFlag;

#define OPERATOR_KINDS(X)                                                             \
  X(ADD, "Add", "+", ARITHMETIC, IS_FAST_BINARY, "left", "right")                     \
  X(SUBTRACT, "Subtract", "-", ARITHMETIC, IS_FAST_BINARY, "left", "right")           \
  X(MULTIPLY, "Multiply", "*", ARITHMETIC, IS_FAST_BINARY, "left", "right")           \
  X(DIVIDE, "Divide", "/", ARITHMETIC, IS_FAST_BINARY, "left", "right")               \
  X(REMAINDER, "Remainder", "%", ARITHMETIC, IS_FAST_BINARY, "left", "right")         \
  X(SHIFT_LEFT, "ShiftLeft", "<<", BITWISE, IS_FAST_BINARY, "left", "right")          \
  X(SHIFT_RIGHT, "ShiftRight", ">>", BITWISE, IS_FAST_BINARY, "left", "right")        \
  X(BIT_AND, "BitAnd", "&", BITWISE, IS_FAST_BINARY, "left", "right")                 \
  X(BIT_XOR, "BitXor", "^", BITWISE, IS_FAST_BINARY, "left", "right")                 \
  X(BIT_OR, "BitOr", "|", BITWISE, IS_FAST_BINARY, "left", "right")                   \
  X(LESS, "Less", "<", COMPARISON, IS_FAST_BINARY, "left", "right")                   \
  X(LESS_EQUAL, "LessEqual", "<=", COMPARISON, IS_FAST_BINARY, "left", "right")       \
  X(GREATER, "Greater", ">", COMPARISON, IS_FAST_BINARY, "left", "right")             \
  X(GREATER_EQUAL, "GreaterEqual", ">=", COMPARISON, IS_FAST_BINARY, "left", "right") \
  X(EQUAL, "Equal", "==", EQUALITY, IS_FAST_BINARY, "left", "right")                  \
  X(NOT_EQUAL, "NotEqual", "!=", EQUALITY, IS_FAST_BINARY, "left", "right")           \
  X(NEGATE, "Negate", "-", ARITHMETIC, IS_OPERATOR, "operand")                        \
  X(NOT, "Not", "!", NEGATION, IS_OPERATOR, "operand")

// An operation evaluates all its children from left to right, and then acts; see perform().
#define OTHER_OPERATION_KINDS(X)                                                          \
  X(READ_PROPERTY, "ReadProperty", ".", PROPERTY_READ, IS_ACCESS, "receiver")             \
  X(WRITE_PROPERTY, "WriteProperty", ".", PROPERTY_WRITE, IS_ACCESS, "receiver", "value") \
  X(READ_INDEX, "ReadIndex", "[]", INDEX_READ, IS_ACCESS, "receiver", "key")              \
  X(WRITE_INDEX, "WriteIndex", "[]", INDEX_WRITE, IS_ACCESS, "receiver", "key", "value")  \
  X(CALL, "Call", "()", CALL, SPECIALIZES, "callee", "arguments[]")                       \
  X(ARRAY, "ArrayLiteral", "[]", ARRAY_LITERAL, 0, "elements[]")                          \
  X(SET_CONSTANT, "SetConstant", "=", VARIABLE, 0, "value")                               \
  X(NEW_BOX, "NewBox", "", VARIABLE, 0, "value")                                          \
  X(READ_BOX, "ReadBox", "", VARIABLE, 0, "box")                                          \
  X(WRITE_BOX, "WriteBox", "=", VARIABLE, 0, "box", "value")                              \
  X(CLOSURE, "Closure", "function", VARIABLE, 0, "captures[]")

// Each of these has an executor of its own.
#define OTHER_EXPRESSION_KINDS(X)                         \
  X(CONSTANT, "Constant", "", LEAF, 0, "")                \
  X(FUNCTION, "FunctionLiteral", "", LEAF, 0, "")         \
  X(READ_LOCAL, "ReadLocal", "", LEAF, 0, "")             \
  X(READ_MAYBE_UNSET, "ReadMaybeUnset", "", LEAF, 0, "")  \
  X(READ_CAPTURED, "ReadCaptured", "", LEAF, 0, "")       \
  X(READ_CONSTANT, "ReadConstant", "", LEAF, 0, "")       \
  X(WRITE_LOCAL, "WriteLocal", "=", VARIABLE, 0, "value") \
  X(AND, "And", "&&", CONTROL, BRANCHES, "left", "right") \
  X(OR, "Or", "||", CONTROL, BRANCHES, "left", "right")

#define STATEMENT_KINDS(X)                                                         \
  X(BLOCK, "Block", "", CONTROL, IS_STATEMENT, "statements[]")                     \
  X(EXPRESSION, "ExpressionStatement", "", CONTROL, IS_STATEMENT, "expression")    \
  X(IF, "If", "if", CONTROL, IS_STATEMENT | BRANCHES, "condition", "then", "else") \
  X(LOOP, "Loop", "while", CONTROL, IS_STATEMENT, "condition", "body", "step")     \
  X(RETURN, "Return", "return", CONTROL, IS_STATEMENT, "value")                    \
  X(BREAK, "Break", "break", CONTROL, IS_STATEMENT, "")                            \
  X(CONTINUE, "Continue", "continue", CONTROL, IS_STATEMENT, "")

#define OPERATION_KINDS(X) OPERATOR_KINDS(X) OTHER_OPERATION_KINDS(X)
#define EXPRESSION_KINDS(X) OPERATION_KINDS(X) OTHER_EXPRESSION_KINDS(X)
#define NODE_KINDS(X) EXPRESSION_KINDS(X) STATEMENT_KINDS(X)

// A label for each kind in one of the lists above. A switch that uses this in place of `default`
// gets a warning from the C compiler when it forgets a new kind from another list.
#define LABELS_OF(KINDS) KINDS(KIND_LABEL)
#define KIND_LABEL(id, ...) case NODE_##id:

#define X(id, ...) NODE_##id,
typedef enum NodeKind { NODE_KINDS(X) } NodeKind;
#undef X

#define X(...) +1 // NOLINT(bugprone-macro-parentheses)
enum { NODE_KIND_COUNT = NODE_KINDS(X) };
#undef X

// Kinds that follow the same rules, and that statistics count together.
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
  unsigned flags;
  const char *child_names[3];
} NodeKindInfo;

extern const NodeKindInfo node_kinds[NODE_KIND_COUNT];
