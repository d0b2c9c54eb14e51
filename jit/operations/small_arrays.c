// newArray() and slice() inline, where the size is small but known only when the code runs.
// This is an optimization that a first reading can skip.
//
// The array is one cell, from the run for its size. A loop to fill it would often be mispredicted,
// so the code makes a fixed number of stores instead, and those past the end repeat the last.
#include "interp/values/array.h"
#include "jit/operations/arrays.h"

enum { MAX_SMALL_SIZE = 10 };

// Leaves for `slow` unless the size is from 1 to MAX_SMALL_SIZE.
static void check_size(Builder *b, Ref size, Label *slow) {
  branch_unless(b, emit(b, OP_LESS, constant_int(b, 0), size), slow, USUALLY);
  branch_unless(b, emit_with_int(b, OP_LESS, size, MAX_SMALL_SIZE + 1), slow, USUALLY);
  narrow(b, size, int_type(1, MAX_SMALL_SIZE));
}

// As inline_capacity() and allocate_young() do. The slow path refills a run that is used up.
static Ref allocate_array(Builder *b, Ref size, Label *slow) {
  _Static_assert(sizeof(FreeRun) == GRANULE, "a size in bytes is also its run's offset");
  Ref is_single = emit_with_int(b, OP_EQUAL, size, 1);
  Ref even = emit_with_int(b, OP_AND, emit_with_int(b, OP_ADD, size, 1), ~1);
  Ref capacity =
      untag_int(b, emit_select(b, is_single, constant_int(b, (int64_t)inline_capacity(1)), even));
  Ref bytes =
      emit_with(b, OP_ADD, emit_with(b, OP_MULTIPLY, capacity, sizeof(Value)), sizeof(Array));
  Ref run = emit(b, OP_ADD, constant_address(b, young_runs[HOLDS_HEADER]), bytes);
  Address next = {ALIAS_UNTRACKED, run, NONE, offsetof(FreeRun, next)};
  Address limit = {ALIAS_UNTRACKED, run, NONE, offsetof(FreeRun, limit)};
  Ref cell = load(b, OP_LOAD, next, type_of_kinds(KIND_ADDRESS));
  branch_unless(b, emit(b, OP_BELOW, cell, load(b, OP_LOAD, limit, type_of_kinds(KIND_ADDRESS))),
                slow, NEARLY_ALWAYS);
  initialize(b, OP_STORE, next, emit(b, OP_ADD, cell, bytes));

  Ref array = tag_array(b, cell);
  Ref header = emit_with(b, OP_OR, emit_with(b, OP_SHIFT_LEFT, capacity, 32), SHAPE_ARRAY);
  initialize(b, OP_STORE, FIELD(ALIAS_UNTRACKED, array, Array, shape), header);
  initialize(b, OP_STORE, FIELD(ALIAS_ARRAY_HEADER, array, Array, size), size);
  initialize(b, OP_STORE, FIELD(ALIAS_ARRAY_HEADER, array, Array, elements),
             emit_with(b, OP_ADD, cell, sizeof(Array)));
  return array;
}

// Stores `fill` in each element or, if that is NONE, copies them from the address `source`.
static void fill_array(Builder *b, Ref array, Ref size, Ref fill, Ref source) {
  Ref last = emit_with_int(b, OP_SUBTRACT, size, 1);
  int64_t most = MIN(as_int((Value)known_type(b, size).high), MAX_SMALL_SIZE);
  for (int i = 0; i < most; i++) {
    Ref wanted = constant_int(b, i);
    Ref index = i ? emit_select(b, emit(b, OP_LESS, last, wanted), last, wanted) : wanted;
    Address from = {ALIAS_UNTRACKED, source, index, 0};
    Address to = {ALIAS_UNTRACKED, array, index, sizeof(Array) - TAG_CELL};
    initialize(b, OP_STORE, to,
               fill != NONE ? fill : load(b, OP_LOAD, from, type_of_kinds(KIND_VALUE)));
  }
}

void translate_array_of_any_size(Builder *b) {
  Label slow = {0};
  Ref size = operand(b, 1), fill = as_word(b, operand(b, 2));
  require_kind(b, size, KIND_INT, &slow);
  check_size(b, size, &slow);
  branch_if_float(b, fill, &slow);
  Ref array = allocate_array(b, size, &slow);
  initialize_is_mixed(
      b, array,
      emit_select(b, test_kind(b, fill, KIND_INT), constant_raw(b, false), constant_raw(b, true)));
  if (fill != constant_int(b, 0)) fill_array(b, array, size, fill, NONE); // The cell is zeroed.
  set_result_or_call(b, array, &slow);
}

// An array of plain doubles has the size 0 here, and so takes the slow path.
void translate_slice(Builder *b) {
  Label slow = {0};
  Ref whole = materialize(b, operand(b, 1)), from = operand(b, 2), to = operand(b, 3);
  require_kind(b, whole, KIND_ARRAY, &slow);
  require_kind(b, from, KIND_INT, &slow);
  require_kind(b, to, KIND_INT, &slow);
  Ref end = emit_with_int(b, OP_ADD, array_size(b, whole, SAW_ARRAY), 1);
  branch_unless(b, emit(b, OP_BELOW, to, end), &slow, USUALLY);
  branch_unless(b, emit(b, OP_BELOW, from, to), &slow, USUALLY);
  Ref size = emit(b, OP_SUBTRACT, to, from);
  check_size(b, size, &slow);
  Ref part = allocate_array(b, size, &slow);
  initialize_is_mixed(b, part, load_is_mixed(b, whole));
  Ref offset = emit_with(b, OP_MULTIPLY, from, sizeof(Value) / from_int(1));
  fill_array(b, part, size, NONE, emit(b, OP_ADD, element_address(b, whole, NONE).base, offset));
  set_result_or_call(b, part, &slow);
}
