// Calls of builtins. Some are intrinsics, which become a few instructions. Their call node's state
// says which kinds of first argument it has seen; interp/builtins/table.c lists the same cases.
#include "interp/objects/prototype.h"
#include "interp/values/operations.h"
#include "jit/operations/arrays.h"
#include "jit/operations/shapes.h"

static Type builtin_result(const Builtin *builtin) {
  switch (builtin->result) {
  case RETURNS_BOOL: return type_of_kinds(KIND_BOOL);
  case RETURNS_SIZE: return int_type(0, MAX_STRING_SIZE);
  case RETURNS_STRING: return type_of_kinds(KIND_STRING);
  case RETURNS_ARRAY:
  case RETURNS_NEW_ARRAY: return type_of_kinds(KIND_ARRAY);
  case RETURNS_NEW_OBJECT: return type_of_kinds(KIND_OBJECT);
  default: return type_of_kinds(KIND_VALUE);
  }
}

static void call_builtin(Builder *b, const Builtin *builtin) {
  bool runs_anything = builtin->effect == CHANGES_ANYTHING;
  Ref arguments[] = {constant_address(b, b->engine),
                     spill_arguments(b, builtin->parameter_count, runs_anything)};
  if (runs_anything) return call_out(b, constant_address(b, builtin->run), arguments, 2);
  finish_call(b, builtin->run, arguments, 2, builtin_result(builtin),
              builtin->effect == CHANGES_ARRAYS   ? ARRAY_ALIASES
              : builtin->effect == CHANGES_SHAPES ? SHAPE_ALIASES
                                                  : 0);
}

void set_result_or_call(Builder *b, Ref result, Label *slow) {
  Label done = {0};
  set_result(b, result);
  jump_to(b, &done);
  arrive_at(b, slow);
  call_builtin(b, node_builtin(b->node));
  arrive_at(b, &done);
}

static Ref translate_type_of(Builder *b, Ref value) {
  Ref word = as_word(b, value);
  if (is_constant(b, word))
    return constant_value(b, type_of((Value)instruction_at(b, word)->number));
  return emit_call(b, constant_address(b, type_of), &word, 1, type_of_kinds(KIND_TYPE | KIND_NULL));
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
  require(b, expected ? identical(b, parent, known) : constant_bool(b, false), OR_EXIT);
  return known;
}

// A prototype stays one, and its children always start from the same shape.
static void translate_new_child(Builder *b, Ref parent) {
  if ((b->node->state & (SAW_PARENT | SAW_GENERIC)) == SAW_PARENT)
    parent = require_parent(b, parent);
  if (!is_reachable(b)) return;
  Value constant = constant_cell(b, parent, KIND_OBJECT);
  ShapeSet known = constant ? (ShapeSet){1, {shape_of(constant)}} : known_shapes(b, parent);
  const Prototype *prototype = known.count == 1 ? shape_owner(b->engine, known.items[0]) : NULL;
  if (prototype) {
    Virtual *child = new_object(b, prototype->child_shape);
    if (shape_size(b->engine, child->shape)) child->fields[child->count++] = parent;
    return set_result(b, child->ref);
  }
  Ref arguments[] = {constant_address(b, b->engine), as_word(b, parent),
                     constant_raw(b, b->node->call.capacity),
                     constant_raw(b, b->node->call.allocation_site)};
  finish_call(b, new_child, arguments, 4, type_of_kinds(KIND_OBJECT), SHAPE_ALIASES);
}

void translate_builtin(Builder *b, const Builtin *builtin) {
  static const FastPath fast_paths[] = {
      {SAW_INT, translate_math_case},
      {SAW_FLOAT, translate_math_case},
      {SAW_STRING, translate_string_builtin},
      {SAW_ARRAY, translate_array_builtin},
      {SAW_FLOAT_ARRAY, translate_array_builtin},
      {0},
  };
  const Node *node = b->node;
  int count = (int)node->child_count - 1;
  if (builtin->id == BUILTIN_new)
    return count ? translate_new_child(b, operand(b, 1))
                 : set_result(b, new_object(b, SHAPE_EMPTY_OBJECT)->ref);
  if (count < builtin->parameter_count) return call_builtin(b, builtin);
  if (builtin->id == BUILTIN_is_null)
    return set_result(b, identical(b, operand(b, 1), constant_value(b, VALUE_NULL)));
  if (builtin->id == BUILTIN_type_of) return set_result(b, translate_type_of(b, operand(b, 1)));
  // The rest ask the node for its builtin, which a site with several callees cannot tell.
  if (!node_builtin(node)) return call_builtin(b, builtin);
  if (node->state & SAW_CHARACTER) return translate_substring(b);
  if (builtin->id == BUILTIN_new_array) return translate_new_array(b);
  if (builtin->id == BUILTIN_slice) return translate_slice(b);
  for (const FastPath *path = fast_paths; path->which; path++)
    if (node->state & path->which && !(node->state & SAW_GENERIC))
      return translate_cases(b, fast_paths);
  call_builtin(b, builtin);
}
