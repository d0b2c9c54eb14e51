// A hash step is `a * b & m` or `a * b % m` on small integers, perhaps with `+ c` in between.
//
// Its product may need 126 bits, but its result is small again. So both tiers carry a, b and c up
// to the last operator, and make no big integer unless something else wants to see one.
//
// Where one of its nodes would learn SAW_BIG, it learns SAW_PRODUCT instead, with all its cases for
// small integers. Once every node has, none can learn more from such operands, and they act as one.
// Any other case takes the step apart again, and SAW_PRODUCT then just asks for a slow path.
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
