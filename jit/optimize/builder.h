// The builder optimizes a graph while it is being made.
//
// It runs the program abstractly, with references to instructions in place of values. Its State
// is what is known at the present point: types, memory contents, objects not yet allocated. Each
// new instruction is checked against that first, so a redundant one is never made. Where paths
// join, their states merge.
//
// This folder holds that machinery. jit/translate/ drives it from the tree.
#pragma once

#include "jit/graph/graph.h"
#include "profile/profile.h"

// What a value may be. Raw numbers, such as shapes and addresses, count as KIND_INT.
typedef struct Type {
  unsigned kinds;
  int64_t low, high; // If it is an integer, of its word; if an unboxed boolean, 0 or 1.
} Type;

// What the builder knows about an instruction wherever it is used.
typedef struct Info {
  Type type;
  Ref subject;         // For a test of kinds, the value tested; for a quotient, the dividend.
  Ref divisor;         // For a quotient.
  Ref minuend, factor; // For a / b * b: a and b.
  unsigned kinds;      // For a test of kinds.
  bool is_address;     // For a constant.
  bool is_peeled;      // It belongs to a loop's separate first iteration.
  const Call *call;    // Where it came from.
  const Node *node;
} Info;

// A narrower type that holds on this path. Paths share the older part of their lists.
typedef struct Fact {
  const struct Fact *older;
  int depth;
  Ref ref;
  Ref newest; // The last instruction made before this fact, which bounds a search.
  Type type;
} Fact;

// A store changes only locations of its own alias class.
typedef enum Alias {
  ALIAS_IMMUTABLE,
  ALIAS_UNTRACKED, // Loaded anew each time.
  ALIAS_SHAPE,
  ALIAS_ARRAY_HEADER,
  ALIAS_ELEMENT,
  ALIAS_HIDDEN, // An object's spill store and elements.
  ALIAS_FIRST_PROPERTY,
  ALIAS_COUNT = 64
} Alias;
#define ALL_MUTABLE (~(uint64_t)1)

typedef struct Address {
  Alias alias;
  Ref base, index;
  int64_t offset;
} Address;

typedef struct Known {
  Address address;
  Ref value;
} Known;

// An object or array that so far exists only as its fields. A change adds a newer record.
typedef struct Virtual {
  const struct Virtual *older;
  Ref ref;
  Ref real; // Its allocation, once it has escaped.
  ShapeId shape;
  uint16_t capacity, site; // For an object.
  int count;
  Ref fields[MAX_OBJECT_CAPACITY];
  uint8_t aliases[MAX_OBJECT_CAPACITY];
  uint32_t unboxed; // A bit for each field that is a plain double.
} Virtual;

enum { UNREACHABLE = -1, MAX_KNOWN = 48 };

typedef struct State {
  int block;
  // The variables and pending operands of every inlined call, outermost first. NONE is dead.
  LIST(Ref) stack;
  const Fact *facts;
  const Fact *computed; // The pure instructions that have run on every path here.
  const Virtual *virtuals;
  int known_count;
  Known known[MAX_KNOWN];
} State;

// A point that paths jump forward to. All zero is a label with none yet.
typedef LIST(State *) Label;

// One call, inlined or the root, while it is being translated.
typedef struct Scope {
  struct Scope *caller;
  const Call *call;
  int base; // Where its variables start on the stack.
  Label returns;
  struct LoopScope *loop;
  struct Test *test;   // The condition being translated.
  struct Test *result; // The caller's, if this call is all of it.
} Scope;

typedef struct Builder {
  Profile *profile;
  Engine *engine;
  Compilation *compilation;
  const struct Linkage *linkage;
  Graph *graph;
  LIST(Info) infos;
  LIST(Ref) constants;
  LIST(const String *) aliased_names;
  State state;
  bool is_peeling;
  uint64_t changed_aliases; // Since the innermost loop began.

  Ref loop_start; // Older instructions are the same in each of the innermost loop's iterations.

  Scope *scope;
  Node *node;              // The one being translated.
  Node *finished;          // Its child that gave the value on top of the stack.
  Label *otherwise;        // Where a failed requirement leads; NULL for the interpreter.
  uint64_t *counter;       // Already raised for this node, if operations are counted.
  Instruction shared_exit; // This node's, since paths last met; or all zero.
  const Virtual *shared_exit_virtuals;
  Ref frame;       // The interpreter's, for a loop; else NONE.
  Ref outer_frame; // The engine's top frame on entry, if frames are published.

  struct Guesses *guesses; // Outlives the builder; see headers.c.
  const char *failure;
} Builder;

static inline const Instruction *instruction_at(const Builder *b, Ref ref) {
  return &b->graph->instructions.items[ref];
}

