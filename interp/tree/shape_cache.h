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
// Whether the node has cached the shape, and it is stable: no object has ever left it.
bool has_stable_shape(const Engine *engine, const Node *node, ShapeId id);
// Has the node rewrite before an object leaves such a shape, so that compiled code need not check
// it again after a call.
void rely_on_shape(Target *target, Node *node, ShapeId id);
