// Loads and stores, and what the builder knows of the contents of memory.
#pragma once

#include "jit/optimize/types.h"

// Alias classes: a store can change only locations of its own class.
typedef enum Alias {
  ALIAS_IMMUTABLE,
  ALIAS_UNTRACKED, // Loaded anew each time.
  ALIAS_SHAPE,
  ALIAS_ARRAY_HEADER,
  ALIAS_ELEMENT,
  ALIAS_MIXED,          // An array's flag that it may hold more than small integers.
  ALIAS_HIDDEN,         // The slots that lead to an object's spill store and its elements.
  ALIAS_FIRST_PROPERTY, // The remaining classes are given out by property_alias().
  ALIAS_COUNT = 64
} Alias;
#define ALL_MUTABLE (~((uint64_t)1 << ALIAS_IMMUTABLE))
#define ARRAY_ALIASES (1 << ALIAS_ARRAY_HEADER | 1 << ALIAS_ELEMENT | 1 << ALIAS_MIXED)
#define SHAPE_ALIASES (1 << ALIAS_SHAPE | 1 << ALIAS_HIDDEN)

// base + 4 * index + offset. So a tagged integer as the index steps through words.
typedef struct Address {
  Alias alias;
  Ref base, index;
  int32_t offset;
} Address;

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
// The address of at least this many words of stack, valid until the next call returns.
Ref scratch(Builder *b, int words);

typedef struct State State;
void record_contents(Builder *b, Address address, Ref value);
// NONE if they are not known.
Ref known_contents(const State *state, Address address);
// `aliases` has a bit for each class that may have changed.
void forget_memory(Builder *b, uint64_t aliases);

Ref load_shape(Builder *b, Ref cell);
// NONE unless it has been loaded, and cannot have changed since.
Ref loaded_shape(const Builder *b, Ref cell);
// The object will keep this shape for as long as the code is valid.
void record_stable_shape(Builder *b, Ref cell, Ref shape);