static inline Info *info_of(const Builder *b, Ref ref) {
  return &b->infos.items[ref];
}

static inline bool is_reachable(const Builder *b) {
  return b->state.block != UNREACHABLE;
}

// emit.c. On an unreachable path these add nothing to any block.
Ref new_instruction(Builder *b, Instruction instruction, Type type);
Ref append(Builder *b, Instruction instruction, Type type);
// Appends a pure instruction, unless it can be folded or has been computed already.
Ref compute(Builder *b, Instruction instruction);
Ref emit(Builder *b, Operation op, Ref left, Ref right);
Ref emit_with(Builder *b, Operation op, Ref left, int64_t constant);
Ref emit_select(Builder *b, Ref condition, Ref if_true, Ref if_false);
Ref negation(Builder *b, Ref condition);
// Calls a C function, or with NONE the code being compiled.
Ref emit_call(Builder *b, Ref function, const Ref *arguments, int count, Type result);
Ref constant_word(Builder *b, int64_t number);
Ref constant_address(Builder *b, const void *address);
Ref constant_bool(Builder *b, bool truth);
Ref constant_float(Builder *b, double number);
Ref constant_value(Builder *b, Value value);
bool is_constant(const Builder *b, Ref ref);
// Conversions to the three representations. The last two need the kind to be known.
Ref as_word(Builder *b, Ref ref);
Ref as_double(Builder *b, Ref ref);
Ref as_condition(Builder *b, Ref ref);
Ref convert(Builder *b, Ref ref, Representation representation);

// fold.c
// Gives equal computations one spelling.
void normalize(Builder *b, Instruction *instruction);
Ref fold(Builder *b, const Instruction *instruction);
Type result_type(const Builder *b, const Instruction *instruction);
bool may_overflow(const Builder *b, Operation unchecked, Ref left, Ref right);

// types.c
Type type_of_kinds(unsigned kinds);
Type int_type(int64_t low, int64_t high);
Type join_types(Type left, Type right);
bool is_subtype(Type type, Type wider);
Type type_in(const Builder *b, const State *state, Ref ref);
Type known_type(const Builder *b, Ref ref);
bool is_only(const Builder *b, Ref ref, unsigned kinds);
const Fact *add_fact(const Builder *b, const Fact *facts, Ref ref, Type type);
void narrow(Builder *b, Ref ref, Type type);
void assume(Builder *b, Ref condition, bool truth);
// Tests the tag for KIND_INT, KIND_FLOAT, KIND_BOOL, KIND_CONSTANT or KIND_CELL; or, on a value
// known to be a cell, the header for one kind of cell or for KIND_REFERENCE.
Ref test_kind(Builder *b, Ref ref, unsigned kinds);

// memory.c
#define FIELD(alias, cell, type, field) \
  ((Address){alias, cell, NONE, (int64_t)offsetof(type, field) - TAG_CELL})
Address fixed_address(Builder *b, const void *address);
Alias property_alias(Builder *b, const String *name);
Ref load(Builder *b, Operation op, Address address, Type type);
void store(Builder *b, Operation op, Address address, Ref value);
// A store to memory that nothing else can know about yet.
void initialize(Builder *b, Operation op, Address address, Ref value);
void remember(Builder *b, Address address, Ref value);
Ref recall(const State *state, Address address);
void forget_memory(Builder *b, uint64_t aliases);
Ref load_shape(Builder *b, Ref cell);
// The address of at least this many words of stack, valid until the next call returns.
Ref scratch(Builder *b, int words);

// escape.c
Virtual *new_virtual(Builder *b, ShapeId shape);
// NULL unless the value is an object that has not escaped.
const Virtual *virtual_in(const Builder *b, const State *state, Ref ref);
// False if either is NULL.
bool have_same_layout(const Virtual *left, const Virtual *right);
Virtual *change_virtual(Builder *b, const Virtual *old);
// The allocation of an object that has escaped; any other value as it is.
Ref resolve_in(const Builder *b, const State *state, Ref ref);
Ref materialize(Builder *b, Ref ref);

// flow.c
int new_block(Builder *b);
void end_with_jump(Builder *b, int block);
void end_block(Builder *b, Instruction last);
void jump_to(Builder *b, Label *label);
// Jumps to the label unless the condition holds, which it does in `share` cases of CERTAIN.
void branch_unless(Builder *b, Ref condition, Label *label, int share);
// Merges the paths to the label, and the present one.
void arrive_at(Builder *b, Label *label);
void push(Builder *b, Ref ref);
Ref pop(Builder *b);

// merge.c
void merge_states(Builder *b, State **states, int count);
Ref new_phi(Builder *b, Type type);
void move_to_phi(Builder *b, Ref phi, Ref value);
