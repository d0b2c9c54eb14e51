// Translating a tree into a graph.
//
// Each node becomes code for just the cases that its state says it has met: that is the
// speculation. A case begins with requirements, such as "both operands are small integers". If one
// fails, the next case is tried. In the last case a requirement is a guard, whose failure exits to
// the interpreter, and there the node meets its new case and rewrites itself.
//
// An expression leaves its value on the builder's stack. A node's operands stay there until it has
// its result, since an exit must hand them to the interpreter.
#pragma once

#include "interp/builtins/builtins.h"
#include "jit/compile.h"
#include "jit/optimize/builder.h"

// statements.c
void translate_statement(Builder *b, Node *node);
void translate_expression(Builder *b, Node *node);
// Evaluates the node's children from this one on, and then lets it act on them.
void finish_operation(Builder *b, Node *node, uint32_t first);
// Makes this the node being translated. An exit would carry on after its child `finished`.
void begin_acting(Builder *b, Node *node, Node *finished);
// Starts the innermost scope's variables, after its parameters. `closure` is the callee.
void push_variables(Builder *b, Ref closure);
Ref unset_as_null(Builder *b, Ref value);

// exits.c
// Goes on only if the condition holds. `otherwise` is a label to jump to, or OR_EXIT for a guard.
#define OR_EXIT ((Label *)NULL)
void require(Builder *b, Ref condition, Label *otherwise);
void require_kind(Builder *b, Ref ref, unsigned kinds, Label *otherwise);
void exit_unless(Builder *b, Ref condition, DeoptCause cause, Node *finished);
// As set_result(), for a call that may have failed, or may have invalidated this code.
void set_call_result(Builder *b, Ref result, Type type);

// dispatch.c
// The operands of the node being translated, from 0.
Ref operand(const Builder *b, int index);
void drop_operands(Builder *b);
// Replaces the operands with the result. Each case ends with this.
void set_result(Builder *b, Ref result);

// A chain of cases. Its user gives the count, and calls next_case() before each.
typedef struct Dispatch {
  int count, begun;
  Label next, done;
  Label *otherwise; // For the present case's requirements: `next` or, in the last, OR_EXIT.
} Dispatch;

// Returns false if the case cannot be reached.
bool next_case(Builder *b, Dispatch *dispatch);
void end_dispatch(Builder *b, Dispatch *dispatch);

typedef struct FastPath {
  Case which;
  void (*translate)(Builder *b, Case which, Label *otherwise);
} FastPath;

// Tries those of the fast paths that the node has met, in order. The array ends with {0}.
void translate_cases(Builder *b, const FastPath *paths);
// Calls the interpreter's slow path, which can do anything that the node can.
void translate_slow_path(Builder *b);
// Calls a C function that may fail, and sets the result. It may change the given alias classes.
void finish_call(Builder *b, const void *function, const Ref *arguments, int count, Type type,
                 uint64_t changed_aliases);
// The same, with the engine and the operands as its arguments.
void call_runtime(Builder *b, const void *function, Type result, uint64_t changed_aliases);
// Stores values in scratch memory, after `skip` words, and returns the address of the first.
Ref spill_values(Builder *b, const Ref *values, int count, int skip);

// units.c
// Builds the graph of the compilation's function or loop.
void translate_unit(Builder *b);
