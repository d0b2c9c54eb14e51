// An optimization, which a first reading can skip: each call of new() learns how many slots its
// objects come to need. V8 calls this slack tracking.
//
// The first objects of such an allocation site are "roomy": they get the most slots there are, so
// that they can grow in place and show what is needed. Later ones get just that many. If one spills
// out of its cell all the same, the site learns again. The capacity is state on the call node, so a
// change is a rewrite.
#pragma once

#include "interp/engine.h"

enum { ROOMY_OBJECTS = 32 };

// Registers a call node that calls new().
void start_allocation_site(Target *target, Node *node);

static inline Value allocate_at_site(Node *node, const Frame *frame) {
  if (UNLIKELY(node->call.roomy_objects < ROOMY_OBJECTS) && frame->profiling) {
    node->call.roomy_objects++;
    return object_new(MAX_OBJECT_CAPACITY, node->call.allocation_site);
  }
  return object_new(node->call.capacity, node->call.allocation_site);
}

// For new() with an argument. The site speculates that this is always the same prototype.
Value allocate_child_at_site(Node *node, Frame *frame, Value parent);

static inline bool is_roomy(const Object *object) {
  return object->capacity == MAX_OBJECT_CAPACITY;
}

// After a write, these enlarge the later objects of the site that made this one, if need be. Only
// the interpreter calls the first, for roomy objects.
void learn_from_growth(const Frame *frame, const Object *object);
void learn_from_spill(Engine *engine, const Object *object);
