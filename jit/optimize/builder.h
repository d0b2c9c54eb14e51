// The builder optimizes a graph while it is being made.
//
// It runs the program abstractly, with references to instructions in place of values. Its State
// is what is known at the present point: types, memory contents, objects not yet allocated. Each
// new instruction is checked against that first, so a redundant one is never made. Where paths
// join, their states merge.
//
// This folder holds that machinery. jit/translate/ drives it from the tree.
#pragma once

#include "jit/graph/passes.h"
#include "profile/profile.h"

// Besides a value of the program, a word may be one of these. No type mixes them with other kinds.
enum {
  KIND_RAW = KIND_ANY + 1,      // A number with no tag, such as a shape or a count of bits.
  KIND_ADDRESS = KIND_RAW << 1, // An address with no tag.
  KIND_RANGED = KIND_INT | KIND_RAW,
};

// What a value may be.
typedef struct Type {
  unsigned kinds;
  // The range of a raw number, or of an integer's tagged word, which is even. For an unboxed
  // boolean, 0 or 1.
  int64_t low, high;
} Type;

// Something that holds on a path: an instruction has a narrower type, or it has been computed.
// Paths share the older part of their lists, so the facts form a tree; see facts.c.
typedef struct Fact {
  struct Fact *older, *newer;
  const struct Fact *hidden; // The one that it took the place of, in its bucket or its Info.
  int depth;
  Ref ref;
  int bucket; // In the table of computed instructions, or ABOUT_TYPE.
  Type type;
} Fact;

enum { ABOUT_TYPE = -1 };

// What the builder knows about an instruction.
typedef struct Info {
  Type type;           // Wherever it is used.
  const Fact *fact;    // Its narrower type on the present path, or NULL.
  struct Memo *memo;   // For a virtual object; see escape.c.
  Ref subject;         // For a test of kinds, the value tested; for a quotient, the dividend.
  Ref array;           // For an element.
  Ref ceiling;         // For a loop's counter that only falls: where it starts.
  Ref divisor;         // For a quotient.
  Ref minuend, factor; // For a / b * b: a and b.
  int exit_index;      // Where the last exit that needed it has listed it.
  unsigned kinds : 24; // For a test of kinds.
  bool is_copy : 1;    // It belongs to a loop's peeled iteration, or its second version.
  const Call *call;    // Where it came from.
  const Node *node;
} Info;

// A store changes only locations of its own alias class.
typedef enum Alias {
  ALIAS_IMMUTABLE,
  ALIAS_UNTRACKED, // Loaded anew each time.
  ALIAS_SHAPE,
  ALIAS_ARRAY_HEADER,
  ALIAS_ELEMENT,
  ALIAS_MIXED,  // Whether an array is.
  ALIAS_HIDDEN, // An object's spill store and elements.
  ALIAS_FIRST_PROPERTY,
  ALIAS_COUNT = 64
} Alias;
#define ALL_MUTABLE (~(uint64_t)1)
#define ARRAY_ALIASES (1 << ALIAS_ARRAY_HEADER | 1 << ALIAS_ELEMENT | 1 << ALIAS_MIXED)
#define SHAPE_ALIASES (1 << ALIAS_SHAPE | 1 << ALIAS_HIDDEN)

typedef struct Address {
  Alias alias;
  Ref base, index;
  int32_t offset;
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
  uint32_t unboxed; // A bit for each field that is a plain double. In an array, all or none.
} Virtual;

enum { UNREACHABLE = -1, MAX_KNOWN = 48 };

typedef struct State {
  int block;
  // The variables and pending operands of every inlined call, outermost first. NONE is dead.
  LIST(Ref) stack;
  Fact *facts;
  const Virtual *virtuals;
  struct State *next; // At its label, or among the spare ones.
  int known_count;
  Known known[MAX_KNOWN];
} State;

