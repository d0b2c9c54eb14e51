// Constants, closures and boxes.
//
// A closure or a box starts out virtual, like any new object. Once the calls that it is passed to
// are inlined, nothing needs its address: the closure's target is a constant, so the test at the
// call folds away, and its captures and boxes are plain values.
#include "interp/constants.h"
#include "interp/tree/execute.h"
#include "interp/values/closure.h"
#include "jit/operations/operations.h"

Ref fold_value(Builder *b, Value value) {
  if (is_cell(value) && !is_float(value)) LIST_ADD(b->folded, value); // A float loses its box.
  return constant_value(b, value);
}

Value constant_cell(const Builder *b, Ref ref, Kind kind) {
  return is_constant(b, ref) && is_only(b, ref, kind) ? (Value)instruction_at(b, ref)->number : 0;
}

// A constant has no value yet if this code is compiled while the program's constants are being set.
void translate_constant(Builder *b, Node *node) {
  const Constant *constant = node->named.constant;
  if (constant->value != VALUE_UNSET) return push(b, constant_value(b, constant->value));
  begin_acting(b, node, NULL);
  Ref arguments[] = {constant_address(b, b->engine), constant_address(b, constant)};
  finish_call(b, read_constant, arguments, 2, type_of_kinds(KIND_VALUE), 0);
}

// A target's address is even, so a closure's first field passes for an integer.
static Ref target_as_field(Builder *b, const Target *target) {
  Ref field = constant_value(b, (Value)target);
  info_of(b, field)->is_target = true;
  return field;
}

static Ref closure_target(Builder *b, Ref function) {
  const Virtual *virtual = virtual_of(b, function);
  if (virtual) return virtual->fields[0];
  Value constant = constant_cell(b, function, KIND_FUNCTION);
  if (constant) return target_as_field(b, as_closure(constant)->target);
  return load(b, OP_LOAD, FIELD(ALIAS_IMMUTABLE, function, Closure, target),
              type_of_kinds(KIND_INT));
}

Ref has_target(Builder *b, Ref function, const Target *target) {
  return emit(b, OP_EQUAL, closure_target(b, function), target_as_field(b, target));
}

Ref read_capture(Builder *b, Ref closure, int index) {
  const Virtual *virtual = virtual_of(b, closure);
  if (virtual) return virtual->fields[1 + index];
  Value constant = constant_cell(b, closure, KIND_FUNCTION);
  if (constant) return fold_value(b, as_closure(constant)->captures[index]);
  return load(b, OP_LOAD, FIELD(ALIAS_IMMUTABLE, resolved(b, closure), Closure, captures[index]),
              type_of_kinds(KIND_VALUE));
}

static Ref new_large_closure(Builder *b, int count) {
  Ref *captures = ARENA_TAKE(b->arena, Ref, count);
  for (int i = 0; i < count; i++)
    captures[i] = as_word(b, operand(b, i));
  Ref arguments[] = {constant_address(b, b->node->expression), spill_values(b, captures, count, 0),
                     constant_raw(b, count)};
  return emit_call(b, constant_address(b, closure_new), arguments, 3, type_of_kinds(KIND_FUNCTION));
}

static Ref new_closure(Builder *b) {
  int count = (int)b->node->child_count;
  if (count >= MAX_OBJECT_CAPACITY) return new_large_closure(b, count);
  Ref target = target_as_field(b, b->node->expression);
  Virtual *closure = new_virtual(b, SHAPE_FUNCTION);
  closure->capacity = (uint16_t)((1 + count) | 1);
  closure->fields[closure->count++] = target;
  for (int i = 0; i < count; i++)
    closure->fields[closure->count++] = operand(b, i);
  return closure->ref;
}

// Boxes of differently named variables are never the same. `holder` reads or writes the box.
static Alias box_alias(Builder *b, const Node *holder) {
  return property_alias(b, holder->kind == NODE_READ_CAPTURED
                               ? holder->captured.name
                               : b->scope->call->target->slot_names[holder->slot]);
}

static Address box_address(Builder *b) {
  return FIELD(box_alias(b, b->node->children[0]), operand(b, 0), Box, value);
}

static Ref new_box(Builder *b) {
  Ref value = b->node->child_count ? operand(b, 0) : constant_value(b, empty_box_value(b->engine));
  Virtual *box = new_virtual(b, SHAPE_BOX);
  box->capacity = 1;
  box->aliases[0] = box_alias(b, b->node->parent);
  box->fields[box->count++] = value;
  return box->ref;
}

// The builder may still know a closure's captures when it no longer knows its target. It then also
// inlines other targets for that closure, on paths that never run, and those may find something
// else where they expect a box. Such a path ends here.
static void require_box(Builder *b) {
  require(b, constant_bool(b, known_type(b, operand(b, 0)).kinds & KIND_OBJECT), OR_EXIT);
}

static Ref read_box(Builder *b) {
  require_box(b);
  const Virtual *virtual = virtual_of(b, operand(b, 0));
  Type type = type_of_kinds(KIND_VALUE | kind_of(empty_box_value(b->engine)));
  return unset_as_null(b, virtual ? virtual->fields[0] : load(b, OP_LOAD, box_address(b), type));
}

static Ref write_box(Builder *b) {
  require_box(b);
  const Virtual *virtual = virtual_of(b, operand(b, 0));
  if (virtual) return change_virtual(b, virtual)->fields[0] = operand(b, 1);
  store(b, OP_STORE, box_address(b), operand(b, 1));
  write_barrier(b, operand(b, 0), NONE, operand(b, 1));
  return operand(b, 1);
}

// The settings run only once, so no SET_CONSTANT is ever compiled.
Ref translate_closure_or_box(Builder *b) {
  switch (b->node->kind) {
  case NODE_NEW_BOX: return new_box(b);
  case NODE_READ_BOX: return read_box(b);
  case NODE_WRITE_BOX: return write_box(b);
  default: return new_closure(b);
  }
}
