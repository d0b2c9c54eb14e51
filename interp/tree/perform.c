// The slow path of every operation: rewrite the node if its operands are a new case, then let the
// runtime do the work.
#include "interp/tree/allocation.h"
#include "interp/tree/cases.h"
#include "interp/tree/execute.h"
#include "interp/tree/shape_cache.h"
#include "interp/values/integer.h"
#include "interp/values/operations.h"

Rewrite begin_rewrite(Target *target, Node *node, const Value *operands, int operand_count) {
  return (Rewrite){.target = target,
                   .node = node,
                   .before = target->engine->describes_rewrites ? node_describe(node) : NULL,
                   .shapes_before = node_shape_count(node),
                   .was_uninitialized = node->state == 0,
                   .was_polymorphic = node_is_polymorphic(node),
                   .operands = operands,
                   .operand_count = operand_count};
}

void end_rewrite(const Rewrite *rewrite) {
  Engine *engine = rewrite->target->engine;
  // A statement may have fused its child or its grandchild into its own executor.
  Node *node = rewrite->node;
  for (int level = 0; level < 3 && node; level++, node = node->parent)
    choose_executor(engine, node);
  if (engine->hooks.rewritten) engine->hooks.rewritten(rewrite);
}

void add_cases(Target *target, Node *node, unsigned cases, const Value *operands, int count) {
  if (LIKELY(!(cases & ~node->state))) return;
  Rewrite rewrite = begin_rewrite(target, node, operands, count);
  node->state |= cases;
  end_rewrite(&rewrite);
}

static unsigned access_cases(Target *target, Node *node, const Value *operands) {
  bool is_index = !node->property.name;
  if (is_index && is_array(operands[0]) && is_in_bounds(operands[0], operands[1])) return SAW_ARRAY;
  if (is_index && is_array(operands[0]) && is_in_float_bounds(operands[0], operands[1]))
    return node->kind == NODE_READ_INDEX || is_float(operands[2]) ? SAW_FLOAT_ARRAY : SAW_GENERIC;
  if (!is_object(operands[0])) return SAW_GENERIC;
  if (is_index && is_string(operands[1])) return SAW_STRING;
  // Once an integer key has missed, compiled code looks it up without telling the node.
  bool has_int_key = is_index && is_int(operands[1]);
  if (has_int_key && node->state & SAW_INT) return SAW_INT;
  return cache_shape(target, node, operands) ? SAW_SHAPE : has_int_key ? SAW_INT : SAW_GENERIC;
}

static void specialize(Target *target, Node *node, const Value *operands) {
  if (node->state & SAW_SETTLED) return;
  unsigned cases = node_has(node, IS_ACCESS) ? access_cases(target, node, operands)
                                             : operator_cases(node, operands);
  add_cases(target, node, cases, operands, (int)node->child_count);
}

Value write_named(Engine *engine, Value receiver, String *name, Value value) {
  ShapeId before = is_cell(receiver) ? shape_of(receiver) : 0;
  Value result = write_property(engine, receiver, name, value);
  if (result != VALUE_FAILED && shape_of(receiver) != before)
    learn_from_spill(engine, as_object(receiver));
  return result;
}

static Value act(Engine *engine, const Node *node, const Value *operands) {
  switch (node->kind) {
  case NODE_READ_PROPERTY: return read_property(engine, operands[0], node->property.name);
  case NODE_WRITE_PROPERTY:
    return write_named(engine, operands[0], node->property.name, operands[1]);
  case NODE_READ_INDEX: return read_index(engine, operands[0], operands[1]);
  case NODE_WRITE_INDEX: return write_index(engine, operands[0], operands[1], operands[2]);
  case NODE_NEGATE:
  case NODE_NOT: return unary_operation(engine, node->kind, operands[0]);
  default: return binary_operation(engine, node->kind, operands[0], operands[1]);
  }
}

// Arithmetic on a big integer, at a node that has nothing left to learn from it.
static bool is_known_big_case(const Node *node, const Value *operands) {
  return node->state & SAW_BIG &&
         (node_family(node) == FAMILY_ARITHMETIC || node_family(node) == FAMILY_BITWISE) &&
         node->child_count == 2 && !is_int(operands[0] | operands[1]) && is_integer(operands[0]) &&
         is_integer(operands[1]);
}

Value perform_operation(Target *target, Node *node, const Value *operands) {
  Engine *engine = target->engine;
  engine->acting_node = node;
  if (is_known_big_case(node, operands) && !engine->hooks.performed)
    return integer_operation(engine, node->kind, operands[0], operands[1]);
  specialize(target, node, operands);
  if (engine->hooks.performed) engine->hooks.performed(engine, node);
  return act(engine, node, operands);
}

Value perform(Node *node, Frame *frame, Value *operands) {
  if (node->kind == NODE_CALL) return perform_call(node, frame, operands);
  if (node_family(node) == FAMILY_VARIABLE) return perform_variable(node, frame, operands);
  if (node->kind == NODE_ARRAY) return array_literal(operands, node->child_count);
  Engine *engine = frame->target->engine;
  unsigned invalidations = engine->invalidations;
  Value result = perform_operation(frame->target, node, operands);
  if (result == VALUE_FAILED) throw_failure(engine, frame, node);
  // As in write_element(), so that the hint is the same with and without the fast executors.
  if (node->kind == NODE_WRITE_INDEX && frame->profiling && !is_int(operands[2]) &&
      is_array(operands[0]) && is_in_bounds(operands[0], operands[1]))
    node->property.writes_others = true;
  // A write that throws code away may have run before that code's exit or after it. The simulator
  // cannot tell which, so such a write teaches nothing in any run.
  if ((node->kind == NODE_WRITE_PROPERTY || node->kind == NODE_WRITE_INDEX) &&
      is_object(operands[0]) && engine->invalidations == invalidations)
    learn_from_growth(frame, as_object(operands[0]));
  return result;
}
