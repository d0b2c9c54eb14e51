// Strings: their length, their characters, their equality, and joining them.
#include "interp/strings/decoded.h"
#include "interp/values/operations.h"
#include "jit/operations/operations.h"

enum { LAST_CODE = 0x10ffff };

static Ref string_field(Builder *b, Address field) {
  return load(b, OP_LOAD_32, field, raw_type(0, MAX_STRING_SIZE));
}

static Ref string_length(Builder *b, Ref string) {
  return string_field(b, FIELD(ALIAS_IMMUTABLE, string, String, length));
}

static Ref string_size(Builder *b, Ref string) {
  return string_field(b, FIELD(ALIAS_IMMUTABLE, string, String, size));
}

static Ref load_unless_null(Builder *b, Address field, Label *if_null) {
  Ref pointer = load(b, OP_LOAD, field, type_of_kinds(KIND_ADDRESS));
  branch_unless(b, negation(b, emit(b, OP_EQUAL, pointer, constant_address(b, NULL))), if_null,
                NEARLY_ALWAYS);
  return pointer;
}

// As decode_short_string() finds them.
static Ref codes_of_short_string(Builder *b, Ref string, Label *if_none) {
  Instruction bits = {
      .op = OP_AND, .a = string, .b = constant_raw(b, (DECODED_SLOTS - 1) * GRANULE)};
  Ref slot =
      emit_with(b, OP_SHIFT_RIGHT, append(b, bits, raw_type(0, (DECODED_SLOTS - 1) * GRANULE)),
                __builtin_ctz(GRANULE));
  Address holder = {ALIAS_UNTRACKED, constant_address(b, decoded_strings()), tag_int(b, slot), 0};
  branch_unless(b, emit(b, OP_EQUAL, load(b, OP_LOAD, holder, type_of_kinds(KIND_VALUE)), string),
                if_none, USUALLY);
  return emit(b, OP_ADD, constant_address(b, decoded_codes),
              emit_with(b, OP_MULTIPLY, slot, sizeof decoded_codes[0]));
}

static void push_code(Builder *b, Ref codes, Ref index, Label *done) {
  Address code = {ALIAS_UNTRACKED, codes, untag_int(b, index), 0};
  push(b, tag_int(b, load(b, OP_LOAD_32, code, raw_type(0, LAST_CODE))));
  jump_to(b, done);
}

// The code at an index that is in bounds: a byte of ASCII, an entry of the codes that other text
// gets, or else a call. See strings/characters.c.
static Ref code_at(Builder *b, Ref string, Ref index) {
  Label not_ascii = {0}, is_short = {0}, slow = {0}, done = {0};
  Ref size = string_size(b, string);
  Ref bytes = load_unless_null(b, FIELD(ALIAS_UNTRACKED, string, String, bytes), &slow);
  branch_unless(b, emit(b, OP_EQUAL, string_length(b, string), size), &not_ascii, USUALLY);
  Address byte = {ALIAS_UNTRACKED, emit(b, OP_ADD, bytes, untag_int(b, index)), NONE, 0};
  push(b, tag_int(b, load(b, OP_LOAD_8, byte, raw_type(0, ASCII_COUNT - 1))));
  jump_to(b, &done);
  arrive_at(b, &not_ascii);
  branch_unless(b, emit(b, OP_LESS, constant_raw(b, MAX_SHORT_SIZE), size), &is_short, CERTAIN / 2);
  push_code(b, load_unless_null(b, FIELD(ALIAS_UNTRACKED, string, LongString, codes), &slow), index,
            &done);
  arrive_at(b, &is_short);
  push_code(b, codes_of_short_string(b, string, &slow), index, &done);
  arrive_at(b, &slow);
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
  Address kept = {ALIAS_IMMUTABLE, constant_address(b, b->engine->characters), code, 0};
  push(b, load(b, OP_LOAD, kept, string));
  jump_to(b, &done);
  arrive_at(b, &not_ascii);
  push(b, emit_call(b, constant_address(b, character_string),
                    (Ref[]){constant_address(b, b->engine), code}, 2, string));
  arrive_at(b, &done);
  return pop(b);
}

static void require_within(Builder *b, Ref string, Ref index, Label *otherwise) {
  require_kind(b, index, KIND_INT, otherwise);
  require(b, emit(b, OP_BELOW, index, tag_int(b, string_length(b, string))), otherwise);
}

void translate_string_builtin(Builder *b, Case which, Label *otherwise) {
  (void)which;
  Ref string = operand(b, 1);
  require_kind(b, string, KIND_STRING, otherwise);
  if (node_builtin(b->node)->id == BUILTIN_length)
    return set_result(b, tag_int(b, string_length(b, string)));
  require_within(b, string, operand(b, 2), otherwise);
  set_result(b, code_at(b, string, operand(b, 2)));
}

// Only a single character has a fast path.
void translate_substring(Builder *b) {
  Ref string = operand(b, 1), from = operand(b, 2);
  Label slow = {0};
  require_kind(b, string, KIND_STRING, &slow);
  require_within(b, string, from, &slow);
  require(b, identical(b, operand(b, 3), emit_with_int(b, OP_ADD, from, 1)), &slow);
  set_result_or_call(b, character_with_code(b, code_at(b, string, from)), &slow);
}

// Two symbols are equal only if they are the same. Other strings mostly differ in size.
static Ref are_equal_strings(Builder *b, Ref left, Ref right) {
  Label not_symbols = {0}, by_address = {0}, done = {0};
  Ref shapes = emit(b, OP_AND, load_shape(b, left), load_shape(b, right));
  branch_unless(b, emit_with(b, OP_EQUAL, shapes, SHAPE_SYMBOL), &not_symbols, CERTAIN * 3 / 4);
  jump_to(b, &by_address);
  arrive_at(b, &not_symbols);
  branch_unless(b, emit(b, OP_EQUAL, string_size(b, left), string_size(b, right)), &by_address,
                CERTAIN / 3);
  Ref answer = emit_call(b, constant_address(b, string_values_equal), (Ref[]){left, right}, 2,
                         type_of_kinds(KIND_BOOL));
  push(b, as_condition(b, answer));
  jump_to(b, &done);
  arrive_at(b, &by_address);
  push(b, emit(b, OP_EQUAL, left, right));
  arrive_at(b, &done);
  return pop(b);
}

void translate_string_case(Builder *b, Case which, Label *otherwise) {
  if (which == SAW_STRING) {
    require_kind(b, operand(b, 0), KIND_STRING, otherwise);
    require_kind(b, operand(b, 1), KIND_STRING, otherwise);
  } else {
    require_either_kind(b, KIND_STRING, otherwise);
  }
  if (b->node->kind == NODE_ADD)
    call_runtime(b, which == SAW_STRING ? string_concat : concatenate, type_of_kinds(KIND_STRING),
                 0);
  else
    set_equality_result(b, are_equal_strings(b, operand(b, 0), operand(b, 1)));
}
