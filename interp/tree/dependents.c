// Recording what nodes depend on, and rewriting them when it changes; see dependents.h.
#include "interp/tree/dependents.h"

#include "interp/objects/prototype.h"
#include "interp/tree/execute.h"
#include "interp/tree/shape_cache.h"

static void add_dependent(WeakList *dependents, Target *target, Node *node) {
  if (!dependents->count || dependents->items[dependents->count - 1]->part != node)
    weak_list_add(dependents, weak_new(target, node));
}

void depend_on_entry(Target *target, Node *node, const ShapeEntry *entry) {
  Field *field = entry->location.field;
  if (field->kinds != KIND_VALUE || !field->is_overwritten)
    add_dependent(&field->dependents, target, node);
  Prototype *prototype = shape_owner(target->engine, entry->shape);
  if (prototype) add_dependent(&prototype->dependents, target, node);
  for (ShapeId shape = entry->shape; entry->holder && prototype != entry->holder;
       shape = prototype_object(prototype)->shape) {
    prototype = shape_inherits(target->engine, shape);
    add_dependent(&prototype->dependents, target, node);
  }
}

// Finds only what the interpreter has done before, so that compiling makes no shape.
static ShapeEntry find_proven_write(Engine *engine, String *name, ShapeId shape) {
  ShapeEntry entry = {.shape = shape, .location = shape_find(engine, shape, name)};
  if (entry.location.slot >= 0) {
    if (!entry.location.field->is_overwritten) entry.location.slot = -1;
  } else if (shape_with_id(engine, shape)->store_slot < 0 && !shape_owner(engine, shape)) {
    entry.next_shape = shape_find_transition(engine, shape, from_cell(name));
    entry.location = shape_find(engine, entry.next_shape, name);
  }
  return entry;
}

bool find_uncached_entry(Engine *engine, const Node *node, ShapeId shape, ShapeEntry *entry) {
  *entry = node->kind == NODE_READ_PROPERTY ? look_up_entry(engine, node, shape, VALUE_NULL)
                                            : find_proven_write(engine, node->property.name, shape);
  return entry->location.slot >= 0;
}

void depend_on_uncached_entry(Target *target, Node *node, const ShapeEntry *entry) {
  shape_cache_of(node)->has_uncached_uses = true;
  depend_on_entry(target, node, entry);
}

bool has_stable_shape(const Engine *engine, const Node *node, ShapeId id) {
  return cached_entry(node, id) && shape_with_id(engine, id)->is_stable;
}

void rely_on_shape(Target *target, Node *node, ShapeId id) {
  ShapeEntry *entry = cached_entry(node, id);
  if (!entry->is_relied_on)
    add_dependent(&target->engine->shapes->all.items[id].dependents, target, node);
  entry->is_relied_on = true;
}

typedef struct Dependent {
  Target *target;
  Node *node;
} Dependent;

typedef LIST(Dependent) Dependents;

// A strong copy, since a rewrite allocates and may add to the list.
static Dependents live_dependents(const WeakList *list) {
  Dependents live = {0};
  FOR_EACH (weak, *list)
    if ((*weak)->cell) LIST_ADD(live, (Dependent){(*weak)->cell, (*weak)->part});
  return live;
}

// The reason, which may be NULL, is for the traces.
static Rewrite begin_because(const Dependent *dependent, const char *reason) {
  Rewrite rewrite = begin_rewrite(dependent->target, dependent->node, NULL, 0);
  rewrite.reason = reason;
  return rewrite;
}

static const char *describe_change(const Dependent *dependent, const Prototype *holder,
                                   const char *change) {
  return format_text("%s.%s was %s", prototype_name(dependent->target->engine, holder),
                     dependent->node->property.name->bytes, change);
}

static const char *describe_new_shape(const Dependent *dependent, const Prototype *changed) {
  return format_text("%s changed its shape", prototype_name(dependent->target->engine, changed));
}

