// The inline caches of property and index nodes.
#pragma once

#include "interp/engine.h"

// Whether the node's cache serves an access to an object, if need be with one more entry.
bool cache_shape(Target *target, Node *node, const Value *operands);
// The number of its name in the table of lookups.
uint32_t node_selector(Engine *engine, Node *node);
// For a megamorphic node whose receiver's shape the compiler knows all the same: makes an entry
// that is not cached. False if there is none.
bool find_uncached_entry(Engine *engine, const Node *node, ShapeId shape, ShapeEntry *entry);
// Has the node rewrite if such an entry stops being true.
void lend_entry(Target *target, Node *node, const ShapeEntry *entry);
// Such as "2 shapes, holds integers".
const char *describe_shape_cache(const Node *node);
// Whether one of the node's shapes is stable: no object has ever left it. If so, the node rewrites
// before one does, so compiled code need not check an object's shape again after a call.
bool rely_on_shape(Target *target, Node *node, ShapeId shape);
