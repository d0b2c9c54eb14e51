// Loops, and the variables that they need.
#pragma once

#include "interp/tree/liveness.h"
#include "jit/translate/translate.h"

// loops.c
typedef struct LoopScope {
  Node *node;
  Label breaks, continues;
} LoopScope;

void translate_loop(Builder *b, Node *node);

// loop_headers.c
struct LoopHeader *enter_header(Builder *b, const Node *loop);
// Returns false if the iteration has not kept to what the header assumed. It must then be taken
// back and translated again, from a header that assumes less.
bool return_to_header(Builder *b, struct LoopHeader *header);
// Has the loop's next header assume once more that it does not change this memory.
void trust_again(Builder *b, const Node *loop, uint64_t aliases);

// loop_versions.c
// Says that limit + margin <= size. A limit of NONE is 0.
typedef struct Bound {
  Ref limit, size;
  int64_t margin;
} Bound;

typedef struct Versions {
  const Fact *before; // The newest fact from outside the loop.
  LIST(Bound) bounds;
  LIST(Ref) int_arrays; // Those whose elements the loop requires to be small integers.
  bool are_checked;     // Until they are, both lists are being gathered.
} Versions;

bool is_known_in_bounds(Builder *b, Ref index, Ref size);
// Notes that the loop guards the tag of this value, which may be an element.
void note_int_guard(Builder *b, Ref value);
// Jumps to the label unless all the bounds hold, and none of those arrays is mixed.
void check_versions(Builder *b, Versions *versions, Label *otherwise);

// liveness.c
// Drops the innermost scope's variables that are not read after `node`, so that they need no phis.
void forget_dead_variables(Builder *b, const Node *node);
// Marks the variables that the tree writes, or also reads.
void find_variables(const Node *node, bool *found, bool includes_reads);
// Marks the variables that the tree writes in any other way than `x = x - 1`, with any step.
void find_rising_variables(const Node *node, bool *found);
