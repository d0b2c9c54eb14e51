// An inline cache is a short list, kept on one node, of what its lookups have found. It is called
// monomorphic with one entry, polymorphic with several, and megamorphic once it has overflowed and
// the node looks things up every time. The compiler turns each entry into a guard and a fast path.
#pragma once

#include "interp/objects/object.h"

enum { MAX_CACHED_CALLEES = 8, MAX_CACHED_SHAPES = 8 };

// A call node's cache; see call_site.c. An entry serves `function`, and all its closures.
typedef struct DirectCall {
  struct Function *function;
  struct Target *target; // The function's body, or a clone that splitting made for this site.
  uint64_t count;        // How often the interpreter made this call.
} DirectCall;

typedef struct CallCache {
  int count;
  int rebinds; // How often an entry was bound again, because its function had been redefined.
  uint64_t indirect_count;
  Prototype *parent; // For SAW_PARENT.
  DirectCall entries[];
} CallCache;

// A property or index node's cache; see shape_cache.c. An entry serves the objects of one shape.
typedef struct ShapeEntry {
  ShapeId shape;
  ShapeId next_shape : 31; // 0, unless this is a write that adds the property.
  bool is_relied_on : 1;   // Compiled code assumes that no object leaves it; see dependents.h.
  Location location;
  Prototype *holder; // Where the location is, if the property is inherited; else NULL.
  Value method;      // The function there, if it has never been replaced; else 0.
} ShapeEntry;

typedef struct ShapeCache {
  int count;
  uint32_t selector;      // For the engine's table of lookups; 0 until it is needed.
  bool has_uncached_uses; // Compiled code relies on entries that did not fit; see dependents.h.
  ShapeEntry entries[];
} ShapeCache;

// Gives a ShapeCache or a CallCache, which may be NULL, room for one more entry. Most stay
// monomorphic, so one starts with room for a single entry, and moves when it needs a second.
#define GROW_CACHE(cache, most, take) \
  ((cache) && (cache)->count != 1     \
       ? (cache)                      \
       : move_cache(cache, sizeof *(cache), sizeof *(cache)->entries, most, take))
void *move_cache(const void *old, size_t header, size_t entry, size_t most, void *(*take)(size_t));
