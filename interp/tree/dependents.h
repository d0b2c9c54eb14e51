// Facts about objects that nodes rely on without testing them. A first reading can skip this.
//
// A shape check proves where a property is, but a cache entry and its compiled code assume more:
// what the field holds, that no prototype shadows it, or that no object leaves the shape. Each such
// fact lists the nodes that depend on it, as an Assumption does in Truffle. Whoever makes it false
// rewrites those nodes, which throws their compiled code away.
//
// So a node can rewrite without running, and its cache can change or lose an entry as well as gain
// one. The lists are weak, and each item is a target with its node.
#pragma once

#include "interp/engine.h"

// Makes the node depend on the entry's field, and on each prototype from the receiver to the
// holder.
void depend_on_entry(Target *target, Node *node, const ShapeEntry *entry);

// For the compiler, when it knows the shape at a megamorphic node all the same. The first makes an
// entry that is not in the cache, or returns false.
bool find_uncached_entry(Engine *engine, const Node *node, ShapeId shape, ShapeEntry *entry);
void depend_on_uncached_entry(Target *target, Node *node, const ShapeEntry *entry);
// Whether the node has cached the shape, and no object has ever left it. Compiled code that relies
// on this need not check the shape again after a call.
bool has_stable_shape(const Engine *engine, const Node *node, ShapeId id);
void rely_on_shape(Target *target, Node *node, ShapeId id);

// For interp/objects/, when a fact changes. What a field knows is part of its dependents' states,
// so the caller changes it between beginning their rewrites and ending them.
typedef LIST(Rewrite) Rewrites;
Rewrites begin_field_rewrites(const Field *field, bool overwrites);
// New objects get another field in place of this one.
void rewrite_for_retired_field(const Field *field);
// It has taken another shape.
void rewrite_for_prototype(Prototype *changed);
void rewrite_for_unstable_shape(Engine *engine, ShapeId id);
