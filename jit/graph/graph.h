// The graph: what the compiler hands to a back end.
//
// It is in static single assignment form, and knows nothing of SL but the shape of a float and of
// a FreeRun. Everything is indexes and plain numbers, so it crosses to the worker as it is.
#pragma once

#include "interp/heap/nursery.h"

// Names an instruction, and the value that it gives.
typedef int32_t Ref;
enum { NONE = 0 };

typedef enum Representation { WORD, FLOAT, BOOL, VOID } Representation;

typedef enum Purity {
  PURE,   // May run early, or not at all.
  PINNED, // May be dropped if unused, but relies on the checks before it.
  EFFECT,
} Purity;

// The name in code and in dumps, the result, and the purity. Operands are a, b, c and `number`.
#define OPERATIONS(X)                                                                             \
  X(CONSTANT, "constant", WORD, PURE)     /* number; belongs to no block */                       \
  X(VIRTUAL, "virtual", WORD, PURE)       /* an object that may never be allocated */             \
  X(PARAMETER, "parameter", WORD, PINNED) /* number */                                            \
  X(PHI, "phi", WORD, PINNED)             /* whatever was last moved to it */                     \
  X(MOVE, "move", VOID, PINNED)           /* b to the phi a */                                    \
  X(ADD, "add", WORD, PURE)                                                                       \
  X(SUBTRACT, "subtract", WORD, PURE)                                                             \
  X(MULTIPLY, "multiply", WORD, PURE)                                                             \
  X(CHECKED_ADD, "checked-add", WORD, PURE)                                                       \
  X(CHECKED_SUBTRACT, "checked-subtract", WORD, PURE)                                             \
  X(CHECKED_MULTIPLY, "checked-multiply", WORD, PURE)                                             \
  X(OVERFLOWED, "overflowed", BOOL, PURE) /* whether the checked operation a did */               \
  X(DIVIDE, "divide", WORD, PINNED)                                                               \
  X(DIVIDE_UNSIGNED, "divide-unsigned", WORD, PINNED) /* neither is negative */                   \
  X(DIVIDE_32, "divide-32", WORD, PINNED)             /* unsigned */                              \
  X(AND, "and", WORD, PURE)                                                                       \
  X(OR, "or", WORD, PURE)                                                                         \
  X(XOR, "xor", WORD, PURE)                                                                       \
  X(SHIFT_LEFT, "shift-left", WORD, PURE)                                                         \
  X(SHIFT_RIGHT, "shift-right", WORD, PURE)                                                       \
  X(SHIFT_RIGHT_UNSIGNED, "shift-right-unsigned", WORD, PURE)                                     \
  X(EQUAL, "equal", BOOL, PURE)                                                                   \
  X(LESS, "less", BOOL, PURE)                                                                     \
  X(BELOW, "below", BOOL, PURE)     /* unsigned */                                                \
  X(HAS_TAG, "has-tag", BOOL, PURE) /* a's bits under the mask c are b; both are constants */     \
  X(NOT, "not", BOOL, PURE)                                                                       \
  X(EITHER, "either", BOOL, PURE)                                                                 \
  X(SELECT, "select", WORD, PURE) /* a ? b : c */                                                 \
  X(FLOAT_ADD, "float-add", FLOAT, PURE)                                                          \
  X(FLOAT_SUBTRACT, "float-subtract", FLOAT, PURE)                                                \
  X(FLOAT_MULTIPLY, "float-multiply", FLOAT, PURE)                                                \
  X(FLOAT_DIVIDE, "float-divide", FLOAT, PINNED)                                                  \
  X(FLOAT_NEGATE, "float-negate", FLOAT, PURE)                                                    \
  X(FLOAT_ABS, "float-abs", FLOAT, PURE)                                                          \
  X(FLOAT_SQRT, "float-sqrt", FLOAT, PINNED)                                                      \
  X(FLOAT_CALL, "float-call", FLOAT, PINNED) /* the C function at number, on a and b */           \
  X(FLOAT_EQUAL, "float-equal", BOOL, PURE)                                                       \
  X(FLOAT_LESS, "float-less", BOOL, PURE)                                                         \
  X(FLOAT_LESS_EQUAL, "float-less-equal", BOOL, PURE)                                             \
  X(TO_FLOAT, "to-float", FLOAT, PURE)                                                            \
  X(TRUNCATE, "truncate", WORD, PURE)                                                             \
  X(TAG_BOOL, "tag-bool", WORD, PURE)                                                             \
  X(TAG_FLOAT, "tag-float", WORD, PINNED)      /* calls number for one that needs a box */        \
  X(IS_FLOAT, "is-float", BOOL, PINNED)        /* tagged or boxed */                              \
  X(UNTAG_FLOAT, "untag-float", FLOAT, PINNED) /* likewise */                                     \
  X(LOAD, "load", WORD, PINNED)                /* from a + 4 * b + number */                      \
  X(LOAD_32, "load-32", WORD, PINNED)                                                             \
  X(LOAD_8, "load-8", WORD, PINNED)                                                               \
  X(LOAD_FLOAT, "load-float", FLOAT, PINNED)                                                      \
  X(STORE, "store", VOID, EFFECT) /* c to the same address */                                     \
  X(STORE_FLOAT, "store-float", VOID, EFFECT)                                                     \
  X(STORE_32, "store-32", VOID, EFFECT)                                                           \
  X(COUNT_IN_GCC, "count-in-gcc", VOID, EFFECT) /* as the next, but quick code leaves it out */   \
  X(COUNT_UP, "count", VOID, EFFECT)            /* adds c to the word there, for a listener */    \
  X(ALLOCATE, "allocate", WORD, PINNED) /* number bytes from the FreeRun a; b refills it */       \
  X(BARRIER, "barrier", VOID, EFFECT) /* calls number on a and b, if a is watched and c a cell */ \
  X(SCRATCH, "scratch", WORD, PINNED) /* the address of some words of stack */                    \
  X(STACK_POINTER, "stack-pointer", WORD, PINNED)                                                 \
  X(CALL, "call", WORD, EFFECT)   /* a, or this function, on the list */                          \
  X(GUARD, "guard", VOID, EFFECT) /* unless a, as for exit */                                     \
  X(EXIT, "exit", VOID, EFFECT)   /* hands the list to the Exit at number */                      \
  X(JUMP, "jump", VOID, EFFECT)                                                                   \
  X(BRANCH, "branch", VOID, EFFECT) /* on a, true in `number` cases of 1000 */                    \
  X(RETURN, "return", VOID, EFFECT)

typedef enum Operation {
#define X(id, ...) OP_##id,
  OPERATIONS(X)
#undef X
      OPERATION_COUNT
} Operation;

typedef struct OperationInfo {
  const char *name;
  Representation result;
  Purity purity;
} OperationInfo;

extern const OperationInfo operations[OPERATION_COUNT];

static inline bool is_checked(Operation op) {
  return op == OP_CHECKED_ADD || op == OP_CHECKED_SUBTRACT || op == OP_CHECKED_MULTIPLY;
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
  // Whether the top tier's code can take over a running loop here, at its header. It is then called
  // with this block's index for its first parameter, and the live values in the takeover buffer.
  bool is_takeover;
  // None of them may be an address in the scratch words, which go with the old frame.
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
