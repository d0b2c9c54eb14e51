// The general path of property and index nodes, which perform() takes. Their inline caches are in
// shape_cache.c.
#pragma once

#include "interp/engine.h"

// The cases of an access. For an object, this may add an entry to the node's cache.
unsigned access_cases(Target *target, Node *node, const Value *operands);
// Reads or writes. May return VALUE_FAILED.
Value perform_access(Engine *engine, const Node *node, const Value *operands);
// Writes a property, and tells the object's allocation site if it has outgrown its cell.
Value write_named(Engine *engine, Value receiver, String *name, Value value);

// Gathers the hints that only the interpreter records, after a write that has succeeded.
void profile_write(Node *node, const Frame *frame, const Value *operands, bool has_invalidated);

// The part of that for a value that was stored in an array.
static inline void profile_element(Node *node, const Frame *frame, Value value) {
  if (!is_int(value) && frame->profiling) node->property.writes_non_ints = true;
}
