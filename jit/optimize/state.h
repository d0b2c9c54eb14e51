// The builder's records, and the functions that only the optimizations call.
#pragma once

#include "jit/optimize/escape.h"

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
  Type type;             // Wherever it is used.
  const Fact *fact;      // Its narrower type on the present path, or NULL.
  struct Memo *memo;     // For a virtual object; see escape.c.
  Ref array;             // For an element; see loop_versions.c.
  Ref ceiling;           // For a loop's counter that only falls: where it starts.
  Ref dividend, divisor; // For a / b, and for a / b * b: a and b; see division.c.
  int exit_index;        // Where the last exit that needed it has listed it.
  Ref tested;            // For a test of kinds: the value, and the kinds.
  unsigned tested_kinds : 24;
  bool is_rounded : 1; // It is a / b * b.
  bool is_copy : 1;    // It belongs to a loop's peeled iteration, or its second version.
  bool is_target : 1;  // A constant that passes for an integer, but is a Target's address.
  const Call *call;    // Where it came from.
  const Node *node;
} Info;

// The contents of a location.
typedef struct Known {
  Address address;
  Ref value;
} Known;

enum { NO_BLOCK = -1, MAX_KNOWN = 48 };

// One path.
struct State {
  int block;
  LIST(Ref) stack; // The variables and pending operands of every scope, outermost first.
  Fact *facts;
  const Virtual *virtuals;
  State *next; // At its label, or among the spare ones.
  int known_count;
  Known known[MAX_KNOWN];
};

typedef struct Caches {
  int hash_shift; // The next three are hash tables with chains, all of one size.
  Ref *constants;
  const Fact **computed;      // The pure instructions that have run on every path here.
  struct LoopGuess **guesses; // See loop_headers.c.
  LIST(const String *) aliased_names;
  State *spare_states;
  Instruction shared_exit; // The present node's, since paths last met; if it is an OP_EXIT.
  const Virtual *shared_exit_virtuals;
} Caches;

// About the loops around the present point.
typedef struct LoopNest {
  int count;       // Of all those begun so far.
  bool is_copying; // See Info.is_copy.
  Ref start;       // Older instructions are the same in each of the innermost loop's iterations.
  uint64_t changed_aliases;  // Since that loop began.
  struct Versions *versions; // If it may get a version without bounds checks.
} LoopNest;

// emit.c
// Where two words belong in one of the hash tables.
int bucket_of(const Builder *b, uint64_t first, uint64_t second);
// Makes an instruction that is in no block.
Ref new_instruction(Builder *b, Instruction instruction, Type type);
// The constant with these bits, of KIND_INT or KIND_RAW.
Ref constant_number(Builder *b, unsigned kind, int64_t word);
// Takes back the instructions from this one on, which no block or fact may still refer to.
void drop_instructions(Builder *b, Ref first);

// facts.c
void add_fact(Builder *b, Ref ref, int bucket, Type type);
// The newest fact that two paths share.
Fact *shared_facts(Fact *left, Fact *right);
// Makes these the facts of the present path.
void adopt_facts(Builder *b, Fact *facts);

// flow.c
typedef struct Label Label;
int new_block(Builder *b);
void end_with_jump(Builder *b, int block);
// A copy of the present state, to be released once it has served.
State *save_state(Builder *b);
void restore_state(Builder *b, const State *saved);
void release_state(Builder *b, State *saved);
void update_saved_state(Builder *b, State *saved);
// Lets the paths that wait at one label wait at another.
void forward_paths(Label *from, Label *to);
// Takes back the jumps to the label since it was `earlier`.
void rewind_label(Builder *b, Label *label, Label earlier);

// merge.c
void merge_paths(Builder *b, const Label *label);
// The type that a value has in a phi of its own: a float, boxed or not, is a plain double there.
Type unboxed_type(Type type);
Ref new_phi(Builder *b, Type type);
void move_to_phi(Builder *b, Ref phi, Ref value);
