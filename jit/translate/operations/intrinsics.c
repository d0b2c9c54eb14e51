// The builtins that become a few instructions. Their call node's state says which kinds of first
// argument it has seen; builtin_cases() draws the same lines for the interpreter.
#include "interp/tree/cases.h"
#include "interp/values/objects/prototype.h"
#include "interp/values/operations.h"
#include "interp/values/strings/layout.h"
#include "jit/translate/translate.h"

#include <math.h>

enum { USUALLY = CERTAIN * 9 / 10, LAST_CODE = 0x10ffff };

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

static Ref string_field(Builder *b, Address field) {
  return load(b, OP_LOAD_32, field, raw_type(0, MAX_STRING_SIZE));
}

static Ref string_length(Builder *b, Ref string) {
  return string_field(b, FIELD(ALIAS_IMMUTABLE, string, String, length));
}

static Ref load_unless_null(Builder *b, Address field, Label *if_null) {
  Ref pointer = load(b, OP_LOAD, field, type_of_kinds(KIND_ADDRESS));
  branch_unless(b, negation(b, emit(b, OP_EQUAL, pointer, constant_address(b, NULL))), if_null,
                CERTAIN * 49 / 50);
  return pointer;
}

// The code at an index that is in bounds: a byte of ASCII, an entry of the codes that other long
// text gets, or else a call. See strings/characters.c.
static Ref code_at(Builder *b, Ref string, Ref index) {
  Label not_ascii = {0}, slow = {0}, done = {0};
  Ref size = string_field(b, FIELD(ALIAS_IMMUTABLE, string, String, size));
  Ref bytes = load_unless_null(b, FIELD(ALIAS_UNTRACKED, string, String, bytes), &slow);
  branch_unless(b, emit(b, OP_EQUAL, string_length(b, string), size), &not_ascii, USUALLY);
  if (is_reachable(b)) {
    Address byte = {ALIAS_UNTRACKED, emit(b, OP_ADD, bytes, untag_int(b, index)), NONE, 0};
    push(b, tag_int(b, load(b, OP_LOAD_8, byte, raw_type(0, ASCII_COUNT - 1))));
    jump_to(b, &done);
  }
  arrive_at(b, &not_ascii);
  if (is_reachable(b))
    branch_unless(b, emit(b, OP_LESS, constant_raw(b, MAX_SHORT_SIZE), size), &slow, CERTAIN / 2);
  if (is_reachable(b)) {
    Ref codes = load_unless_null(b, FIELD(ALIAS_UNTRACKED, string, LongString, codes), &slow);
    Ref offset = emit_with(b, OP_SHIFT_LEFT, index, 1); // The tag has doubled it already.
    Address code = {ALIAS_UNTRACKED, emit(b, OP_ADD, codes, offset), NONE, 0};
    push(b, tag_int(b, load(b, OP_LOAD_32, code, raw_type(0, LAST_CODE))));
    jump_to(b, &done);
  }
  arrive_at(b, &slow);
  if (is_reachable(b))
    push(b, emit_call(b, constant_address(b, string_value_code_at), (Ref[]){string, index}, 2,
                      int_type(0, LAST_CODE)));
  arrive_at(b, &done);
  return pop(b);
}

// ASCII has ready-made strings.
static Ref character_with_code(Builder *b, Ref code) {
  Label not_ascii = {0}, done = {0};
  Type string = type_of_kinds(KIND_STRING);
  branch_unless(b, emit_with_int(b, OP_LESS, code, ASCII_COUNT), &not_ascii, USUALLY);
  if (is_reachable(b)) {
    Address kept = {ALIAS_IMMUTABLE, constant_address(b, b->engine->characters), code, 0};
    push(b, load(b, OP_LOAD, kept, string));
    jump_to(b, &done);
  }
  arrive_at(b, &not_ascii);
  if (is_reachable(b))
    push(b, emit_call(b, constant_address(b, character_string),
                      (Ref[]){constant_address(b, b->engine), code}, 2, string));
  arrive_at(b, &done);
  return pop(b);
}

static void require_within(Builder *b, Ref string, Ref index) {
  require_kind(b, index, KIND_INT);
  if (is_reachable(b)) require(b, emit(b, OP_BELOW, index, tag_int(b, string_length(b, string))));
}

static Ref translate_char_code(Builder *b, Ref string) {
  require_within(b, string, operand(b, 2));
  return is_reachable(b) ? code_at(b, string, operand(b, 2)) : NONE;
}

// Only a single character has a fast path.
static Ref translate_substring(Builder *b) {
  Ref string = operand(b, 1), from = operand(b, 2), result = NONE;
  Label slow = {0};
  b->otherwise = &slow;
  require_kind(b, string, KIND_STRING);
  if (is_reachable(b)) require_within(b, string, from);
  if (is_reachable(b)) require(b, identical(b, operand(b, 3), emit_with_int(b, OP_ADD, from, 1)));
  b->otherwise = NULL;
  if (is_reachable(b)) result = character_with_code(b, code_at(b, string, from));
  return or_else_call(b, result, &slow);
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
  if (which != SAW_STRING) return translate_array_builtin(b, which);
  Ref first = operand(b, 1);
  require_kind(b, first, KIND_STRING);
  if (!is_reachable(b)) return NONE;
  return id == BUILTIN_char_code ? translate_char_code(b, first)
                                 : tag_int(b, string_length(b, first));
}

static Virtual *new_object(Builder *b, ShapeId shape) {
  Virtual *object = new_virtual(b, shape);
  object->capacity = b->node->call.capacity;
  object->site = b->node->call.site;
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
                     constant_raw(b, b->node->call.capacity), constant_raw(b, b->node->call.site)};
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
  if (node->state & SAW_CHARACTER) return translate_substring(b);
  if (builtin->id == BUILTIN_new_array) return translate_new_array(b);
  if (builtin->id == BUILTIN_type_of) return translate_type_of(b, operand(b, 1));
  unsigned fast = SAW_INT | SAW_FLOAT | SAW_STRING | SAW_ARRAY | SAW_FLOAT_ARRAY;
  if (node->state & SAW_GENERIC || !(node->state & fast)) return call_builtin(b, builtin);
  translate_cases(b, fast, translate_builtin_case);
  return NONE;
}
