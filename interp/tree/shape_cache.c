// Filling a node's shape cache, and keeping it true as the fields in it learn; see field.h.
#include "interp/tree/shape_cache.h"

#include "interp/objects/lookups.h"
#include "interp/objects/prototype.h"
#include "interp/objects/shape.h"
#include "interp/tree/cases.h"
#include "interp/tree/execute.h"

// An executor tries the first entry without counting them, and may outlast the last.
static const ShapeEntry no_entry = {.shape = UINT32_MAX};

// Only sets that one or two instructions can test.
static unsigned settle(unsigned kinds) {
  unsigned alone = KIND_INT | KIND_BOOL | KIND_NULL | KIND_STRING | KIND_FUNCTION | KIND_ARRAY;
  if (__builtin_popcount(kinds) == 1 && kinds & alone) return kinds;
  return kinds & ~(KIND_CELL | KIND_NULL) ? KIND_VALUE : kinds | KIND_CELL;
}

Field *field_new(Value first, Prototype *owner) {
  Field *field = NEW(Field);
  field->owner = owner;
  field->is_unboxed = is_float(first);
  field->kinds = field->is_unboxed ? KIND_ANY_FLOAT : settle(kind_of(first));
  return field;
}

static ShapeEntry look_up_entry(Engine *engine, const Node *node, ShapeId shape, Value written) {
  String *name = node->property.name;
  ShapeEntry entry = {.shape = shape};
  entry.location = !name ? shape_find_elements(engine, shape)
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

typedef LIST(TraceEntry) Watchers;

// Holds on to them, since a rewrite allocates.
static Watchers live_watchers(const WeakList *watchers) {
  Watchers live = {0};
  FOR_EACH (watcher, *watchers)
    if ((*watcher)->cell) LIST_ADD(live, (TraceEntry){(*watcher)->cell, (*watcher)->part});
  return live;
}

static const char *tell_change(const TraceEntry *watcher, const Prototype *holder,
                               const char *change) {
  return format_text("%s.%s was %s", prototype_name(watcher->target->engine, holder),
                     watcher->node->property.name->bytes, change);
}

static Rewrite begin_widening(const TraceEntry *watcher, const Field *field, bool overwrites) {
  Rewrite rewrite = begin_rewrite(watcher->target, watcher->node, NULL, 0);
  if (overwrites && field->owner) rewrite.reason = tell_change(watcher, field->owner, "replaced");
  return rewrite;
}

static void forget_methods(ShapeCache *cache, const Field *field) {
  for (ShapeEntry *entry = cache->entries; entry < cache->entries + cache->count; entry++)
    if (entry->location.field == field) entry->method = 0;
}

void widen_field(Field *field, Value value, bool overwrites) {
  Watchers watchers = live_watchers(&field->watchers);
  LIST(Rewrite) rewrites = {0};
  FOR_EACH (watcher, watchers) {
    forget_methods(watcher->node->property.cache, field);
    LIST_ADD(rewrites, begin_widening(watcher, field, overwrites));
  }
  if (!field->is_unboxed) field->kinds = settle(field->kinds | kind_of(value));
  field->is_overwritten |= overwrites;
  FOR_EACH (rewrite, rewrites)
    end_rewrite(rewrite);
}

static void join(WeakList *watchers, Target *target, Node *node) {
  if (!watchers->count || watchers->items[watchers->count - 1]->part != node)
    weak_list_add(watchers, weak_new(target, node));
}

// An entry relies on its field, and on each prototype from the receiver up to the holder.
static void watch(const ShapeEntry *entry, Target *target, Node *node) {
  Field *field = entry->location.field;
  if (field->kinds != KIND_VALUE || !field->is_overwritten) join(&field->watchers, target, node);
  Prototype *prototype = shape_owner(target->engine, entry->shape);
  if (prototype) join(&prototype->watchers, target, node);
  for (ShapeId shape = entry->shape; entry->holder && prototype != entry->holder;
       shape = prototype_object(prototype)->shape) {
    prototype = shape_inherits(target->engine, shape);
    join(&prototype->watchers, target, node);
  }
}

static bool is_same_entry(const ShapeEntry *one, const ShapeEntry *other) {
  return one->shape == other->shape && one->holder == other->holder &&
         one->location.slot == other->location.slot &&
         one->location.spilled == other->location.spilled &&
         one->location.field == other->location.field;
}

static const char *tell_new_shape(const TraceEntry *watcher, const Prototype *changed) {
  return format_text("%s changed its shape", prototype_name(watcher->target->engine, changed));
}

// Returns false if the entry had to go.
static bool refresh_entry(const TraceEntry *watcher, ShapeEntry *entry, const Prototype *changed) {
  Engine *engine = watcher->target->engine;
  Node *node = watcher->node;
  if (entry->next_shape) return true;
  bool is_own = shape_owner(engine, entry->shape) == changed;
  if (!is_own && !entry->holder) return true;
  ShapeEntry fresh = look_up_entry(
      engine, node, is_own ? prototype_object(changed)->shape : entry->shape, VALUE_NULL);
  if (is_same_entry(entry, &fresh)) return true;

  Rewrite rewrite = begin_rewrite(watcher->target, node, NULL, 0);
  bool is_found = fresh.location.slot >= 0;
  if (is_found && fresh.holder != entry->holder)
    rewrite.reason = format_text("%s by %s", tell_change(watcher, entry->holder, "shadowed"),
                                 prototype_name(engine, changed));
  else
    rewrite.reason = tell_new_shape(watcher, changed);
  ShapeCache *cache = node->property.cache;
  *entry = is_found ? fresh : cache->entries[--cache->count];
  if (!cache->count) {
    node->state &= ~SAW_SHAPE;
    cache->entries[0] = no_entry;
  }
  end_rewrite(&rewrite);
  if (is_found) watch(entry, watcher->target, node);
  return is_found;
}

// Throws away the code that was compiled with entries that the node does not have itself.
static void recall_loans(const TraceEntry *watcher, const Prototype *changed) {
  ShapeCache *cache = watcher->node->property.cache;
  if (!cache->has_lent) return;
  cache->has_lent = false;
  Rewrite rewrite = begin_rewrite(watcher->target, watcher->node, NULL, 0);
  if (changed) rewrite.reason = tell_new_shape(watcher, changed);
  end_rewrite(&rewrite);
}

void refresh_watchers(Prototype *prototype) {
  Watchers watchers = live_watchers(&prototype->watchers);
  FOR_EACH (watcher, watchers) {
    ShapeCache *cache = watcher->node->property.cache;
    for (int i = 0; i < cache->count;)
      i += refresh_entry(watcher, &cache->entries[i], prototype);
    recall_loans(watcher, prototype);
  }
}

void retire_field(Field *field) {
  Watchers watchers = live_watchers(&field->watchers);
  FOR_EACH (watcher, watchers) {
    ShapeCache *cache = watcher->node->property.cache;
    for (ShapeEntry *entry = cache->entries; entry < cache->entries + cache->count; entry++) {
      if (!entry->next_shape || entry->location.field != field) continue;
      Rewrite rewrite = begin_rewrite(watcher->target, watcher->node, NULL, 0);
      *entry = look_up_entry(watcher->target->engine, watcher->node, entry->shape, from_float(0));
      watch(entry, watcher->target, watcher->node);
      end_rewrite(&rewrite);
    }
    if (watcher->node->kind == NODE_WRITE_PROPERTY) recall_loans(watcher, NULL);
  }
}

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

// The shapes keep the fields and the prototypes alive.
static ShapeCache *resize_cache(Node *node, size_t capacity) {
  ShapeCache *cache = allocate_plain(sizeof(ShapeCache) + capacity * sizeof(ShapeEntry));
  const ShapeCache *old = node->property.cache;
  *cache = old ? *old : (ShapeCache){0};
  cache->entries[0] = old ? old->entries[0] : no_entry;
  return node->property.cache = cache;
}

static ShapeCache *cache_of(Node *node) {
  return node->property.cache ? node->property.cache : resize_cache(node, 1);
}

uint32_t node_selector(Engine *engine, Node *node) {
  ShapeCache *cache = cache_of(node);
  if (!cache->selector) cache->selector = selector_of(engine, node->property.name);
  return cache->selector;
}

static ShapeEntry *cached_entry(const Node *node, ShapeId shape) {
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
  cache = cache_of(node)->count == 1 ? resize_cache(node, MAX_CACHED_SHAPES) : cache_of(node);
  cache->entries[cache->count++] = entry;
  node->state |= SAW_SHAPE;
  end_rewrite(&rewrite);
  if (node->property.name) watch(&entry, target, node);
  return true;
}

// Finds only what the interpreter has done before, so that compiling makes no shape.
static ShapeEntry find_proven_write(Engine *engine, String *name, ShapeId shape) {
  ShapeEntry entry = {.shape = shape, .location = shape_find(engine, shape, name)};
  if (entry.location.slot >= 0) {
    if (!entry.location.field->is_overwritten) entry.location.slot = -1;
  } else if (shape_with_id(engine, shape)->store_slot < 0 && !shape_owner(engine, shape)) {
    entry.next_shape = shape_existing_child(engine, shape, from_cell(name));
    entry.location = shape_find(engine, entry.next_shape, name);
  }
  return entry;
}

bool find_uncached_entry(Engine *engine, const Node *node, ShapeId shape, ShapeEntry *entry) {
  *entry = node->kind == NODE_READ_PROPERTY ? look_up_entry(engine, node, shape, VALUE_NULL)
                                            : find_proven_write(engine, node->property.name, shape);
  return entry->location.slot >= 0;
}

void lend_entry(Target *target, Node *node, const ShapeEntry *entry) {
  cache_of(node)->has_lent = true;
  watch(entry, target, node);
}

bool has_stable_shape(const Engine *engine, const Node *node, ShapeId id) {
  return cached_entry(node, id) && shape_with_id(engine, id)->is_stable;
}

void rely_on_shape(Target *target, Node *node, ShapeId id) {
  ShapeEntry *entry = cached_entry(node, id);
  if (!entry->is_relied_on) join(&target->engine->shapes->all.items[id].watchers, target, node);
  entry->is_relied_on = true;
}

void destabilize_shape(Engine *engine, ShapeId id) {
  Shape *shape = &engine->shapes->all.items[id];
  Watchers watchers = live_watchers(&shape->watchers);
  shape->is_stable = false;
  shape->watchers = (WeakList){0};
  FOR_EACH (watcher, watchers) {
    Rewrite rewrite = begin_rewrite(watcher->target, watcher->node, NULL, 0);
    rewrite.reason = format_text("an object changed its shape from %s", shape_describe(engine, id));
    end_rewrite(&rewrite);
  }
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
