// The tree that the interpreter runs.
//
// A node starts uninitialized. When it meets a case that it has not seen, it rewrites itself: it
// adds the case to its state and picks a new executor that is fast for just those cases. A state
// only ever grows, so every node settles. The compiler speculates on exactly this state, and
// compiled code is thrown away exactly when one of its nodes rewrites.
#pragma once

#include "interp/objects/object.h"
#include "interp/tree/node_kinds.h"

typedef struct Node Node;
typedef struct Frame Frame;
typedef struct Target Target;
typedef struct Function Function;

// An expression's executor returns its value. A statement's runs on through the statements that
// follow, and returns the function's result, VALUE_BREAK or VALUE_CONTINUE.
typedef Value (*Executor)(Node *node, Frame *frame);

// The cases that a node has seen.
#define CASES(X)                                                       \
  X(INT, "int")              /* small integers */                      \
  X(WIDE, "wide")            /* dividing numbers past 31 bits */       \
  X(NEGATIVE, "negative")    /* dividing negative numbers */           \
  X(PRODUCT, "wide product") /* past 63 bits, within a hash step */    \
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
  X(TRUE, "true")                                                      \
  X(FALSE, "false")                                                    \
  X(BIG, "big")           /* a big integer as operand or result */     \
  X(INDIRECT, "indirect") /* more callees than the call cache holds */ \
  X(GENERIC, "generic")                                                \
  X(SETTLED, "settled") /* generic for good: it learns nothing more */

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

enum { MAX_CACHED_SHAPES = 8, MAX_CACHED_CALLEES = 8 };

// Gives a ShapeCache or a CallCache, which may be NULL, room for one more entry. Most stay
// monomorphic, so one starts with room for a single entry, and moves when it needs a second.
#define GROW_CACHE(cache, most, allocator)                     \
  grow_cache(cache, sizeof *(cache), sizeof *(cache)->entries, \
             !(cache)              ? 1                         \
             : (cache)->count == 1 ? (most)                    \
                                   : 0,                        \
             allocator)
void *grow_cache(void *old, size_t header, size_t entry, size_t capacity, void *(*take)(size_t));

typedef struct ShapeEntry {
  ShapeId shape;
  ShapeId next_shape : 31; // 0, unless this is a write that adds the property.
  bool is_relied_on : 1;   // Compiled code has taken the shape for stable; see dependents.h.
  Location location;
  Prototype *holder; // Where the location is, if the property is inherited; else NULL.
  Value method;      // The function there, if it has never been replaced; else 0.
} ShapeEntry;

typedef struct ShapeCache {
  int count;
  uint32_t selector;      // For the engine's table of lookups; 0 until it is needed.
  bool has_uncached_uses; // Compiled code relies on entries that did not fit; see dependents.h.
  ShapeEntry entries[];
} ShapeCache;

// One direct call: taken when the callee is `function`, or any closure of that expression.
typedef struct DirectCall {
  Function *function;
  Target *target; // The function's body, or a clone made for this site.
  uint64_t count;
} DirectCall;

typedef struct CallCache {
  int count;
  int rebinds; // How often a redefinition has made an entry stale.
  uint64_t indirect_count;
  Prototype *parent; // For SAW_PARENT.
  DirectCall entries[];
} CallCache;

// What is known about a loop beyond its body's count of iterations.
typedef struct LoopProfile {
  uint64_t starts;
  uint64_t hook_at;  // The count of iterations from which the loop hook wants to be called.
  struct Unit *unit; // Belongs to profile/.
} LoopProfile;

struct Node {
  Executor execute;
  Node *parent;
  NodeKind kind : 8;
  unsigned state : 24; // A set of Cases.
  uint32_t child_count;
  // The offset in the source that messages point at. For an operator, the start of its left
  // operand; for `if` and loops, of the condition; for a call, the callee's last name.
  uint32_t position;
  uint32_t index; // In preorder within the function.
  union {
    Value constant;     // CONSTANT, FUNCTION
    int slot;           // READ_LOCAL, READ_MAYBE_UNSET, WRITE_LOCAL
    Target *expression; // CLOSURE
    // While the source is parsed: a name, then its variable; and a function expression.
    struct Name *unresolved;
    struct Variable *variable;
    struct Definition *definition;
    struct {
      int slot, index; // The closure's slot, and which of its captures.
      String *name;
    } captured;
    struct {
      Value value;
      struct Constant *constant; // READ_CONSTANT, the CONSTANT that it becomes, and SET_CONSTANT
    } named;
    struct {
      String *name; // NULL in an index node, whose cache locates an object's elements.
      ShapeCache *cache;
      // The first entry again, if it is of a plain slot, and the receiver, if it is a variable.
      ShapeId shape;
      union {
        struct {
          uint16_t slot, variable;
        };
        bool writes_others; // A hint at an index node: it has written more than small integers.
      };
    } property;
    struct {
      // An operator's executor finds its variables and its constant here, not in the children.
      int left, right, result;
      Value constant;
    } operands;
    struct {
      CallCache *cache;
      uint16_t capacity; // For new(): the slots that its objects get.
      uint16_t allocation_site;
      uint32_t roomy_objects; // How many it has made with room to spare.
      bool is_method;         // Its callee is a property of its first argument.
    } call;
    struct {
      Node *next; // What runs after a statement; for a block, its first statement.
      union {
        uint64_t count;    // BLOCK: how often it was entered.
        LoopProfile *loop; // LOOP
        Node *fused;       // IF, EXPRESSION: the operator that its executor includes.
      };
    } flow;
  };
  Node *children[];
};

// The children of IF and LOOP after the condition are always blocks, even if empty.
enum { CONDITION = 0, THEN = 1, ELSE = 2, BODY = 1, STEP = 2 };

// The parser fills in the children, and the constant, slot or name where the kind has one.
Node *node_new(NodeKind kind, uint32_t position, uint32_t child_count);
// Nothing may refer to any of its nodes.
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

// Whether a call node has only ever called one builtin; returns it, or NULL.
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
// The nodes that have run, not counting blocks and expression statements, which cost nothing.
int node_size(const Node *node);
// Whether the interpreter has ever entered this child.
bool node_child_has_run(const Node *node, uint32_t child);

// Such as "left" or "arguments[2]".
const char *node_field_name(const Node *parent, uint32_t child);
// The kind and what it has become, such as "Add(int, big)", "ReadProperty(2 shapes)",
// "Call(direct)" or "Less(uninitialized)".
const char *node_describe(const Node *node);