// A point that paths jump forward to. All zero is a label with none yet.
typedef struct Label {
  State *first, *last;
} Label;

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
  struct Watch *watch; // Set in a trial, which must leave no mark on the program; see trial.c.
  Arena *arena;        // Holds all that the builder makes.
  Graph *graph;
  LIST(Info) infos;
  LIST(uint8_t) exits; // The descriptors. An instruction names one by its offset, for now.

  // Hash tables with chains, all of one size.
  int hash_shift;
  Ref *constants;
  const Fact **computed;      // The pure instructions that have run on every path here.
  struct LoopGuess **guesses; // See loop_headers.c.

  LIST(Value) folded; // The cells that became constants. This list is in the collected heap.
  LIST(const String *) aliased_names;
  State state;
  State *spare_states;
  bool makes_calls; // To code that may call again, and so use up the stack.
  bool is_copying;
  int loop_count;           // Of those begun so far.
  uint64_t changed_aliases; // Since the innermost loop began.

  Ref loop_start; // Older instructions are the same in each of the innermost loop's iterations.
  struct Versions *versions; // If that loop may get a version without bounds checks.

  Scope *scope;
  Node *node;              // The one being translated.
  Node *finished;          // Its child that gave the value on top of the stack.
  Label *otherwise;        // Where a failed requirement leads; NULL for the interpreter.
  uint64_t *counter;       // Already raised for this node, if operations are counted.
  Instruction shared_exit; // This node's, since paths last met; if it is an OP_EXIT.
  const Virtual *shared_exit_virtuals;
  Ref frame;       // The interpreter's, for a loop; else NONE.
  Ref outer_frame; // The engine's top frame on entry, if frames are published.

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

static inline bool is_constant(const Builder *b, Ref ref) {
  return instruction_at(b, ref)->op == OP_CONSTANT;
}

// The value's type on the present path.
static inline Type known_type(const Builder *b, Ref ref) {
  const Info *info = info_of(b, ref);
  return info->fact ? info->fact->type : info->type;
}

static inline bool is_only(const Builder *b, Ref ref, unsigned kinds) {
  return !(known_type(b, ref).kinds & ~kinds);
}

// Where two words belong in one of the builder's tables, by Fibonacci hashing.
static inline int bucket_of(const Builder *b, uint64_t first, uint64_t second) {
  const uint64_t golden = 0x9e3779b97f4a7c15;
  uint64_t mixed = first * golden;
  return (int)((mixed ^ mixed >> 32 ^ second) * golden >> b->hash_shift);
}

// Rounds the bounds of an integer inwards, to even words. They may cross.
static inline Type ranged_type(unsigned kinds, int64_t low, int64_t high) {
  if (!(kinds & KIND_INT) || kinds & KIND_RAW) return (Type){kinds, low, high};
  return (Type){kinds, low < INT64_MAX ? low + (low & 1) : low, high & ~(int64_t)1};
}

static inline Type type_of_kinds(unsigned kinds) {
  return ranged_type(kinds, INT64_MIN, INT64_MAX);
}

// The bounds are without their tags.
static inline Type int_type(int64_t low, int64_t high) {
  return (Type){KIND_INT, (int64_t)from_int(low), (int64_t)from_int(high)};
}

static inline Type raw_type(int64_t low, int64_t high) {
  return (Type){KIND_RAW, low, high};
}

// emit.c. On an unreachable path these add nothing to any block.
// Opens the entry block of a builder that has its arena and scope, for about this many nodes.
void start_graph(Builder *b, int size);
Ref new_instruction(Builder *b, Instruction instruction, Type type);
Ref append(Builder *b, Instruction instruction, Type type);
// Appends a pure instruction, unless it can be folded or has been computed already.
Ref compute(Builder *b, Instruction instruction);
Ref emit(Builder *b, Operation op, Ref left, Ref right);
// The right operand is a raw constant, or an integer constant that gets its tag here.
Ref emit_with(Builder *b, Operation op, Ref left, int64_t raw);
Ref emit_with_int(Builder *b, Operation op, Ref left, int64_t integer);
Ref emit_select(Builder *b, Ref condition, Ref if_true, Ref if_false);
Ref negation(Builder *b, Ref condition);
// Calls a C function, or with NONE the code being compiled.
Ref emit_call(Builder *b, Ref function, const Ref *arguments, int count, Type result);
// The constant with these bits, of KIND_INT or KIND_RAW.
Ref constant_number(Builder *b, unsigned kind, int64_t word);
Ref constant_raw(Builder *b, int64_t number);
Ref constant_int(Builder *b, int64_t integer);
Ref constant_address(Builder *b, const void *address);
Ref constant_bool(Builder *b, bool truth);
Ref constant_float(Builder *b, double number);
Ref constant_value(Builder *b, Value value);
// Takes back the instructions from this one on, which no block or fact may still refer to.
void drop_instructions(Builder *b, Ref first);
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