Rewrites begin_field_rewrites(const Field *field, bool overwrites) {
  Dependents dependents = live_dependents(&field->dependents);
  Rewrites rewrites = {0};
  FOR_EACH (dependent, dependents) {
    ShapeCache *cache = dependent->node->property.cache;
    for (ShapeEntry *entry = cache->entries; entry < cache->entries + cache->count; entry++)
      if (entry->location.field == field) entry->method = 0;
    const char *reason =
        overwrites && field->owner ? describe_change(dependent, field->owner, "replaced") : NULL;
    LIST_ADD(rewrites, begin_because(dependent, reason));
  }
  return rewrites;
}

// The node does not know which uncached entries its compiled code has used, so any change counts.
static void rewrite_for_uncached_entries(const Dependent *dependent, const Prototype *changed) {
  ShapeCache *cache = dependent->node->property.cache;
  if (!cache->has_uncached_uses) return;
  cache->has_uncached_uses = false;
  Rewrite rewrite =
      begin_because(dependent, changed ? describe_new_shape(dependent, changed) : NULL);
  end_rewrite(&rewrite);
}

void rewrite_for_retired_field(const Field *field) {
  Dependents dependents = live_dependents(&field->dependents);
  FOR_EACH (dependent, dependents) {
    Node *node = dependent->node;
    ShapeCache *cache = node->property.cache;
    for (ShapeEntry *entry = cache->entries; entry < cache->entries + cache->count; entry++) {
      if (!entry->next_shape || entry->location.field != field) continue;
      Rewrite rewrite = begin_because(dependent, NULL);
      *entry = look_up_entry(dependent->target->engine, node, entry->shape, from_float(0));
      depend_on_entry(dependent->target, node, entry);
      end_rewrite(&rewrite);
    }
    if (node->kind == NODE_WRITE_PROPERTY) rewrite_for_uncached_entries(dependent, NULL);
  }
}

static bool is_same_entry(const ShapeEntry *one, const ShapeEntry *other) {
  return one->shape == other->shape && one->holder == other->holder &&
         one->location.slot == other->location.slot &&
         one->location.spilled == other->location.spilled &&
         one->location.field == other->location.field;
}

// Looks the property up again. Returns false if the entry had to go.
static bool refresh_entry(const Dependent *dependent, ShapeEntry *entry, const Prototype *changed) {
  Engine *engine = dependent->target->engine;
  Node *node = dependent->node;
  bool is_own = shape_owner(engine, entry->shape) == changed;
  if (entry->next_shape || (!is_own && !entry->holder)) return true;
  ShapeEntry fresh = look_up_entry(
      engine, node, is_own ? prototype_object(changed)->shape : entry->shape, VALUE_NULL);
  if (is_same_entry(entry, &fresh)) return true;

  bool is_found = fresh.location.slot >= 0;
  const char *reason = describe_new_shape(dependent, changed);
  if (is_found && fresh.holder != entry->holder)
    reason = format_text("%s by %s", describe_change(dependent, entry->holder, "shadowed"),
                         prototype_name(engine, changed));
  Rewrite rewrite = begin_because(dependent, reason);
  if (is_found)
    *entry = fresh;
  else
    drop_entry(node, entry);
  end_rewrite(&rewrite);
  if (is_found) depend_on_entry(dependent->target, node, entry);
  return is_found;
}

void rewrite_for_prototype(Prototype *changed) {
  Dependents dependents = live_dependents(&changed->dependents);
  FOR_EACH (dependent, dependents) {
    ShapeCache *cache = dependent->node->property.cache;
    for (int i = 0; i < cache->count;)
      i += refresh_entry(dependent, &cache->entries[i], changed);
    rewrite_for_uncached_entries(dependent, changed);
  }
}

void rewrite_for_unstable_shape(Engine *engine, ShapeId id) {
  WeakList *list = &engine->shapes->all.items[id].dependents;
  Dependents dependents = live_dependents(list);
  *list = (WeakList){0};
  FOR_EACH (dependent, dependents) {
    Rewrite rewrite = begin_because(
        dependent, format_text("an object changed its shape from %s", shape_describe(engine, id)));
    end_rewrite(&rewrite);
  }
}
