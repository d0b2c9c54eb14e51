// The inline caches of property and index nodes.
//
// Each entry says where the objects of one shape keep the node's property. A node with one entry is
// monomorphic, and one with several polymorphic. One that has met more than MAX_CACHED_SHAPES is
// megamorphic, and asks the table in objects/lookups.h about the further shapes.
#pragma once

#include "interp/engine.h"

// Whether the node's cache serves this access to an object. If that takes a new entry, the node
// rewrites.
bool cache_shape(Target *target, Node *node, const Value *operands);
// The number of the node's name in objects/lookups.h.
uint32_t node_selector(Engine *engine, Node *node);
// Such as "2 shapes, holds ints".
const char *describe_shape_cache(const Node *node);

// For dependents.c.
ShapeCache *shape_cache_of(Node *node);
// NULL if there is none.
ShapeEntry *cached_entry(const Node *node, ShapeId shape);
// What the node should cache for this shape. `written` is the value, if it adds a property.
ShapeEntry look_up_entry(Engine *engine, const Node *node, ShapeId shape, Value written);
void drop_entry(Node *node, ShapeEntry *entry);
