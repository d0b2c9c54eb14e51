// The builtins on arrays. A small new array is virtual, and stays so while it is pushed and popped.
//
// What is rare here, such as growing, is a branch to the builtin and no guard. So an array's
// capacity, which differs between the tiers, never decides anything.
#include "jit/operations/arrays.h"
#include "interp/values/array.h"

// The form that an array takes from this value, if it is the first.
static Case likely_form(const Builder *b, Ref value) {
  return is_only(b, value, KIND_ANY_FLOAT) ? SAW_FLOAT_ARRAY : SAW_ARRAY;
}

static bool may_be_float(const Builder *b, Ref value) {
  return known_type(b, value).kinds & KIND_ANY_FLOAT;
}

void branch_if_float(Builder *b, Ref value, Label *label) {
  branch_unless(b, negation(b, test_kind(b, value, KIND_ANY_FLOAT)), label, NEARLY_ALWAYS);
}

static void append_to_virtual(Builder *b, Virtual *array, Ref value, Case form) {
  array->unboxed |= (uint32_t)(form == SAW_FLOAT_ARRAY) << array->count;
  array->fields[array->count++] = form == SAW_FLOAT_ARRAY ? as_double(b, value) : value;
}

void translate_new_array(Builder *b) {
  Type size = known_type(b, operand(b, 1));
  if (size.kinds != KIND_INT || size.low != size.high ||
      (Value)size.low > from_int(MAX_VIRTUAL_ELEMENTS))
    return translate_array_of_any_size(b);
  Label slow = {0};
  Case form = likely_form(b, operand(b, 2));
  if (form == SAW_ARRAY) branch_if_float(b, operand(b, 2), &slow);
  Virtual *array = new_virtual(b, SHAPE_ARRAY);
  while (array->count < as_int((Value)size.low))
    append_to_virtual(b, array, operand(b, 2), form);
  set_result_or_call(b, array->ref, &slow);
}

// Returns false if the array is real or full, or if its form would be in doubt.
static bool push_virtually(Builder *b, Ref array, Ref value) {
  const Virtual *virtual = virtual_of(b, array);
  if (!virtual || virtual->count == MAX_VIRTUAL_ELEMENTS) return false;
  Case form = virtual->count ? virtual_form(virtual) : likely_form(b, value);
  bool fits = form == SAW_FLOAT_ARRAY ? is_only(b, value, KIND_ANY_FLOAT)
                                      : virtual->count || !may_be_float(b, value);
  if (fits) append_to_virtual(b, change_virtual(b, virtual), value, form);
  return fits;
}

static Ref is_empty_in(Builder *b, Ref array, Case form) {
  return emit_with_int(b, OP_EQUAL, array_size(b, array, form), 0);
}

// Leaves for `slow` unless the array will have this form once it has taken the value.
static void check_form(Builder *b, Ref array, Ref value, Case form, Label *slow) {
  if (form == SAW_FLOAT_ARRAY)
    return branch_unless(b, is_empty_in(b, array, SAW_ARRAY), slow, NEARLY_ALWAYS);
  Label has_values = {0};
  if (may_be_float(b, value))
    branch_unless(b, is_empty_in(b, array, SAW_ARRAY), &has_values, CERTAIN / 4);
  branch_unless(b, is_empty_in(b, array, SAW_FLOAT_ARRAY), slow, NEARLY_ALWAYS);
  branch_if_float(b, value, slow);
  arrive_at(b, &has_values);
}

static void translate_push(Builder *b) {
  if (push_virtually(b, operand(b, 1), operand(b, 2)))
    return set_result(b, constant_value(b, VALUE_NULL));
  Label slow = {0};
  Ref array = materialize(b, operand(b, 1)), value = materialize(b, operand(b, 2));
  Case form = likely_form(b, value);
  Ref size = array_size(b, array, form);
  branch_unless(b, emit(b, OP_LESS, size, array_capacity(b, array)), &slow, NEARLY_ALWAYS);
  check_form(b, array, value, form, &slow);
  append_element(b, array, size, value, form);
  set_result_or_call(b, constant_value(b, VALUE_NULL), &slow);
}

static Ref translate_pop(Builder *b, Ref array, Case form, Label *otherwise) {
  require(b, emit(b, OP_LESS, constant_int(b, 0), array_size(b, array, form)), otherwise);
  const Virtual *virtual = virtual_of(b, array);
  if (virtual) {
    Virtual *shorter = change_virtual(b, virtual);
    shorter->unboxed >>= 1;
    return shorter->fields[--shorter->count];
  }
  Ref last = emit_with_int(b, OP_SUBTRACT, array_size(b, array, form), 1);
  Address address = element_address(b, array, last);
  Ref element = load_element(b, address, form);
  // Else the array would keep the element alive.
  store(b, OP_STORE, address, constant_int(b, 0));
  resize_array(b, array, last, form);
  return element;
}

// An empty array counts as SAW_ARRAY.
static Ref translate_length(Builder *b, Ref array, Case form, Label *otherwise) {
  Ref has_floats = emit(b, OP_LESS, constant_int(b, 0), array_size(b, array, SAW_FLOAT_ARRAY));
  require(b, form == SAW_FLOAT_ARRAY ? has_floats : negation(b, has_floats), otherwise);
  return array_size(b, array, form);
}

void translate_array_builtin(Builder *b, Case form, Label *otherwise) {
  require_kind(b, operand(b, 1), KIND_ARRAY, otherwise);
  switch (node_builtin(b->node)->id) {
  case BUILTIN_push: return translate_push(b);
  case BUILTIN_pop: return set_result(b, translate_pop(b, operand(b, 1), form, otherwise));
  default: return set_result(b, translate_length(b, operand(b, 1), form, otherwise));
  }
}