// facts.c
void add_fact(Builder *b, Ref ref, int bucket, Type type);
// The newest fact that two paths share.
Fact *shared_facts(Fact *left, Fact *right);
// Makes these the facts of the present path.
void adopt_facts(Builder *b, Fact *facts);

// types.c
Type join_types(Type left, Type right);
bool is_subtype(Type type, Type wider);
void narrow(Builder *b, Ref ref, Type type);
// Narrows the word of an integer or a raw number.
void narrow_range(Builder *b, Ref ref, int64_t low, int64_t high);
void assume(Builder *b, Ref condition, bool truth);
// Tests for KIND_INT, KIND_ANY_FLOAT, KIND_BOOL, KIND_CONSTANT or KIND_CELL; or, on a value
// known to be a cell, the header for one kind of cell or for KIND_REFERENCE.
Ref test_kind(Builder *b, Ref ref, unsigned kinds);

// memory.c
#define FIELD(alias, cell, type, field) \
  ((Address){alias, cell, NONE, (int32_t)offsetof(type, field) - TAG_CELL})
Address fixed_address(Builder *b, const void *address);
Alias property_alias(Builder *b, const String *name);
Ref load(Builder *b, Operation op, Address address, Type type);
void store(Builder *b, Operation op, Address address, Ref value);
// A store to memory that nothing else can know about yet.
void initialize(Builder *b, Operation op, Address address, Ref value);
void initialize_is_mixed(Builder *b, Ref array, Ref is_mixed);
// Comes after a store of `value` to an object's own slot or, with an index, to an array's element.
void write_barrier(Builder *b, Ref holder, Ref index, Ref value);
void remember(Builder *b, Address address, Ref value);
Ref recall(const State *state, Address address);
void forget_memory(Builder *b, uint64_t aliases);
Ref load_shape(Builder *b, Ref cell);
// NONE unless it has been loaded, and cannot have changed since.
Ref recall_shape(const Builder *b, Ref cell);
// The object will keep this shape for as long as the code is valid.
void remember_stable_shape(Builder *b, Ref cell, Ref shape);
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
// A copy of the present state, to be released once it has served.
State *save_state(Builder *b);
void restore_state(Builder *b, const State *saved);
void release_state(Builder *b, State *saved);
void update_saved_state(Builder *b, State *saved);
void jump_to(Builder *b, Label *label);
// Lets the paths that wait at one label wait at another.
void forward_paths(Label *from, Label *to);
// Takes back the jumps to the label since it was `earlier`.
void rewind_label(Builder *b, Label *label, Label earlier);
// Jumps to the label unless the condition holds, which it does in `share` cases of CERTAIN.
void branch_unless(Builder *b, Ref condition, Label *label, int share);
// Merges the paths to the label, and the present one.
void arrive_at(Builder *b, Label *label);
void push(Builder *b, Ref ref);
Ref pop(Builder *b);

// merge.c
void merge_paths(Builder *b, const Label *label);
// The type that a value has in a phi of its own: a float, boxed or not, is a plain double there.
Type unboxed_type(Type type);
Ref new_phi(Builder *b, Type type);
void move_to_phi(Builder *b, Ref phi, Ref value);

// verify_types.c
// The first place where a word is used as what it is not, or NULL.
const char *verify_types(const Builder *b);
