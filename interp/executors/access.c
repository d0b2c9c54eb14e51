// An optimization, which a first reading can skip: fast executors for properties and elements.
// They probe the inline caches that shape_cache.c fills, and hand a miss to perform().
#include "interp/executors/executors.h"
#include "interp/objects/lookups.h"
#include "interp/objects/prototype.h"
#include "interp/tree/allocation.h"
#include "interp/tree/cases.h"
#include "interp/tree/properties.h"
#include "interp/tree/shape_cache.h"

__attribute__((noinline)) static Value take_slow_path(Node *node, Frame *frame, Value receiver,
                                                      Value second, Value third) {
  return perform(node, frame, (Value[]){receiver, second, third});
}

ALWAYS_INLINE const ShapeEntry *find_shape_entry(const Node *node, Value receiver) {
  if (UNLIKELY(!is_cell(receiver))) return NULL;
  const ShapeCache *cache = node->property.cache;
  if (LIKELY(cache->entries[0].shape == shape_of(receiver))) return cache->entries;
  for (int i = 1; i < cache->count; i++)
    if (cache->entries[i].shape == shape_of(receiver)) return &cache->entries[i];
  return NULL;
}

__attribute__((noinline)) static Value read_uncached(Node *node, Frame *frame, Value receiver) {
  if (!node_is_megamorphic(node)) return take_slow_path(node, frame, receiver, 0, 0);
  Engine *engine = frame->target->engine;
  Value value =
      read_megamorphic(engine, receiver, node->property.name, node_selector(engine, node));
  if (value == VALUE_FAILED) throw_failure(engine, frame, node);
  return value;
}

ALWAYS_INLINE Value read_through_cache(Node *node, Frame *frame, Value receiver) {
  const ShapeEntry *entry = find_shape_entry(node, receiver);
  if (UNLIKELY(!entry)) return read_uncached(node, frame, receiver);
  if (entry->method) return entry->method;
  return read_field(entry->holder ? prototype_object(entry->holder) : as_object(receiver),
                    entry->location);
}

Value read_cached_property(Node *node, Frame *frame, Value receiver) {
  return read_through_cache(node, frame, receiver);
}

Value execute_read_inherited(Node *node, Frame *frame) {
  return read_through_cache(node, frame, evaluate(node->children[0], frame));
}

Value execute_read_slot(Node *node, Frame *frame) {
  return read_slot(node, frame);
}

static Value execute_read_float_slot(Node *node, Frame *frame) {
  Value receiver = frame->slots[node->property.variable];
  if (UNLIKELY(!has_shape(receiver, node->property.shape)))
    return read_cached_property(node, frame, receiver);
  return read_field(as_object(receiver), (Location){(int16_t)node->property.slot, -1, true, NULL});
}

static Value execute_read_property(Node *node, Frame *frame) {
  Value receiver = evaluate(node->children[0], frame);
  if (has_shape(receiver, node->property.shape))
    return as_object(receiver)->slots[node->property.slot];
  return read_cached_property(node, frame, receiver);
}

ALWAYS_INLINE Value write_cached_property(Node *node, Frame *frame) {
  Value receiver = evaluate(node->children[0], frame), value = evaluate(node->children[1], frame);
  const ShapeEntry *entry = find_shape_entry(node, receiver);
  if (UNLIKELY(!entry || !field_allows(entry->location.field, value)))
    return take_slow_path(node, frame, receiver, value, 0);
  Object *object = as_object(receiver);
  if (entry->next_shape) {
    if (UNLIKELY(entry->location.slot >= object->capacity || is_roomy(object)))
      return take_slow_path(node, frame, receiver, value, 0);
    object->shape = entry->next_shape;
  }
  write_field(object, entry->location, value);
  return value;
}

// The element that a case in the node's state reaches, or NULL.
ALWAYS_INLINE Value *find_element(const Node *node, Value receiver, Value key) {
  if (LIKELY(is_array(receiver) && node->state & SAW_ARRAY))
    return LIKELY(is_in_bounds(receiver, key)) ? &as_array(receiver)->elements[as_int(key)] : NULL;
  const ShapeEntry *entry = node->state & SAW_SHAPE ? find_shape_entry(node, receiver) : NULL;
  if (!entry) return NULL;
  Value elements = *object_field(as_object(receiver), entry->location);
  if (!is_in_bounds(elements, key)) return NULL;
  Value *element = &as_array(elements)->elements[as_int(key)];
  return *element == VALUE_UNSET ? NULL : element;
}

