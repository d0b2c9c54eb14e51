// Conditions, `&&` and `||`; see conditions.c.
#pragma once

#include "jit/translate/translate.h"

// Evaluates the condition of an `if` or a loop, and jumps to the label if it is false.
void translate_condition(Builder *b, Node *node, Label *if_false, int share);
// `&&` or `||` as a value.
void translate_logical(Builder *b, Node *node);
// A branch's share from two counts. It is never quite 0 or CERTAIN.
int share_of(uint64_t part, uint64_t whole);

// Where the two outcomes of an expression lead. A scope's `test` is the one being translated. Its
// `result` is its caller's, if the call is all of that test.
typedef struct Test {
  Node *node;
  Label *if_true, *if_false;
  int share;
} Test;

// An inlined predicate may return by jumping to where its caller's test leads. These two do so if
// they can, and say whether they did. The first is for an expression that has yet to be evaluated.
bool return_logical_by_jumping(Builder *b, Node *expression);
bool return_value_by_jumping(Builder *b, Ref value);
