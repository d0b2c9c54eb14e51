// The cache for megamorphic property nodes, which have met too many shapes for their inline caches.
// It is an optimization that a first reading can skip.
//
// One direct-mapped table serves the whole engine, and is simple enough for compiled code to probe
// inline. Its key is a shape and a selector, which is a small number that stands for a name.
#pragma once

#include "interp/objects/object.h"

enum { LOOKUP_COUNT = 2048 };

typedef enum LookupForm {
  LOOKUP_INHERITED = 1,
  LOOKUP_UNBOXED = 2,
  LOOKUP_FORM_COUNT = 4
} LookupForm;

typedef struct CachedLookup {
  uint64_t key;
  uintptr_t place; // An offset from the receiver or, if inherited, an address in a prototype.
} CachedLookup;

static inline LookupForm lookup_form(Location location, const Prototype *holder) {
  return (holder ? LOOKUP_INHERITED : 0) | (location.is_unboxed ? LOOKUP_UNBOXED : 0);
}

static inline uint64_t lookup_key(uint32_t selector, LookupForm form, ShapeId shape) {
  return ((uint64_t)selector * LOOKUP_FORM_COUNT + form) << 32 | shape;
}

// The golden ratio spreads the selectors evenly.
static inline uint32_t lookup_index(uint32_t selector, ShapeId shape) {
  return (selector * 1265 + shape) % LOOKUP_COUNT;
}

// Selectors start at 1.
uint32_t selector_of(Engine *engine, String *name);
// The table, which never moves. It exists once there is a selector.
CachedLookup *cached_lookups(const Engine *engine);
// Like read_property(), through the table.
Value read_megamorphic(Engine *engine, Value receiver, String *name, uint32_t selector);
// Writes have selectors of their own. An entry says that the field is in the object itself, has
// been overwritten, and allows these kinds. None of that can stop being true.
uint32_t write_selector_of(Engine *engine, String *name, unsigned kinds);
void cache_overwrite(Engine *engine, Value receiver, String *name, uint32_t selector,
                     unsigned kinds);
// For when a prototype changes its shape, which may make inherited entries wrong.
void forget_lookups(Engine *engine);
