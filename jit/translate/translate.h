// Translating a tree into a graph.
//
// Each node becomes code for just the cases in its state. What a case needs of its operands is a
// requirement: if it fails, the next case is tried, and after the last the code exits to the
// interpreter, which rewrites the node. Operands stay on the stack meanwhile, for that exit.
#pragma once

#include "interp/builtins/builtins.h"
#include "interp/tree/liveness.h"
#include "jit/compile.h"
#include "jit/optimize/builder.h"

// The share of a fast path whose slow path is a call.
enum { NEARLY_ALWAYS = CERTAIN * 49 / 50 };
// That of the likely way, where there is no profile.
enum { USUALLY = CERTAIN * 9 / 10 };

// jit/compile.c
// Builds the graph of the compilation's function or loop.
void translate_unit(Builder *b);

// statements.c
void translate_statement(Builder *b, Node *node);
// Pushes the expression's value.
void translate_expression(Builder *b, Node *node);
// Says where the interpreter would carry on from an exit.
void begin_acting(Builder *b, Node *node, Node *finished);
// Starts the innermost scope's variables, after its parameters. `closure` is the callee.
void push_variables(Builder *b, Ref closure);
Ref unset_as_null(Builder *b, Ref value);
// If a listener wants it.
void count_operation(Builder *b);
// Evaluates the node's children from this one on, and acts.
void finish_operation(Builder *b, Node *node, uint32_t first);

// conditions.c
// Where the two outcomes of an expression lead.
typedef struct Test {
  Node *node;
  Label *if_true, *if_false;
  int share;
} Test;

// After these two, no path falls through. The first takes a node that is `&&` or `||`.
void test_logical(Builder *b, const Test *test);
void decide_test(Builder *b, const Test *test, Ref condition);
// Evaluates the condition of an `if` or a loop, and jumps to the label if it is false.
void translate_condition(Builder *b, Node *node, Label *if_false, int share);
void translate_logical(Builder *b, Node *node);
int share_of(uint64_t part, uint64_t whole);

// loops.c
typedef struct LoopScope {
  Node *node;
  Label breaks, continues;
} LoopScope;

void translate_loop(Builder *b, Node *node);

// loop_versions.c
// Says that limit + margin <= size. A limit of NONE is 0.
typedef struct Bound {
  Ref limit, size;
  int64_t margin;
} Bound;

typedef struct Versions {
  const Fact *before; // The newest fact from outside the loop.
  LIST(Bound) bounds;
  LIST(Ref) int_arrays; // Those whose elements the loop requires to be small integers.
  bool are_checked;     // Until they are, both lists are being gathered.
} Versions;

bool is_known_in_bounds(Builder *b, Ref index, Ref size);
// Notes that the loop tests the tag of this value, which may be an element.
void wish_for_int(Builder *b, Ref value);
// Jumps to the label unless all the bounds hold, and none of those arrays is mixed.
void check_versions(Builder *b, Versions *versions, Label *otherwise);

// loop_headers.c
struct Header *enter_header(Builder *b, const Node *loop);
// Has the loop's next header assume once more that it does not change this memory.
void trust_again(Builder *b, const Node *loop, uint64_t aliases);
// Returns false if the iteration has not kept to what the header assumed. It must then be taken
// back and translated again, from a header that assumes less.
bool return_to_header(Builder *b, struct Header *header);

// liveness.c
// Drops the innermost scope's variables that are not read after `node`.
void forget_dead_variables(Builder *b, const Node *node);
// Marks the variables that the tree writes, or also reads.
void find_variables(const Node *node, bool *found, bool includes_reads);
// Marks the variables that the tree writes in any other way than `x = x - 1`, with any step.
void find_rising_variables(const Node *node, bool *found);

// exits.c
void require(Builder *b, Ref condition);
void require_kind(Builder *b, Ref ref, unsigned kinds);
// Pushes the result of a call that may fail, or may have invalidated this code.
void push_call_result(Builder *b, Ref result, Type type);
// Under --stress=deopt, exits now and then for no reason.
void stress_exit(Builder *b, Node *finished);
void add_to_counter(Builder *b, Address counter, int amount);
// For the call table: counts a call that begins here, if it is GCC's code that runs.
void tally_tier(Builder *b, const Target *target);
// Counts a call or an iteration in the compilation's `progress`, if a report wants that.
void count_progress(Builder *b);

// dispatch.c
// The operands of the node being translated, from 0.
Ref operand(const Builder *b, int index);

typedef struct Dispatch {
  Label next, done;
  int cases_left;
} Dispatch;

// Returns false if the case cannot be reached.
bool begin_case(Builder *b, Dispatch *dispatch);
// Replaces the operands with the result. NONE means that the case has done so itself.
void end_case(Builder *b, Dispatch *dispatch, Ref result);
void end_dispatch(Builder *b, Dispatch *dispatch);
void drop_operands(Builder *b);

// Translates each of the node's cases that is in `fast`, then any slow path.
typedef Ref (*CaseTranslator)(Builder *b, Case which);
void translate_cases(Builder *b, unsigned fast, CaseTranslator translate);
// Lets the interpreter's slow path act on the operands. Returns NONE.
Ref translate_slow_path(Builder *b);
// Calls a runtime function that may fail, and replaces the operands with its result. Returns NONE.
Ref finish_call(Builder *b, const void *function, const Ref *arguments, int count, Type type,
                uint64_t changed_aliases);
