// The inline caches of property and index nodes.
#pragma once

#include "interp/engine.h"

// Whether the node's cache serves an access to an object, if need be with one more entry.
bool cache_shape(Target *target, Node *node, const Value *operands);
// Such as "2 shapes, holds integers".
const char *describe_shape_cache(const Node *node);
