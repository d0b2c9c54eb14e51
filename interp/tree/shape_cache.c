// Filling a node's shape cache, and keeping it true as the fields in it learn; see field.h.
#include "interp/tree/shape_cache.h"

#include "interp/tree/cases.h"
#include "interp/tree/execute.h"

// Only sets that one or two instructions can test.
static unsigned settle(unsigned kinds) {
  unsigned alone = KIND_INT | KIND_BOOL | KIND_NULL | KIND_STRING | KIND_FUNCTION | KIND_ARRAY;
  if (__builtin_popcount(kinds) == 1 && kinds & alone) return kinds;
  return kinds & ~(KIND_CELL | KIND_NULL) ? KIND_VALUE : kinds | KIND_CELL;
}

Field *field_new(Value first) {
  Field *field = NEW(Field);
  field->is_unboxed = is_float(first);
  field->kinds = field->is_unboxed ? KIND_FLOAT | KIND_BOXED_FLOAT : settle(kind_of(first));
  return field;
}

static ShapeEntry look_up_entry(Engine *engine, const Node *node, ShapeId shape, Value written) {
  String *name = node->property.name;
  if (!name) return (ShapeEntry){shape, 0, shape_find_elements(engine, shape)};
  ShapeEntry entry = {shape, 0, shape_find(engine, shape, name)};
  if (entry.location.slot >= 0 || node->kind != NODE_WRITE_PROPERTY) return entry;
  entry.next_shape = shape_after_adding(engine, shape, name, written);
  if (entry.next_shape) entry.location = shape_find(engine, entry.next_shape, name);
  return entry;
}

typedef LIST(TraceEntry) Watchers;

// Holds on to them, since a rewrite allocates.
static Watchers live_watchers(const Field *field) {
  Watchers live = {0};
  FOR_EACH (watcher, field->watchers)
    if ((*watcher)->cell) LIST_ADD(live, (TraceEntry){(*watcher)->cell, (*watcher)->part});
  return live;
}

void widen_field(Field *field, Value value, bool overwrites) {
  Watchers watchers = live_watchers(field);
  LIST(Rewrite) rewrites = {0};
  FOR_EACH (watcher, watchers)
    LIST_ADD(rewrites, begin_rewrite(watcher->target, watcher->node, NULL, 0));
  if (!field->is_unboxed) field->kinds = settle(field->kinds | kind_of(value));
  field->is_overwritten |= overwrites;
  FOR_EACH (rewrite, rewrites)
    end_rewrite(rewrite);
}

static void watch(Field *field, Target *target, Node *node) {
  if (field->kinds == KIND_VALUE && field->is_overwritten) return;
  int count = field->watchers.count;
  if (!count || field->watchers.items[count - 1]->part != node)
    weak_list_add(&field->watchers, weak_new(target, node));
}

void retire_field(Field *field) {
  Watchers watchers = live_watchers(field);
  FOR_EACH (watcher, watchers) {
    ShapeCache *cache = watcher->node->property.cache;
    for (ShapeEntry *entry = cache->entries; entry < cache->entries + cache->count; entry++) {
      if (!entry->next_shape || entry->location.field != field) continue;
      Rewrite rewrite = begin_rewrite(watcher->target, watcher->node, NULL, 0);
      *entry = look_up_entry(watcher->target->engine, watcher->node, entry->shape, from_float(0));
      watch(entry->location.field, watcher->target, watcher->node);
      end_rewrite(&rewrite);
    }
  }
}

static bool entry_serves(const Node *node, const ShapeEntry *entry, const Value *operands) {
  Object *object = as_object(operands[0]);
  if (entry->location.slot < 0 || entry->location.slot >= object->capacity) return false;
  bool overwrites = node->kind == NODE_WRITE_PROPERTY && !entry->next_shape;
  if (node->property.name)
    return !overwrites || !entry->location.is_unboxed || is_float(operands[1]);
  Value elements = read_field(object, entry->location);
  return is_in_bounds(elements, operands[1]) &&
         as_array(elements)->elements[as_int(operands[1])] != VALUE_UNSET;
}

bool cache_shape(Target *target, Node *node, const Value *operands) {
  ShapeId shape = shape_of(operands[0]);
  ShapeCache *cache = node->property.cache;
  for (int i = 0; cache && i < cache->count; i++)
    if (cache->entries[i].shape == shape) return entry_serves(node, &cache->entries[i], operands);
  if (cache && cache->count == MAX_CACHED_SHAPES) return false;
  ShapeEntry entry = look_up_entry(target->engine, node, shape, operands[node->child_count - 1]);
  if (!entry_serves(node, &entry, operands)) return false;

  Rewrite rewrite = begin_rewrite(target, node, operands, (int)node->child_count);
  // The shapes keep the fields alive.
  if (!cache)
    cache = node->property.cache = memset(allocate_plain(sizeof *cache), 0, sizeof *cache);
  cache->entries[cache->count++] = entry;

  node->state |= SAW_SHAPE;
  end_rewrite(&rewrite);
  if (node->property.name) watch(entry.location.field, target, node);
  return true;
}

static const char *describe_kinds(unsigned kinds) {
  switch (kinds) {
  case KIND_INT: return "ints";
  case KIND_FLOAT | KIND_BOXED_FLOAT: return "floats";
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
  bool is_overwritten = false;
  for (int i = 0; i < cache->count; i++) {
    kinds |= cache->entries[i].location.field->kinds;
    is_overwritten |= cache->entries[i].location.field->is_overwritten;
  }
  return format_text("%s, holds %s%s", text, describe_kinds(kinds),
                     is_overwritten ? "" : ", set once");
}
