// The translators of the operations. Each acts on the builder's present node, with its operands on
// the stack. One that returns a Ref leaves it to its caller to make that the result, and a void one
// sets the result itself. `otherwise` is where a failed requirement leads, as for require().
#pragma once

#include "jit/translate/translate.h"

// operators.c
void translate_operator(Builder *b);
// An addition, subtraction or multiplication of words that is required not to overflow.
Ref emit_checked(Builder *b, Operation op, Ref left, Ref right, Label *otherwise);
// Fails the compilation, for an operator that has a case but no code for it.
Ref lacks_translation(Builder *b);

// calls.c
void translate_call(Builder *b);
// Stores this many arguments in scratch memory, and returns their address.
Ref spill_arguments(Builder *b, int count, bool publishes_frames);
// The last step of every call that may run code of the program.
void call_out(Builder *b, Ref function, const Ref *arguments, int count);

// floats.c
void translate_float_case(Builder *b, Case which, Label *otherwise);
// Returns it as a plain double.
Ref require_float(Builder *b, Ref ref, Label *otherwise);
// A builtin such as sqrt(), on an integer or a float.
void translate_math_case(Builder *b, Case which, Label *otherwise);

// division.c
Ref divide(Builder *b, Ref left, Ref right, Label *otherwise);
// These two take a division that is known to be defined.
Ref quotient(Builder *b, Ref left, Ref right);
Ref remainder_of(Builder *b, Ref left, Ref right);
// The steps of a - a / b * b. Each gives NONE for any other product or difference.
Ref multiply_quotient(Builder *b, Ref left, Ref right);
Ref subtract_rounded(Builder *b, Ref left, Ref right);

// hash_step.c
// Returns false, and does nothing, if the node is to be translated as any other operator.
bool translate_hash_step(Builder *b);

// equality.c
Ref identical(Builder *b, Ref left, Ref right);
void require_either_kind(Builder *b, unsigned kinds, Label *otherwise);
// For `==` or `!=`.
void set_equality_result(Builder *b, Ref are_equal);
void translate_identity_case(Builder *b, Case which, Label *otherwise);

// strings.c
// `+`, `==` or `!=`.
void translate_string_case(Builder *b, Case which, Label *otherwise);
// charCode() or the length.
void translate_string_builtin(Builder *b, Case which, Label *otherwise);
void translate_substring(Builder *b);

// properties.c
// Any property or index node.
void translate_access(Builder *b);

// methods.c
bool dispatches_on_shape(const Node *call);
// Unlike the others, this evaluates the node's children too.
void translate_method_call(Builder *b, Node *call);

// elements.c
Ref translate_array_literal(Builder *b);

// variables.c
// A constant for a value that was read from the heap.
Ref fold_value(Builder *b, Value value);
// 0 unless it is a constant of this kind.
Value constant_cell(const Builder *b, Ref ref, Kind kind);
void translate_constant(Builder *b, Node *node);
// Whether the function is a closure of this target.
Ref has_target(Builder *b, Ref function, const Target *target);
Ref read_capture(Builder *b, Ref closure, int index);
// A node that makes a closure, or that makes, reads or writes a box.
Ref translate_closure_or_box(Builder *b);

// intrinsics.c
void translate_builtin(Builder *b, const Builtin *builtin);
// Sets the result of a builtin's fast path, and calls the builtin on the paths that wait at `slow`.
void set_result_or_call(Builder *b, Ref result, Label *slow);

// publish.c
// Around a call, in a program that looks at frames. The first returns the scratch words it uses.
int publish_frames(Builder *b);
void withdraw_frames(Builder *b);
// The innermost scope's variable that a call may set to "world", or -1.
int hello_slot(const Builder *b);
