#include "interp/tree/properties.h"

#include "interp/tree/allocation.h"
#include "interp/tree/cases.h"
#include "interp/tree/shape_cache.h"
#include "interp/values/operations.h"

unsigned access_cases(Target *target, Node *node, const Value *operands) {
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

Value write_named(Engine *engine, Value receiver, String *name, Value value) {
  ShapeId before = is_cell(receiver) ? shape_of(receiver) : 0;
  Value result = write_property(engine, receiver, name, value);
  if (result != VALUE_FAILED && shape_of(receiver) != before)
    learn_from_spill(engine, as_object(receiver));
  return result;
}

Value perform_access(Engine *engine, const Node *node, const Value *operands) {
  if (node->kind == NODE_READ_INDEX) return read_index(engine, operands[0], operands[1]);
  if (node->kind == NODE_WRITE_INDEX)
    return write_index(engine, operands[0], operands[1], operands[2]);
  if (node->kind == NODE_READ_PROPERTY)
    return read_property(engine, operands[0], node->property.name);
  return write_named(engine, operands[0], node->property.name, operands[1]);
}

void profile_write(Node *node, const Frame *frame, const Value *operands, bool has_invalidated) {
  Value receiver = operands[0];
  if (node->kind == NODE_WRITE_INDEX && is_array(receiver) && is_in_bounds(receiver, operands[1]))
    profile_element(node, frame, operands[2]);
  // A write that throws code away may have run before that code's exit or after it. The simulator
  // cannot tell which, so such a write teaches nothing in any run.
  if (is_object(receiver) && !has_invalidated) learn_from_growth(frame, as_object(receiver));
}
