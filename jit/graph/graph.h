// The graph: the intermediate representation that the compiler hands to a back end.
//
// It is a list of basic blocks: runs of instructions that are entered only at the top. They are in
// static single assignment (SSA) form: each instruction gives one value, which never changes. Where
// paths join, a phi stands for "the value from whichever path was taken". `trifle --dump=graph`
// prints graphs, and verify.c lists the rules that they obey.
//
// A graph knows nothing of SL but how floats are tagged and cells are allocated. It holds only
// indexes and plain numbers, so it can be sent as it is to the process that runs GCC.
#pragma once

#include "interp/heap/nursery.h"

// The index of an instruction, which also names the value that it gives.
typedef int32_t Ref;
enum { NONE = 0 };         // No instruction, as NULL is no object.
enum { THIS_CODE = NONE }; // As the function of a call: the graph's own code.

// How the machine holds a value. VOID is for an instruction that gives none.
typedef enum Representation { WORD, FLOAT, BOOL, VOID, REPRESENTATION_COUNT } Representation;

typedef enum Purity {
  PURE,   // May run early, or not at all.
  PINNED, // May be dropped if unused, but relies on the checks before it.
  EFFECT, // Must run where it stands.
} Purity;

typedef enum OperationFlag {
  MAY_OVERFLOW = 1, // An `overflowed` may follow it, and ask whether it did.
  HAS_ADDRESS = 2,  // It reads or writes memory at a + 4 * b + number.
  HAS_EXIT = 4,     // It may deoptimize: `number` is its Exit, and its list has the live values.
  ENDS_BLOCK = 8,
} OperationFlag;

// The columns are the name in code and in dumps, the operands, the result, the purity and the
// flags. The operands a, b and c have a letter each: a word, a float, a boolean, like the result
// (=), like the phi (p), or absent (-). A capital may be absent too.
#define OPERATIONS(X)                                                                            \
  X(CONSTANT, "constant", "---", WORD, PURE, 0)     /* number; belongs to no block */            \
  X(VIRTUAL, "virtual", "---", WORD, PURE, 0)       /* an object that is not allocated yet */    \
  X(PARAMETER, "parameter", "---", WORD, PINNED, 0) /* number */                                 \
  X(PHI, "phi", "---", WORD, PINNED, 0)             /* whatever was last moved to it */          \
  X(MOVE, "move", "pp-", VOID, PINNED, 0)           /* b to the phi a */                         \
  X(ADD, "add", "ww-", WORD, PURE, 0)                                                            \
  X(SUBTRACT, "subtract", "ww-", WORD, PURE, 0)                                                  \
  X(MULTIPLY, "multiply", "ww-", WORD, PURE, 0)                                                  \
  X(CHECKED_ADD, "checked-add", "ww-", WORD, PURE, MAY_OVERFLOW)                                 \
  X(CHECKED_SUBTRACT, "checked-subtract", "ww-", WORD, PURE, MAY_OVERFLOW)                       \
  X(CHECKED_MULTIPLY, "checked-multiply", "ww-", WORD, PURE, MAY_OVERFLOW)                       \
  X(OVERFLOWED, "overflowed", "w--", BOOL, PURE, 0)                                              \
  X(DIVIDE, "divide", "ww-", WORD, PINNED, 0)                                                    \
  X(DIVIDE_UNSIGNED, "divide-unsigned", "ww-", WORD, PINNED, 0) /* neither is negative */        \
  X(DIVIDE_32, "divide-32", "ww-", WORD, PINNED, 0)             /* unsigned */                   \
  X(AND, "and", "ww-", WORD, PURE, 0)                                                            \
  X(OR, "or", "ww-", WORD, PURE, 0)                                                              \
  X(XOR, "xor", "ww-", WORD, PURE, 0)                                                            \
  X(SHIFT_LEFT, "shift-left", "ww-", WORD, PURE, 0)                                              \
  X(SHIFT_RIGHT, "shift-right", "ww-", WORD, PURE, 0)                                            \
  X(SHIFT_RIGHT_UNSIGNED, "shift-right-unsigned", "ww-", WORD, PURE, 0)                          \
  X(EQUAL, "equal", "ww-", BOOL, PURE, 0)                                                        \
  X(LESS, "less", "ww-", BOOL, PURE, 0)                                                          \
  X(BELOW, "below", "ww-", BOOL, PURE, 0)     /* less, without signs */                          \
  X(HAS_TAG, "has-tag", "www", BOOL, PURE, 0) /* (a & c) == b, for constant b and c */           \
  X(NOT, "not", "b--", BOOL, PURE, 0)                                                            \
  X(EITHER, "either", "bb-", BOOL, PURE, 0)                                                      \
  X(SELECT, "select", "b==", WORD, PURE, 0) /* a ? b : c */                                      \
  X(FLOAT_ADD, "float-add", "ff-", FLOAT, PURE, 0)                                               \
  X(FLOAT_SUBTRACT, "float-subtract", "ff-", FLOAT, PURE, 0)                                     \
  X(FLOAT_MULTIPLY, "float-multiply", "ff-", FLOAT, PURE, 0)                                     \
  X(FLOAT_DIVIDE, "float-divide", "ff-", FLOAT, PINNED, 0)                                       \
  X(FLOAT_NEGATE, "float-negate", "f--", FLOAT, PURE, 0)                                         \
  X(FLOAT_ABS, "float-abs", "f--", FLOAT, PURE, 0)                                               \
  X(FLOAT_SQRT, "float-sqrt", "f--", FLOAT, PINNED, 0)                                           \
  X(FLOAT_CALL, "float-call", "fF-", FLOAT, PINNED, 0) /* the C function at number */            \
  X(FLOAT_EQUAL, "float-equal", "ff-", BOOL, PURE, 0)                                            \
  X(FLOAT_LESS, "float-less", "ff-", BOOL, PURE, 0)                                              \
  X(FLOAT_LESS_EQUAL, "float-less-equal", "ff-", BOOL, PURE, 0)                                  \
  X(TO_FLOAT, "to-float", "w--", FLOAT, PURE, 0)                                                 \
  X(TRUNCATE, "truncate", "f--", WORD, PURE, 0)                                                  \
  X(TAG_BOOL, "tag-bool", "b--", WORD, PURE, 0)                                                  \
  X(TAG_FLOAT, "tag-float", "f--", WORD, PINNED, 0)      /* calls number if it needs a box */    \
  X(IS_FLOAT, "is-float", "w--", BOOL, PINNED, 0)        /* tagged or boxed */                   \
  X(UNTAG_FLOAT, "untag-float", "w--", FLOAT, PINNED, 0) /* likewise */                          \
  X(LOAD, "load", "wW-", WORD, PINNED, HAS_ADDRESS)                                              \
  X(LOAD_32, "load-32", "wW-", WORD, PINNED, HAS_ADDRESS)                                        \
  X(LOAD_8, "load-8", "wW-", WORD, PINNED, HAS_ADDRESS)                                          \
  X(LOAD_FLOAT, "load-float", "wW-", FLOAT, PINNED, HAS_ADDRESS)                                 \
  X(STORE, "store", "wWw", VOID, EFFECT, HAS_ADDRESS) /* stores c */                             \
  X(STORE_FLOAT, "store-float", "wWf", VOID, EFFECT, HAS_ADDRESS)                                \
  X(STORE_32, "store-32", "wWw", VOID, EFFECT, HAS_ADDRESS)                                      \
  X(COUNT_IN_GCC, "count-in-gcc", "wWw", VOID, EFFECT, HAS_ADDRESS) /* not in quick code */      \
  X(COUNT_UP, "count", "wWw", VOID, EFFECT, HAS_ADDRESS)            /* adds c, for a listener */ \
  X(ALLOCATE, "allocate", "ww-", WORD, PINNED, 0) /* number bytes of FreeRun a; b refills it */  \
  X(BARRIER, "barrier", "wWw", VOID, EFFECT, 0)   /* write barrier for a[b] = c; calls number */ \
  X(SCRATCH, "scratch", "---", WORD, PINNED, 0)   /* the address of some words of stack */       \
  X(STACK_POINTER, "stack-pointer", "---", WORD, PINNED, 0)                                      \
  X(CALL, "call", "W--", WORD, EFFECT, 0)          /* the function a, on the list */             \
  X(GUARD, "guard", "b--", VOID, EFFECT, HAS_EXIT) /* exits unless a */                          \
  X(EXIT, "exit", "---", VOID, EFFECT, HAS_EXIT | ENDS_BLOCK)                                    \
  X(JUMP, "jump", "---", VOID, EFFECT, ENDS_BLOCK)                                               \
  X(BRANCH, "branch", "b--", VOID, EFFECT, ENDS_BLOCK) /* a is true `number` times in 1000 */    \
  X(RETURN, "return", "w--", VOID, EFFECT, ENDS_BLOCK)