// The same, on the engine and then the operands. Returns NONE.
Ref call_runtime(Builder *b, const void *function, Type result, uint64_t changed_aliases);
// Stores values in scratch memory, after `skip` words, and returns the address of the first.
Ref spill_values(Builder *b, const Ref *values, int count, int skip);

// The rest is in operations/.

// numbers.c
Ref require_float(Builder *b, Ref ref);
Ref int_as_double(Builder *b, Ref ref);
Ref checked(Builder *b, Operation op, Ref left, Ref right);
Ref tag_int(Builder *b, Ref raw);
Ref untag_int(Builder *b, Ref ref);
Ref call_math(Builder *b, const void *function, Ref left, Ref right);
void translate_operator(Builder *b);

// hash_step.c
// Returns false, and does nothing, if the node is to be translated as any other operator.
bool translate_hash_step(Builder *b);

// division.c
void require_divisible(Builder *b, Ref left, Ref right);
Ref quotient(Builder *b, Ref left, Ref right);
Ref remainder_of(Builder *b, Ref left, Ref right);

// equality.c
Ref identical(Builder *b, Ref left, Ref right);
void require_either_kind(Builder *b, unsigned kinds);
Ref translate_identity_case(Builder *b);

// strings.c
Ref translate_string_equality(Builder *b, Ref left, Ref right);
// Each is like a case. The first is for charCode() and the length.
Ref translate_string_builtin(Builder *b);
Ref translate_substring(Builder *b);

// shapes.c
typedef struct ShapeSet {
  int count;
  ShapeId items[MAX_CACHED_SHAPES];
} ShapeSet;

// The cache entries that one piece of code serves.
typedef struct Group {
  ShapeEntry entry; // The first.
  ShapeSet shapes;
  unsigned kinds;
  bool is_overwritten, has_several_fields;
} Group;

typedef struct ShapeCases {
  int count;
  Group groups[MAX_CACHED_SHAPES];
  bool is_complete; // The receiver is known to be in one of them, so the last needs no test.
} ShapeCases;

bool includes_shape(const ShapeSet *set, ShapeId shape);
// The shapes that the value can have here; none if that is not known.
ShapeSet known_shapes(const Builder *b, Ref ref);
// For the node being translated. The cases must then be tried in order.
void find_shape_cases(Builder *b, ShapeCases *cases);
void require_shape_case(Builder *b, const ShapeCases *cases, int index);

// properties.c
// Any property or index node.
void translate_access(Builder *b);
// One of its cases.
Ref access_by_shape(Builder *b, const ShapeCases *cases, int index);
// Checks a value against what a field allows, and returns it as the field stores it.
Ref require_allowed(Builder *b, Ref value, unsigned kinds, bool is_unboxed);

// methods.c
bool dispatches_on_shape(const Node *call);
void translate_method_call(Builder *b, Node *call);

// megamorphic.c
// Returns NONE.
Ref access_megamorphically(Builder *b);

// variables.c
// A constant for a value that was read from the heap.
Ref fold_value(Builder *b, Value value);
// 0 unless it is a constant of this kind.
Value constant_cell(const Builder *b, Ref ref, Kind kind);
void translate_constant(Builder *b, Node *node);
// What closure_target() gives for a closure of this target.
Ref target_as_field(Builder *b, const Target *target);
Ref closure_target(Builder *b, Ref function);
Ref read_capture(Builder *b, Ref closure, int index);
// The result of a node of FAMILY_VARIABLE.
Ref translate_variable(Builder *b);

// elements.c
enum { MAX_VIRTUAL_ELEMENTS = 9 };
// These three are cases of an index node.
Ref access_array(Builder *b, Case form);
Ref access_by_key(Builder *b, Kind key);
Ref access_dense_element(Builder *b, Ref elements);
Ref translate_array_literal(Builder *b);
// The array whose cell has this address.
Ref tag_array(Builder *b, Ref cell);
// An array's form is SAW_ARRAY or SAW_FLOAT_ARRAY. Its size in the other form is 0.
Case virtual_form(const Virtual *array);
Ref array_size(Builder *b, Ref array, Case form);
void resize_array(Builder *b, Ref array, Ref size, Case form);
Ref load_element(Builder *b, Address address, Case form);
Ref load_is_mixed(Builder *b, Ref array);
Ref array_capacity(Builder *b, Ref array);
// For an array of this size, that has room.
void append_element(Builder *b, Ref array, Ref size, Ref value, Case form);
Address element_address(Builder *b, Ref array, Ref index);

// arrays.c
// Each is like a case. The second is for push(), pop() and the length.
Ref translate_new_array(Builder *b);
Ref translate_array_builtin(Builder *b, Case form);
void branch_if_float(Builder *b, Ref value, Label *label);

// small_arrays.c
// Each is like a case.
Ref translate_array_of_any_size(Builder *b);
Ref translate_slice(Builder *b);

// calls.c
void translate_call(Builder *b);
// Calls a builtin's C function on the node's arguments. Returns NONE.
Ref call_builtin(Builder *b, const Builtin *builtin);

// intrinsics.c
// Like a case: the result, or NONE if it is on the stack already.
Ref translate_builtin(Builder *b, const Builtin *builtin);
// Finishes a builtin's fast path, whose rare cases have jumped to `slow`. Returns NONE.
Ref or_else_call(Builder *b, Ref result, Label *slow);

// publish.c
// Around a call, in a program that looks at frames. The first returns the scratch words it uses.
int publish_frames(Builder *b);
void withdraw_frames(Builder *b);
// The innermost scope's variable that a call may set to "world", or -1.
int hello_slot(const Builder *b);
