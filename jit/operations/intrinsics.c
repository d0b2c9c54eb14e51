// The builtins that become a few instructions. Their call node's state says which kinds of first
// argument it has seen; interp/builtins/table.c draws the same lines for the interpreter.
#include "interp/objects/prototype.h"
#include "interp/tree/cases.h"
#include "interp/values/operations.h"
#include "jit/translate/translate.h"

#include <math.h>

static Ref translate_floor(Builder *b, Ref number) {
  require(b, emit(b, OP_FLOAT_LESS, emit(b, OP_FLOAT_ABS, number, NONE),
                  constant_float(b, FLOOR_LIMIT)));
  Ref truncated = emit(b, OP_TRUNCATE, number, NONE);
  Ref went_up = emit(b, OP_FLOAT_LESS, number, emit(b, OP_TO_FLOAT, truncated, NONE));
  return tag_int(b, emit_select(b, went_up, emit_with(b, OP_SUBTRACT, truncated, 1), truncated));
}

static Ref translate_math(Builder *b, BuiltinId id, Case which) {
  Ref number = operand(b, 1);
  if (which == SAW_FLOAT)
    number = require_float(b, number);
  else
    require_kind(b, number, KIND_INT);
  if (!is_reachable(b)) return NONE;
  if (which == SAW_INT && id == BUILTIN_floor) return number;
  if (which == SAW_INT && id == BUILTIN_abs) {
    Ref negated = checked(b, OP_SUBTRACT, constant_int(b, 0), number);
    Ref result = emit_select(b, emit_with_int(b, OP_LESS, number, 0), negated, number);
    narrow_range(b, result, 0, INT64_MAX);
    return result;
  }
  if (which == SAW_INT) number = int_as_double(b, number);
  switch (id) {
  case BUILTIN_sqrt: return emit(b, OP_FLOAT_SQRT, number, NONE);
  case BUILTIN_sin: return call_math(b, sin, number, NONE);
  case BUILTIN_cos: return call_math(b, cos, number, NONE);
  case BUILTIN_abs: return emit(b, OP_FLOAT_ABS, number, NONE);
  case BUILTIN_floor: return translate_floor(b, number);
  default: return number;
  }
}

Ref or_else_call(Builder *b, Ref result, Label *slow) {
  Dispatch paths = {0};
  end_case(b, &paths, result);
  arrive_at(b, slow);
  if (is_reachable(b)) call_builtin(b, node_builtin(b->node));
  arrive_at(b, &paths.done);
  return NONE;
}

static Ref translate_type_of(Builder *b, Ref value) {
  Ref word = as_word(b, value);
  if (is_constant(b, word))
    return constant_value(b, type_of((Value)instruction_at(b, word)->number));
  return emit_call(b, constant_address(b, type_of), &word, 1, type_of_kinds(KIND_TYPE | KIND_NULL));
}

static Ref translate_builtin_case(Builder *b, Case which) {
  BuiltinId id = node_builtin(b->node)->id;
  if (which == SAW_INT || which == SAW_FLOAT) return translate_math(b, id, which);
  return which == SAW_STRING ? translate_string_builtin(b) : translate_array_builtin(b, which);
}

static Virtual *new_object(Builder *b, ShapeId shape) {
  Virtual *object = new_virtual(b, shape);
  object->capacity = b->node->call.capacity;
  object->site = b->node->call.allocation_site;
  return object;
}

static Value new_child(Engine *engine, Value parent, int capacity, int site) {
  return is_object(parent) ? adopt_child(engine, parent, object_new(capacity, site))
                           : builtin_new(engine, &parent);
}

static Ref require_parent(Builder *b, Ref parent) {
  const Object *expected = prototype_object(b->node->call.cache->parent);
  Ref known = expected ? fold_value(b, from_cell(expected)) : parent;
  require(b, expected ? identical(b, parent, known) : constant_bool(b, false));
  return known;
}

// A prototype stays one, and its children always start from the same shape.
static Ref translate_new_child(Builder *b, Ref parent) {
  if ((b->node->state & (SAW_PARENT | SAW_GENERIC)) == SAW_PARENT)
    parent = require_parent(b, parent);
  if (!is_reachable(b)) return NONE;
  Value constant = constant_cell(b, parent, KIND_OBJECT);
  ShapeSet known = constant ? (ShapeSet){1, {shape_of(constant)}} : known_shapes(b, parent);
  const Prototype *prototype = known.count == 1 ? shape_owner(b->engine, known.items[0]) : NULL;
  if (prototype) {
    Virtual *child = new_object(b, prototype->child_shape);
    if (shape_size(b->engine, child->shape)) child->fields[child->count++] = parent;
    return child->ref;
  }
  Ref arguments[] = {constant_address(b, b->engine), as_word(b, parent),
                     constant_raw(b, b->node->call.capacity),
                     constant_raw(b, b->node->call.allocation_site)};
  return finish_call(b, new_child, arguments, 4, type_of_kinds(KIND_OBJECT), SHAPE_ALIASES);
}

Ref translate_builtin(Builder *b, const Builtin *builtin) {
  const Node *node = b->node;
  int count = (int)node->child_count - 1;
  if (builtin->id == BUILTIN_new)
    return count ? translate_new_child(b, operand(b, 1)) : new_object(b, SHAPE_EMPTY_OBJECT)->ref;
  if (count < builtin->parameter_count) return call_builtin(b, builtin);
  if (builtin->id == BUILTIN_is_null)
    return identical(b, operand(b, 1), constant_value(b, VALUE_NULL));
  if (builtin->id == BUILTIN_type_of) return translate_type_of(b, operand(b, 1));
  // The rest ask the node for its builtin, which a site with several callees cannot tell.
  if (!node_builtin(node)) return call_builtin(b, builtin);
  if (node->state & SAW_CHARACTER) return translate_substring(b);
  if (builtin->id == BUILTIN_new_array) return translate_new_array(b);
  if (builtin->id == BUILTIN_slice) return translate_slice(b);
  unsigned fast = SAW_INT | SAW_FLOAT | SAW_STRING | SAW_ARRAY | SAW_FLOAT_ARRAY;
  if (node->state & SAW_GENERIC || !(node->state & fast)) return call_builtin(b, builtin);
  translate_cases(b, fast, translate_builtin_case);
  return NONE;
}