ALWAYS_INLINE Value *find_float(const Node *node, Value receiver, Value key) {
  bool is_found =
      node->state & SAW_FLOAT_ARRAY && is_array(receiver) && is_in_float_bounds(receiver, key);
  return is_found ? &as_array(receiver)->elements[as_int(key)] : NULL;
}

ALWAYS_INLINE Value read_element(Node *node, Frame *frame, Value receiver, Value key) {
  Value *element = find_element(node, receiver, key);
  if (LIKELY(element)) return *element;
  element = find_float(node, receiver, key);
  return element ? from_bits(true, *element) : take_slow_path(node, frame, receiver, key, 0);
}

static Value execute_read_index(Node *node, Frame *frame) {
  Value receiver = evaluate(node->children[0], frame);
  return read_element(node, frame, receiver, evaluate(node->children[1], frame));
}

static Value execute_read_index_of_locals(Node *node, Frame *frame) {
  return read_element(node, frame, frame->slots[node->children[0]->slot],
                      frame->slots[node->children[1]->slot]);
}

ALWAYS_INLINE Value write_element(Node *node, Frame *frame) {
  Value receiver = evaluate(node->children[0], frame), key = evaluate(node->children[1], frame);
  Value value = evaluate(node->children[2], frame);
  Value *element = find_element(node, receiver, key);
  if (LIKELY(element)) {
    if (!is_array(receiver)) return store_value(element, value);
    profile_element(node, frame, value);
    *element = value;
    note_element_store(as_array(receiver), key, value);
    return value;
  }
  element = is_float(value) ? find_float(node, receiver, key) : NULL;
  if (!element) return take_slow_path(node, frame, receiver, key, value);
  *element = to_bits(true, value);
  return value;
}

static Value execute_property_statement(Node *statement, Frame *frame) {
  write_cached_property(statement->children[0], frame);
  return execute_next(statement, frame);
}

static Value execute_element_statement(Node *statement, Frame *frame) {
  write_element(statement->children[0], frame);
  return execute_next(statement, frame);
}

static bool has_fast_case(const Node *node) {
  return node->state & (SAW_SHAPE | SAW_ARRAY | SAW_FLOAT_ARRAY);
}

// Copies the first entry into the node, if it is a slot in the object's own cell.
static Executor property_read_executor(Node *node) {
  const ShapeEntry *first = node->property.cache->entries;
  if (first->holder) return execute_read_inherited;
  const Node *receiver = node->children[0];
  bool is_of_variable = receiver->kind == NODE_READ_LOCAL && receiver->slot <= UINT16_MAX;
  bool is_plain = first->location.spilled < 0 && (is_of_variable || !first->location.is_unboxed);
  node->property.shape = is_plain ? first->shape : UINT32_MAX;
  node->property.slot = (uint16_t)first->location.slot;
  if (!is_of_variable) return execute_read_property;
  node->property.variable = (uint16_t)receiver->slot;
  return first->location.is_unboxed ? execute_read_float_slot : execute_read_slot;
}

// A write has a fast executor only as a whole statement, below. Within an expression it is rare.
Executor access_executor(Node *node) {
  if (!has_fast_case(node)) return NULL;
  if (node->kind == NODE_READ_PROPERTY) return property_read_executor(node);
  if (node->kind != NODE_READ_INDEX) return NULL;
  bool has_locals =
      node->children[0]->kind == NODE_READ_LOCAL && node->children[1]->kind == NODE_READ_LOCAL;
  return has_locals ? execute_read_index_of_locals : execute_read_index;
}

Executor fused_write_executor(const Node *statement) {
  if (statement->kind != NODE_EXPRESSION || !has_fast_case(statement->children[0])) return NULL;
  NodeKind kind = statement->children[0]->kind;
  return kind == NODE_WRITE_PROPERTY ? execute_property_statement
         : kind == NODE_WRITE_INDEX  ? execute_element_statement
                                     : NULL;
}
