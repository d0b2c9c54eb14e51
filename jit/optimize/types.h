// Types: the kinds that a value may have and, if it is a number, its range.
#pragma once

#include "jit/graph/passes.h"
#include "profile/profile.h"

typedef struct Builder Builder;

// Besides a value of the program, a word may be one of these. No type mixes them with other kinds.
enum {
  KIND_RAW = KIND_ANY + 1,      // A number with no tag, such as a shape or a count of bits.
  KIND_ADDRESS = KIND_RAW << 1, // An address with no tag.
  KIND_RANGED = KIND_INT | KIND_RAW,
};

typedef struct Type {
  unsigned kinds;
  // The range of a raw number, or of an integer's tagged word, which is even. For an unboxed
  // boolean, 0 or 1.
  int64_t low, high;
} Type;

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

Type join_types(Type left, Type right);
bool is_subtype(Type type, Type wider);
// These three add to what is known on the present path. A range is one of words, tags included.
void narrow(Builder *b, Ref ref, Type type);
void narrow_range(Builder *b, Ref ref, int64_t low, int64_t high);
void assume(Builder *b, Ref condition, bool truth);
// Tests for KIND_INT, KIND_ANY_FLOAT, KIND_BOOL, KIND_CONSTANT or KIND_CELL; or, on a value
// known to be a cell, the header for one kind of cell or for KIND_REFERENCE.
Ref test_kind(Builder *b, Ref ref, unsigned kinds);

// fold.c
// Gives equal computations one spelling, so that value numbering finds them.
void normalize(Builder *b, Instruction *instruction);
// An existing value that is the instruction's result, or NONE.
Ref fold(Builder *b, const Instruction *instruction);
Type result_type(const Builder *b, const Instruction *instruction);
bool may_overflow(const Builder *b, Operation unchecked, Ref left, Ref right);

// verify_types.c
// The first place where a word is used as what it is not, or NULL.
const char *verify_types(const Builder *b);
