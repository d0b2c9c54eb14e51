// Fast executors for properties and elements: the inline caches.
#include "interp/tree/allocation.h"
#include "interp/tree/cases.h"
#include "interp/tree/execute.h"

__attribute__((noinline)) static Value perform_access(Node *node, Frame *frame, Value receiver,
                                                      Value second, Value third) {
  return perform(node, frame, (Value[]){receiver, second, third});
}

static inline const ShapeEntry *find_entry(const Node *node, Value receiver) {
  if (UNLIKELY(!is_cell(receiver))) return NULL;
  const ShapeEntry *entry = node->property.first;
  if (LIKELY(entry->shape == shape_of(receiver))) return entry;
  for (int i = 1; i < node->property.cache->count; i++)
    if (entry[i].shape == shape_of(receiver)) return &entry[i];
  return NULL;
}

ALWAYS_INLINE Value read_cached(Node *node, Frame *frame, Value receiver) {
  const ShapeEntry *entry = find_entry(node, receiver);
  if (UNLIKELY(!entry)) return perform_access(node, frame, receiver, 0, 0);
  return read_field(as_object(receiver), entry->location);
}

static Value execute_read_property(Node *node, Frame *frame) {
  return read_cached(node, frame, execute(node->children[0], frame));
}

static Value execute_read_property_of_local(Node *node, Frame *frame) {
  return read_cached(node, frame, frame->slots[node->children[0]->slot]);
}

static Value execute_write_property(Node *node, Frame *frame) {
  Value receiver = evaluate(node->children[0], frame), value = evaluate(node->children[1], frame);
  const ShapeEntry *entry = find_entry(node, receiver);
  if (UNLIKELY(!entry || !field_allows(entry->location.field, value)))
    return perform_access(node, frame, receiver, value, 0);
  Object *object = as_object(receiver);
  if (entry->next_shape) {
    if (UNLIKELY(entry->location.slot >= object->capacity || is_roomy(object)))
      return perform_access(node, frame, receiver, value, 0);
    object->shape = entry->next_shape;
  }
  *object_field(object, entry->location) = field_bits(entry->location.is_unboxed, value);
  return value;
}

// The element that a case in the node's state reaches, or NULL.
ALWAYS_INLINE Value *find_element(const Node *node, Value receiver, Value key) {
  if (node->state & SAW_ARRAY && is_array(receiver))
    return is_in_bounds(receiver, key) ? &as_array(receiver)->elements[as_int(key)] : NULL;
  const ShapeEntry *entry = node->state & SAW_SHAPE ? find_entry(node, receiver) : NULL;
  if (!entry) return NULL;
  Value elements = *object_field(as_object(receiver), entry->location);
  if (!is_in_bounds(elements, key)) return NULL;
  Value *element = &as_array(elements)->elements[as_int(key)];
  return *element == VALUE_UNSET ? NULL : element;
}

static Value execute_read_index(Node *node, Frame *frame) {
  Value receiver = evaluate(node->children[0], frame), key = evaluate(node->children[1], frame);
  Value *element = find_element(node, receiver, key);
  return LIKELY(element) ? *element : perform_access(node, frame, receiver, key, 0);
}

static Value execute_write_index(Node *node, Frame *frame) {
  Value receiver = evaluate(node->children[0], frame), key = evaluate(node->children[1], frame);
  Value value = evaluate(node->children[2], frame);
  Value *element = find_element(node, receiver, key);
  if (UNLIKELY(!element)) return perform_access(node, frame, receiver, key, value);
  return *element = value;
}

Executor access_executor(const Node *node) {
  if (!(node->state & (SAW_SHAPE | SAW_ARRAY))) return NULL;
  switch (node->kind) {
  case NODE_READ_PROPERTY:
    return node->children[0]->kind == NODE_READ_LOCAL ? execute_read_property_of_local
                                                      : execute_read_property;
  case NODE_WRITE_PROPERTY: return execute_write_property;
  case NODE_READ_INDEX: return execute_read_index;
  default: return execute_write_index;
  }
}
