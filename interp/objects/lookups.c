// Filling and probing the megamorphic cache; see lookups.h.
#include "interp/objects/lookups.h"

#include "interp/objects/prototype.h"
#include "interp/objects/shape.h"

typedef struct Lookups {
  Dictionary *selectors; // By name or, for writes, by the name's selector and the kinds.
  CachedLookup *table;
  bool has_inherited;
} Lookups;

static void empty_table(Lookups *lookups) {
  memset(lookups->table, 0, LOOKUP_COUNT * sizeof(CachedLookup));
  lookups->has_inherited = false;
}

static uint32_t number_of(Engine *engine, Value key) {
  Lookups *lookups = engine->shapes->lookups;
  if (!lookups) {
    lookups = NEW(Lookups);
    *lookups = (Lookups){keep_cell(dictionary_new()),
                         allocate_plain(LOOKUP_COUNT * sizeof(CachedLookup)), 0};
    empty_table(engine->shapes->lookups = lookups);
  }
  Dictionary *selectors = lookups->selectors;
  const Value *number = dictionary_find(selectors, key);
  if (!number) number = dictionary_add(selectors, key, from_int(selectors->entries.count + 1));
  return (uint32_t)as_int(*number);
}

uint32_t selector_of(Engine *engine, String *name) {
  return number_of(engine, from_cell(name));
}

uint32_t write_selector_of(Engine *engine, String *name, unsigned kinds) {
  return number_of(engine, from_int((int64_t)selector_of(engine, name) * (KIND_ANY + 1) + kinds));
}

CachedLookup *cached_lookups(const Engine *engine) {
  return engine->shapes->lookups->table;
}

void forget_lookups(Engine *engine) {
  Lookups *lookups = engine->shapes->lookups;
  if (lookups && lookups->has_inherited) empty_table(lookups);
}

static void add_lookup(Engine *engine, Value receiver, uint32_t selector, Location location,
                       const Prototype *holder) {
  if (!holder && location.spilled >= 0) return;
  Value *place = object_field(holder ? prototype_object(holder) : as_object(receiver), location);
  cached_lookups(engine)[lookup_index(selector, shape_of(receiver))] =
      (CachedLookup){lookup_key(selector, lookup_form(location, holder), shape_of(receiver)),
                     (uintptr_t)place - (holder ? 0 : receiver)};
  engine->shapes->lookups->has_inherited |= holder != NULL;
}

void cache_overwrite(Engine *engine, Value receiver, String *name, uint32_t selector,
                     unsigned kinds) {
  Location location = shape_find(engine, shape_of(receiver), name);
  if (location.slot >= 0 && location.field->is_overwritten && !(kinds & ~location.field->kinds))
    add_lookup(engine, receiver, selector, location, NULL);
}

static void cache_read(Engine *engine, Value receiver, String *name, uint32_t selector) {
  Prototype *holder;
  Location location = shape_find_inherited(engine, shape_of(receiver), name, &holder);
  if (location.slot >= 0) add_lookup(engine, receiver, selector, location, holder);
}

Value read_megamorphic(Engine *engine, Value receiver, String *name, uint32_t selector) {
  if (!is_cell(receiver)) return read_property(engine, receiver, name);
  const CachedLookup *lookup = &cached_lookups(engine)[lookup_index(selector, shape_of(receiver))];
  LookupForm form = (lookup->key >> 32) % LOOKUP_FORM_COUNT;
  if (UNLIKELY(lookup->key != lookup_key(selector, form, shape_of(receiver)))) {
    cache_read(engine, receiver, name, selector);
    return read_property(engine, receiver, name);
  }
  uintptr_t address = lookup->place + (form & LOOKUP_INHERITED ? 0 : receiver);
  return from_bits(form & LOOKUP_UNBOXED, *(const Value *)address);
}
