// Each new() site learns how many slots its objects come to need.
//
// Its first objects get the most room there is, so that they can grow without spilling and show
// what is needed. Later ones get just that; if one spills all the same, the site learns again.
// The capacity is state on the call node, so a change is a rewrite.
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

// To be called after a write. Compiled code does not watch roomy objects.
void learn_from_growth(const Frame *frame, const Object *object);
void learn_from_spill(Engine *engine, const Object *object);
