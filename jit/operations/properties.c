// Properties. A shape check fixes where a property is, so the access is one load or store. A write
// checks that the field allows its value, so a read knows the kind of what it gets.
//
// The check also fixes which prototype holds an inherited property. A prototype is a constant, and
// what has never been overwritten in a constant is a constant too. That is how a method call comes
// to be one shape check and a known callee.
#include "interp/objects/prototype.h"
#include "interp/tree/execute.h"
#include "jit/operations/arrays.h"
#include "jit/operations/shapes.h"

static Address field_address(Builder *b, Ref object, Location location, Alias alias) {
  if (location.spilled < 0) return FIELD(alias, object, Object, slots[location.slot]);
  Ref spill = load(b, OP_LOAD, FIELD(ALIAS_HIDDEN, object, Object, slots[location.slot]),
                   type_of_kinds(KIND_ADDRESS));
  return (Address){alias, spill, NONE, location.spilled * (int32_t)sizeof(Value)};
}

static Alias field_alias(Builder *b, const ShapeGroup *group) {
  return group->is_overwritten ? property_alias(b, b->node->property.name) : ALIAS_IMMUTABLE;
}

static Ref read_from(Builder *b, Ref object, const ShapeGroup *group) {
  Location location = group->entry.location;
  const Prototype *holder = group->entry.holder;
  if (holder) object = fold_value(b, from_cell(prototype_object(holder)));
  const Virtual *virtual = virtual_of(b, object);
  if (virtual) return virtual->fields[location.slot];
  Value constant = constant_cell(b, object, KIND_OBJECT);
  if (constant && !group->is_overwritten && !group->has_several_fields &&
      (holder || includes_shape(&group->shapes, shape_of(constant))))
    return fold_value(b, read_field(as_object(constant), location));
  Address address = field_address(b, object, location, field_alias(b, group));
  if (location.is_unboxed) return load(b, OP_LOAD_FLOAT, address, type_of_kinds(KIND_FLOAT));
  return group->kinds == KIND_NULL ? constant_value(b, VALUE_NULL)
                                   : load(b, OP_LOAD, address, type_of_kinds(group->kinds));
}

Ref require_allowed(Builder *b, Ref value, unsigned kinds, bool is_unboxed, Label *otherwise) {
  if (is_unboxed) return require_float(b, value, otherwise);
  if (kinds == KIND_VALUE || is_only(b, value, kinds)) return value;
  // A plain double has no kind of cell in its type, but may get a box when it is tagged.
  if (kinds & KIND_BOXED_FLOAT && instruction_at(b, value)->representation == FLOAT)
    value = as_word(b, value);
  if (kinds & KIND_NULL) {
    Ref is_allowed = identical(b, value, constant_value(b, VALUE_NULL));
    if (kinds & KIND_CELL)
      is_allowed = emit(b, OP_EITHER, is_allowed, test_kind(b, value, KIND_CELL));
    require(b, is_allowed, otherwise);
    narrow(b, value, type_of_kinds(kinds));
  } else {
    require_kind(b, value, kinds, otherwise);
  }
  return value;
}

static void require_room(Builder *b, Ref object, int slot, Label *otherwise) {
  const Virtual *virtual = virtual_of(b, object);
  if (virtual) return require(b, constant_bool(b, slot < virtual->capacity), otherwise);
  Ref upper_half = load(b, OP_LOAD_32, FIELD(ALIAS_IMMUTABLE, object, Object, capacity),
                        raw_type(0, UINT32_MAX));
  require(b, emit(b, OP_LESS, constant_raw(b, slot), emit_with(b, OP_AND, upper_half, UINT16_MAX)),
          otherwise);
}

static void write_virtual(Builder *b, Virtual *object, const ShapeGroup *group, Ref value) {
  Location location = group->entry.location;
  object->fields[location.slot] = value;
  if (!group->entry.next_shape) return;
  object->shape = group->entry.next_shape;
  object->unboxed |= (uint32_t)location.is_unboxed << object->count;
  object->aliases[object->count++] = field_alias(b, group);
}

