// Functions, their bodies, and the frames of running calls.
//
// A Function is the value that a name stands for. A Target, which Truffle names a call target, is
// one body with its own tree, counts and machine code. They differ because a function can have
// several bodies: redefinition gives it a new target, and splitting gives a call site a private
// clone. A function expression has a Function too, which no name stands for; closure.h describes
// its values.
#pragma once

#include "interp/syntax/source.h"
#include "interp/tree/node.h"

enum { MAX_PARAMETERS = 1000, REGISTER_ARGUMENTS = 5, SMALL_FRAME_SLOTS = 16 };

// How compiled code calls a target; see crossing.h.
typedef Value (*EntryPoint)(Target *target, Value a, Value b, Value c, Value d, Value e);

// Exact counts of calls in all tiers, kept only while a listener wants them.
typedef struct CallTally {
  uint64_t interpreted, direct, inlined, indirect;
  uint64_t in_gcc_code; // Of those that were not interpreted. The rest began in quick code.
  bool is_listed;       // Among the profile's called functions.
} CallTally;

typedef LIST(Target *) Targets;

struct Target {
  uint64_t calls;      // Calls that began in the interpreter.
  uint64_t iterations; // Interpreted iterations of its loops.
  uint64_t hook_at;    // Once the sum of both is this high, each call goes to the call hook.
  Node *start;         // The first statement.
  Engine *engine;
  int parameter_count;
  int fast_arity; // The same, if the fast executors may call it with a SmallFrame; else -1.
  int slot_count; // The parameters, then the variables, in frame order.
  EntryPoint entry_points[REGISTER_ARGUMENTS + 2]; // For compiled callers; see crossing.h.
  EntryPoint code; // Machine code that the interpreter may call without the call hook, or NULL.

  Function *function;
  // A builtin has this and no source. An undefined function has neither.
  const struct Builtin *builtin;
  Node *body; // A block. In a large source, NULL until target_body() is asked for it.
  String **slot_names;
  Source *source;
  uint32_t position; // Of the function's name.
  int node_count;
  bool has_unset_reads;         // It may read a variable before it assigns it.
  bool has_captures;            // Its frame then holds the closure, after the parameters.
  bool is_in_replaced_function; // For a function expression, whose closures still work then.
  uint8_t hidden_literals;      // See scope.h.
  Targets expressions;          // Of the function expressions directly in its body.

  // For splitting.
  Target *original; // Itself, unless it is a clone.
  int clone_number; // Counts from 0 for each original.
  int clone_count;
  Target *next_clone;   // The original heads the list.
  int caller_count;     // The direct call sites that are bound to it.
  Target *first_caller; // The first other target that called it directly.
  bool has_other_callers;

  CallTally tally;         // The original's counts its clones too.
  struct Unit *unit;       // Belongs to profile/.
  int32_t *liveness;       // Belongs to tree/liveness.c.
  struct Context *context; // Belongs to jit/sim/.
};

struct Function {
  ShapeId shape;
  bool is_defined_by_program, is_expression;
  Target *target;
  String *name;
};

// One interpreted call. It lives on the C stack.
struct Frame {
  Frame *caller;
  Node *site; // The caller's call node; NULL if compiled code or the engine made the call.
  Target *target;
  int32_t depth; // Interpreted calls only.
  // What this frame adds to a profile counter: 1, or 0 where the simulator plays compiled code.
  uint32_t profiling;
  Value slots[];
};

typedef union SmallFrame {
  Frame frame;
  char room[sizeof(Frame) + SMALL_FRAME_SLOTS * sizeof(Value)];
} SmallFrame;

// The slots that each interpreted frame has room for. A fast executor fills the frame before it
// knows the target, so all small frames have one size.
static inline int frame_room(const Target *target) {
  return target->fast_arity >= 0 ? SMALL_FRAME_SLOTS : target->slot_count;
}

static inline size_t frame_size(const Target *target) {
  return sizeof(Frame) + (size_t)frame_room(target) * sizeof(Value);
}

// The value may be a closure, which shares only the fields `shape` and `target`.
static inline Function *as_function(Value value) {
  return as_cell(value);
}

// What all closures of one expression have in common. For a named function, itself.
static inline Function *function_of(Value value) {
  return as_function(value)->target->function;
}

// The slots that the engine adds to a frame have names in parentheses.
static inline bool is_hidden_slot(const Target *target, int slot) {
  return target->slot_names[slot]->bytes[0] == '(';
}

static inline const char *target_name(const Target *target) {
  return target->function->name->bytes;
}

// The name as traces show it: "add", or "add <split-0-U>" for a clone.
const char *target_label(const Target *target);

static inline bool target_is_defined(const Target *target) {
  return target->source || target->builtin;
}

void build_body(Target *target);

// The tree, parsed now if need be. NULL for a builtin or an undefined function.
static inline Node *target_body(Target *target) {
  if (!target->body && target->source) build_body(target);
  return target->body;
}

// Whether a redefinition has replaced this body.
static inline bool target_is_replaced(const Target *target) {
  return target->original->function->target != target->original;
}

// A function that no name stands for, with no target yet.
Function *function_new(String *name);
// The function of this name, created undefined if need be.
Function *function_named(Engine *engine, String *name);
// NULL if no source has mentioned the name.
Function *find_function(Engine *engine, String *name);

// The parser sets the body, the slots, the source and the position of a new target.
Target *target_new(Engine *engine, Function *function);
// Makes a parsed target its function's body.
void target_define(Target *target);
// A copy with an uninitialized tree and no counts.
Target *target_clone(Target *model);

// Each of these adds a function expression to `outer`. A clone's expressions are functions apart
// from the original's, so that what they capture keeps a profile for each clone.
Target *expression_target_new(Target *outer, String *name);
Target *expression_target_clone(Target *outer, Target *original);

// Adds the target, and the function expressions in it at any depth.
void list_with_expressions(Targets *list, Target *target);
// The present bodies of the program's functions, its settings, and all expressions in them.
Targets program_targets(const Engine *engine);
