// The builder makes a graph, and optimizes it while it is being made.
//
// It runs the program abstractly: its stack holds Refs where the interpreter would have values. It
// follows one path at a time, and keeps what is known there. So a caller just asks for each
// instruction that it needs, and may get back a constant or an earlier instruction instead:
//
//   branch_unless(b, emit_with_int(b, OP_LESS, x, 10), &large, USUALLY);
//   emit_with_int(b, OP_LESS, x, 20);   // the constant true, since x < 10 on this path
//   ...
//   arrive_at(b, &large);               // the paths merge, and x may be anything again
//
// This header is all that plain translation needs. The rest of the folder does the optimizing.
#pragma once

#include "jit/optimize/state.h"

// A point that paths jump forward to. It starts as all zero, and holds the paths that wait there.
typedef struct Label {
  State *first, *last;
} Label;

// One call while it is being translated: the root, or one that is inlined.
typedef struct Scope {
  struct Scope *caller;
  const Call *call; // In the inlining plan.
  int base;         // Where its variables start on the stack. Pending operands follow them.
  Label returns;
  struct LoopScope *loop;
  struct Test *test, *result; // See conditions.h.
} Scope;

struct Builder {
  Profile *profile;
  Engine *engine;
  Compilation *compilation;
  const struct Linkage *linkage;
  Arena *arena; // Holds all that the builder makes.

  // What it has made so far.
  Graph *graph;
  LIST(Info) infos;    // One for each instruction.
  LIST(uint8_t) exits; // The Exits of deopt.h. An instruction names one by its offset, for now.
  LIST(Value) folded;  // Cells that the code refers to. The collector sees this list.
  bool makes_calls;    // To code that may call again, and so use up the stack.
  const char *failure;

  // Where it is.
  State state; // The present path: its block, its stack, and what is known on it.
  Scope *scope;
  Node *node;     // The one being translated.
  Node *finished; // Its child that gave the value on top of the stack.
  Ref frame;      // The interpreter's, in code for on-stack replacement; else NONE.

  // For the optimizations and the tools.
  Caches caches;
  LoopNest loops;
  uint64_t *counter;   // See instrumentation.c.
  Ref outer_frame;     // See publish.c.
  struct Trial *trial; // See trial.c.
};

// A path ends at a jump, a return, or a test that can never pass. What follows is unreachable until
// arrive_at() takes up another path. Callers need not check for that at each step:
//
// - In unreachable code, each function that adds an instruction or uses the stack does nothing,
//   and gives UNREACHED for a value. append() and push() assert that this never gets on a path.
// - Only what acts outside the graph, or reads the heap on the strength of a test, must ask first.
enum { UNREACHED = 1 };

static inline bool is_reachable(const Builder *b) {
  return b->state.block != NO_BLOCK;
}

static inline const Instruction *instruction_at(const Builder *b, Ref ref) {
  return &b->graph->instructions.items[ref];
}

static inline bool is_constant(const Builder *b, Ref ref) {
  return instruction_at(b, ref)->op == OP_CONSTANT;
}

static inline Info *info_of(const Builder *b, Ref ref) {
  return &b->infos.items[ref];
}

// What the value may be on the present path.
static inline Type known_type(const Builder *b, Ref ref) {
  const Info *info = info_of(b, ref);
  return info->fact ? info->fact->type : info->type;
}

static inline bool is_only(const Builder *b, Ref ref, unsigned kinds) {
  return !(known_type(b, ref).kinds & ~kinds);
}

// Instructions, in emit.c. An "int" is a small integer with its tag, and a "raw" number has none.

// Opens the entry block of a builder that has its arena and scope, for about this many nodes.
void start_graph(Builder *b, int size);
// Adds the instruction to the present block, as it is.
Ref append(Builder *b, Instruction instruction, Type type);
// Adds a pure instruction, unless it can be folded or has been computed already.
Ref compute(Builder *b, Instruction instruction);
// Short forms of compute().
Ref emit(Builder *b, Operation op, Ref left, Ref right);
Ref emit_with(Builder *b, Operation op, Ref left, int64_t raw);
Ref emit_with_int(Builder *b, Operation op, Ref left, int64_t integer);
Ref emit_select(Builder *b, Ref condition, Ref if_true, Ref if_false);
Ref negation(Builder *b, Ref condition);
Ref tag_int(Builder *b, Ref raw);
Ref untag_int(Builder *b, Ref integer);
Ref emit_call(Builder *b, Ref function, const Ref *arguments, int count, Type result);

Ref constant_raw(Builder *b, int64_t number);
Ref constant_int(Builder *b, int64_t integer);
Ref constant_address(Builder *b, const void *address);
Ref constant_bool(Builder *b, bool truth);
Ref constant_float(Builder *b, double number);
Ref constant_value(Builder *b, Value value);

// A value stays a plain double, a plain boolean or a virtual object for as long as it can. These
// give it the representation that an instruction needs. The last two must be sure of its kind.
Ref as_word(Builder *b, Ref ref);
Ref as_double(Builder *b, Ref ref);
Ref as_condition(Builder *b, Ref ref);

// The stack and the paths, in flow.c.

enum { DEAD_SLOT = NONE }; // On the stack: a variable that will not be read before it is written.
void push(Builder *b, Ref ref);
Ref pop(Builder *b);
// The value that has this many above it.
Ref peek(const Builder *b, int depth);

// A share is a probability, out of CERTAIN. These are for branches that have no profile.
enum { USUALLY = CERTAIN * 9 / 10, NEARLY_ALWAYS = CERTAIN * 49 / 50 };
// Jumps to the label unless the condition holds, which it does in this share of the cases.
void branch_unless(Builder *b, Ref condition, Label *label, int share);
void jump_to(Builder *b, Label *label);
// Merges the paths that wait at the label with the present one, and goes on from there.
void arrive_at(Builder *b, Label *label);
// Ends the path with a return or an exit.
void end_block(Builder *b, Instruction last);