static Ref write_to(Builder *b, const ShapeGroup *group, Label *otherwise) {
  const ShapeEntry *entry = &group->entry;
  if (entry->next_shape) require_room(b, operand(b, 0), entry->location.slot, otherwise);
  // A slow path would make a virtual object escape. An exit will do: the field then widens.
  if (virtual_of(b, operand(b, 0)) && !entry->location.is_unboxed) otherwise = OR_EXIT;
  Ref value =
      require_allowed(b, operand(b, 1), group->kinds, entry->location.is_unboxed, otherwise);
  Ref object = operand(b, 0);
  const Virtual *virtual = virtual_of(b, object);
  if (virtual) {
    write_virtual(b, change_virtual(b, virtual), group, value);
    return value;
  }
  Operation op = entry->location.is_unboxed ? OP_STORE_FLOAT : OP_STORE;
  Address address = field_address(b, object, entry->location, field_alias(b, group));
  if (!entry->next_shape) {
    store(b, op, address, value);
  } else {
    initialize(b, op, address, value);
    store(b, OP_STORE_32, FIELD(ALIAS_SHAPE, object, Object, shape),
          constant_raw(b, entry->next_shape));
  }
  if (op == OP_STORE && entry->location.spilled < 0) write_barrier(b, object, NONE, value);
  if (op == OP_STORE && entry->location.spilled >= 0 &&
      !is_only(b, value, KIND_INT | KIND_CONSTANT)) {
    Ref slot = emit_with(b, OP_ADD, address.base, address.offset);
    emit_call(b, constant_address(b, remember_slot), &slot, 1, raw_type(INT64_MIN, INT64_MAX));
  }
  return value;
}

Ref access_by_shape(Builder *b, const ShapeCases *cases, int index, Label *otherwise) {
  require_shape_case(b, cases, index, otherwise);
  if (!is_reachable(b)) return UNREACHED;
  Ref object = operand(b, 0);
  const ShapeGroup *group = &cases->groups[index];
  if (b->node->kind == NODE_READ_PROPERTY) return read_from(b, object, group);
  if (b->node->kind == NODE_WRITE_PROPERTY) return write_to(b, group, otherwise);
  Address elements = field_address(b, object, group->entry.location, ALIAS_HIDDEN);
  return access_dense_element(b, load(b, OP_LOAD, elements, type_of_kinds(KIND_ARRAY)), otherwise);
}

void translate_access(Builder *b) {
  unsigned state = b->node->state;
  ShapeCases cases;
  find_shape_cases(b, &cases);
  unsigned others = state & (SAW_ARRAY | SAW_FLOAT_ARRAY | SAW_STRING | SAW_INT | SAW_GENERIC);
  Dispatch dispatch = {.count = cases.count + __builtin_popcount(others)};
  if (state & SAW_ARRAY && next_case(b, &dispatch))
    set_result(b, access_array(b, SAW_ARRAY, dispatch.otherwise));
  if (state & SAW_FLOAT_ARRAY && next_case(b, &dispatch))
    set_result(b, access_array(b, SAW_FLOAT_ARRAY, dispatch.otherwise));
  for (int i = 0; i < cases.count; i++)
    if (next_case(b, &dispatch)) set_result(b, access_by_shape(b, &cases, i, dispatch.otherwise));
  if (state & SAW_STRING && next_case(b, &dispatch))
    access_by_key(b, KIND_STRING, dispatch.otherwise);
  if (state & SAW_INT && next_case(b, &dispatch)) access_by_key(b, KIND_INT, dispatch.otherwise);
  if (state & SAW_GENERIC && next_case(b, &dispatch))
    (node_is_megamorphic(b->node) ? access_megamorphically : translate_slow_path)(b);
  end_dispatch(b, &dispatch);
}
