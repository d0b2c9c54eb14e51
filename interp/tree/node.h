// The tree that the interpreter runs, whose nodes specialize themselves.
//
// A node starts uninitialized. When it meets a case that it has not seen, it rewrites itself: it
// adds the case to its state, and picks an executor that is fast for the cases there. The compiler
// speculates on exactly this state, so compiled code is thrown away when one of its nodes rewrites.
//
// A rewrite mostly adds a case, so a node soon stops changing. The caches can also lose or replace
// entries: when a function is redefined, a prototype or a shape changes, or a callee is split.
#pragma once

#include "interp/tree/inline_caches.h"
#include "interp/tree/node_kinds.h"

typedef struct Node Node;
typedef struct Frame Frame;
typedef struct Target Target;
typedef struct Function Function;

// The function that runs a node. An expression's returns its value; for a statement's, see
// statements.c.
typedef Value (*Executor)(Node *node, Frame *frame);

// The cases that a node can have seen. Traces list them in this order.
#define CASES(X)                                                       \
  X(INT, "int")              /* small integers */                      \
  X(WIDE, "wide")            /* dividing numbers past 31 bits */       \
  X(NEGATIVE, "negative")    /* dividing negative numbers */           \
  X(PRODUCT, "wide product") /* an optimization; see hash_step.h */    \
  X(FLOAT, "float")                                                    \
  X(INT_FLOAT, "int-float")                                            \
  X(FLOAT_INT, "float-int")                                            \
  X(STRING, "string")       /* strings, or a string as a key */        \
  X(TEXT, "text")           /* joining a string and something else */  \
  X(CHARACTER, "character") /* a substring of one character */         \
  X(IDENTITY, "identity")   /* equality that compares only the bits */ \
  X(ARRAY, "array")                                                    \
  X(FLOAT_ARRAY, "float array")                                        \
  X(SHAPE, "shape")       /* a hit in the node's shape cache */        \
  X(DIRECT, "direct")     /* a hit in the node's call cache */         \
  X(PARENT, "one parent") /* new() with always the same prototype */   \
  X(BOOL, "boolean")                                                   \
  X(TRUE, "true") /* a condition has been true */                      \
  X(FALSE, "false")                                                    \
  X(BIG, "big")           /* a big integer as operand or result */     \
  X(INDIRECT, "indirect") /* more callees than the call cache holds */ \
  X(GENERIC, "generic")   /* anything that has no fast path */         \
  X(SETTLED, "settled")   /* generic for good: it learns nothing more */

enum {
#define X(id, name) CASE_INDEX_##id,
  CASES(X)
#undef X
      CASE_COUNT
};

typedef enum Case {
#define X(id, name) SAW_##id = 1 << CASE_INDEX_##id,
  CASES(X)
#undef X
} Case;

// A loop's count of iterations is that of its body.
typedef struct LoopProfile {
  uint64_t starts;   // How often the interpreter began it.
  uint64_t hook_at;  // The count of iterations at which the loop hook is next called.
  struct Unit *unit; // Belongs to profile/.
} LoopProfile;

struct Node {
  Executor execute;
  Node *parent;
  NodeKind kind : 8;
  unsigned state : 24; // A set of Cases; empty while the node is uninitialized.
  uint32_t child_count;
  // The offset in the source that messages point at. For an operator, the start of its left
  // operand; for `if` and loops, of the condition; for a call, the callee's last name.
  uint32_t position;
  uint32_t index; // Its number within the function, in preorder.
  union {
    Value constant;     // CONSTANT, FUNCTION
    int slot;           // READ_LOCAL, READ_MAYBE_UNSET, WRITE_LOCAL
    Target *expression; // CLOSURE
    struct {
      int slot, index; // The slot that holds the closure, and which of its captures to read.
      String *name;
    } captured;
    struct {
      Value value;
      struct Constant *constant;
    } named; // SET_CONSTANT, READ_CONSTANT, and the CONSTANT that it becomes
    struct {
      Node *next; // What runs after a statement; for a block, its first statement.
      union {
        uint64_t count;    // BLOCK: how often it was entered.
        LoopProfile *loop; // LOOP
        Node *fused;       // IF, EXPRESSION: the operator that its fast executor includes.
      };
    } flow;
    struct {
      CallCache *cache;
      uint16_t capacity, allocation_site; // These three are for new(); see allocation.h.
      uint32_t roomy_objects;
      bool is_method; // Its callee is a property of its first argument.
    } call;
    struct {
      String *name; // NULL in an index node, whose cache locates an object's elements.
      ShapeCache *cache;
      // For the fast executors: a copy of the first entry, and the slot of the receiver.
      ShapeId shape;
      union {
        struct {
          uint16_t slot, variable;
        };
        bool writes_non_ints; // WRITE_INDEX: a hint for the compiler.
      };
    } property;
    // For an operator's fast executor: a copy of what its children and its parent hold.
    struct {
      int left, right, result;
      Value constant;
    } operands;
    // Only while the source is parsed: a name, then its variable; and a function expression.
    struct Name *unresolved;
    struct Variable *variable;
    struct Definition *definition;
  };
  Node *children[];
};

// The children of IF and LOOP after the condition are always blocks, even if empty.
enum { CONDITION = 0, THEN = 1, ELSE = 2, BODY = 1, STEP = 2 };

// The parser fills in the children, and the constant, slot or name where the kind has one.
Node *node_new(NodeKind kind, uint32_t position, uint32_t child_count);
// Frees a tree at once. Nothing may still refer to any of its nodes.
void discard_tree(Node *node);
// An uninitialized copy of a tree, for `owner`, which gets copies of its function expressions too.
Node *node_clone(const Node *node, Target *owner);

static inline Family node_family(const Node *node) {
  return node_kinds[node->kind].family;
}

static inline bool node_has(const Node *node, KindFlag flag) {
  return (node_kinds[node->kind].flags & flag) == flag;
}

static inline bool node_specializes(const Node *node) {
  return node_has(node, SPECIALIZES);
}

// Whether the node has seen cases with no fast path of their own.
static inline bool node_is_generic(const Node *node) {
  return node->state & (SAW_BIG | SAW_INDIRECT | SAW_GENERIC);
}

// The builtin that is a call node's only callee, or NULL.
const struct Builtin *node_builtin(const Node *node);
// How many shapes a property or index node has cached.
int node_shape_count(const Node *node);
// Whether a property node is settled, or its cache has overflowed: it can learn nothing more.
static inline bool node_is_megamorphic(const Node *node) {
  return node->property.name && node->state & SAW_GENERIC &&
         (node->state & SAW_SETTLED || node_shape_count(node) == MAX_CACHED_SHAPES);
}
bool node_is_polymorphic(const Node *node);
bool node_is_within(const Node *node, const Node *ancestor);
// The size that inlining policies see: the nodes that have run, not counting blocks and expression
// statements, which cost nothing.
int node_size(const Node *node);
// Whether the interpreter has ever entered this child.
bool node_child_has_run(const Node *node, uint32_t child);

// Such as "left" or "arguments[2]".
const char *node_child_name(const Node *parent, uint32_t child);
// The kind and what it has become, such as "Add(int, big)", "ReadProperty(2 shapes)",
// "Call(direct fib)" or "Less(uninitialized)".
const char *node_describe(const Node *node);
