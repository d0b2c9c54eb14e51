// Filling the inline cache of a property or index node; see shape_cache.h.
#include "interp/tree/shape_cache.h"

#include "interp/objects/lookups.h"
#include "interp/objects/prototype.h"
#include "interp/tree/cases.h"
#include "interp/tree/dependents.h"
#include "interp/tree/execute.h"

// Matches no object. Executors try the first entry without looking at the count, even once it is 0.
static const ShapeEntry no_entry = {.shape = UINT32_MAX};

ShapeEntry look_up_entry(Engine *engine, const Node *node, ShapeId shape, Value written) {
  String *name = node->property.name;
  ShapeEntry entry = {.shape = shape};
  entry.location = !name ? shape_with_id(engine, shape)->elements
                   : node->kind == NODE_READ_PROPERTY
                       ? shape_find_inherited(engine, shape, name, &entry.holder)
                       : shape_find(engine, shape, name);
  if (entry.location.slot >= 0 && entry.holder && !entry.location.field->is_overwritten) {
    Value inherited = read_field(prototype_object(entry.holder), entry.location);
    if (is_function(inherited)) entry.method = inherited;
  }
  if (entry.location.slot >= 0 || node->kind != NODE_WRITE_PROPERTY) return entry;
  entry.next_shape = shape_after_adding(engine, shape, name, written);
  if (entry.next_shape) entry.location = shape_find(engine, entry.next_shape, name);
  return entry;
}

// The right shape is not always enough: the object may be full, or the element missing.
static bool entry_serves(const Node *node, const ShapeEntry *entry, const Value *operands) {
  Object *object = as_object(operands[0]);
  if (entry->location.slot < 0) return false;
  if (entry->holder) return true;
  if (entry->location.slot >= object->capacity) return false;
  bool overwrites = node->kind == NODE_WRITE_PROPERTY && !entry->next_shape;
  if (node->property.name)
    return !overwrites || !entry->location.is_unboxed || is_float(operands[1]);
  Value elements = read_field(object, entry->location);
  return is_in_bounds(elements, operands[1]) &&
         as_array(elements)->elements[as_int(operands[1])] != VALUE_UNSET;
}

// The collector does not scan a cache, since the shapes keep its fields and prototypes alive.
static ShapeCache *cache_with_room(Node *node) {
  ShapeCache *old = node->property.cache;
  ShapeCache *cache = GROW_CACHE(old, MAX_CACHED_SHAPES, allocate_plain);
  if (!old) cache->entries[0] = no_entry;
  return node->property.cache = cache;
}

ShapeCache *shape_cache_of(Node *node) {
  return node->property.cache ? node->property.cache : cache_with_room(node);
}

uint32_t node_selector(Engine *engine, Node *node) {
  ShapeCache *cache = shape_cache_of(node);
  if (!cache->selector) cache->selector = selector_of(engine, node->property.name);
  return cache->selector;
}

ShapeEntry *cached_entry(const Node *node, ShapeId shape) {
  ShapeCache *cache = node->property.cache;
  for (int i = 0; cache && i < cache->count; i++)
    if (cache->entries[i].shape == shape) return &cache->entries[i];
  return NULL;
}

bool cache_shape(Target *target, Node *node, const Value *operands) {
  ShapeId shape = shape_of(operands[0]);
  ShapeCache *cache = node->property.cache;
  const ShapeEntry *cached = cached_entry(node, shape);
  if (cached) return entry_serves(node, cached, operands);
  if (cache && cache->count == MAX_CACHED_SHAPES) return false;
  ShapeEntry entry = look_up_entry(target->engine, node, shape, operands[node->child_count - 1]);
  if (!entry_serves(node, &entry, operands)) return false;

  Rewrite rewrite = begin_rewrite(target, node, operands, (int)node->child_count);
  cache = cache_with_room(node);
  cache->entries[cache->count++] = entry;
  node->state |= SAW_SHAPE;
  end_rewrite(&rewrite);
  if (node->property.name) depend_on_entry(target, node, &entry);
  return true;
}

void drop_entry(Node *node, ShapeEntry *entry) {
  ShapeCache *cache = node->property.cache;
  *entry = cache->entries[--cache->count];
  if (cache->count) return;
  node->state &= ~SAW_SHAPE;
  cache->entries[0] = no_entry;
}

static const char *describe_kinds(unsigned kinds) {
  switch (kinds) {
  case KIND_INT: return "ints";
  case KIND_ANY_FLOAT: return "floats";
  case KIND_BOOL: return "booleans";
  case KIND_NULL: return "null";
  case KIND_STRING: return "strings";
  case KIND_FUNCTION: return "functions";
  case KIND_ARRAY: return "arrays";
  case KIND_CELL: return "references";
  case KIND_CELL | KIND_NULL: return "references or null";
  default: return "anything";
  }
}

const char *describe_shape_cache(const Node *node) {
  const ShapeCache *cache = node->property.cache;
  const char *text = format_text("%d shape%s", cache->count, cache->count == 1 ? "" : "s");
  if (!node->property.name) return text;
  unsigned kinds = 0;
  bool is_overwritten = false, is_inherited = false;
  for (int i = 0; i < cache->count; i++) {
    kinds |= cache->entries[i].location.field->kinds;
    is_overwritten |= cache->entries[i].location.field->is_overwritten;
    is_inherited |= cache->entries[i].holder != NULL;
  }
  return format_text("%s%s, holds %s%s", text, is_inherited ? ", inherited" : "",
                     describe_kinds(kinds), is_overwritten ? "" : ", set once");
}
