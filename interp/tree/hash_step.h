// An optimization, which a first reading can skip: hash steps with no big integer in between.
//
// In `(h * 31 + c) % m` or `h * p & mask`, the product may need 126 bits, but the result is small
// again. So both tiers carry the three terms up to the last operator, and compute it all there.
//
// Where one of these nodes would learn SAW_BIG, it learns SAW_PRODUCT instead, together with all
// its cases for small integers. Once each of them has, small integers can teach them nothing more,
// and they act as one node. Any other case takes the step apart again, and SAW_PRODUCT then only
// means that the node needs a slow path.
#pragma once

#include "interp/tree/node.h"

// What the node learns instead of SAW_BIG from these operands; or SAW_BIG after all.
unsigned hash_step_cases(const Node *node, const Value *operands);
// Whether the node is one of the two or three of a hash step that act as one.
bool is_in_hash_step(const Node *node);
// For the sum or the last operator of a step, which child leads to the product.
int product_side(const Node *node);
// For the last operator.
Value execute_hash_step(Node *node, Frame *frame);