typedef enum Operation {
#define X(id, ...) OP_##id,
  OPERATIONS(X)
#undef X
      OPERATION_COUNT
} Operation;

typedef struct OperationInfo {
  const char *name, *operands;
  Representation result;
  Purity purity;
  unsigned flags;
} OperationInfo;

extern const OperationInfo operations[OPERATION_COUNT];

static inline bool op_has(Operation op, OperationFlag flag) {
  return operations[op].flags & flag;
}

static inline bool is_checked(Operation op) {
  return op_has(op, MAY_OVERFLOW);
}

enum { CERTAIN = 1000, MAX_CALL_ARGUMENTS = 6, MAX_TAKEOVER_VALUES = 1024 };

typedef struct Instruction {
  Operation op : 8;
  Representation representation : 8;
  Ref a, b, c;
  int64_t number;
  int32_t list, list_size; // More operands, in the graph's `lists`.
  Ref next;                // In its block.
  int32_t line;            // In the root's source, for debuggers; or see GRAPH_AS_FILE.
} Instruction;

// A block ends in an exit, a jump, a branch or a return. One with no instructions is unused.
typedef struct Block {
  Ref first, last;
  int32_t successors[2]; // A branch's first is for true.
  // A first reading can skip the rest. If this block starts a loop, GCC's code may take over the
  // running loop here. It is then called with the block's index for its first parameter, and the
  // live values in the takeover buffer. None of those may point into the old frame.
  bool is_takeover;
  int32_t live, live_count; // Those values, in the graph's `lists`.
} Block;

typedef struct Graph {
  LIST(Instruction) instructions;
  LIST(Block) blocks; // The first is the entry.
  LIST(Ref) lists;
  int parameter_count;
  int scratch_words;
  int line; // Where it starts, for debuggers.
  // An exit stores its Exit's address and then its list here, and returns what the handler does.
  uintptr_t exit_buffer, exit_handler;
  uintptr_t takeover_buffer;
} Graph;

// `ref` names each instruction of the block in turn.
// NOLINTBEGIN(bugprone-macro-parentheses): `ref` is a name to declare
#define FOR_INSTRUCTIONS(ref, graph, block) \
  for (Ref ref = (block)->first; ref != NONE; ref = (graph)->instructions.items[ref].next)
// NOLINTEND(bugprone-macro-parentheses)
