// An object holds the cheap properties of its call. Reading a costly one finds nothing there, and
// comes here through the engine's hook for missing properties.
#include "profile/policies/script_calls.h"

#include "interp/suggest.h"
#include "interp/values/array.h"
#include "profile/policies/properties.h"

#include <uthash.h>

// This property is not in the table of properties.c, which holds only numbers and texts.
#define CHILDREN "children"

typedef struct CallObject {
  Value object;
  Call *call;
  UT_hash_handle hh;
} CallObject;

static Value text_value(Engine *engine, const char *text, size_t size) {
  return from_cell(intern(engine, text, size));
}

static void put(Engine *engine, Value object, const char *name, Value value) {
  write_property(engine, object, intern(engine, name, strlen(name)), value);
}

static Value words_value(Engine *engine, const char *text) {
  Value words = from_cell(array_new(0));
  for (size_t size; *text; text += size + (text[size] == ' ')) {
    size = strcspn(text, " ");
    array_push(engine, words, text_value(engine, text, size));
  }
  return words;
}

static Value property_value(const CallObjects *objects, const CallProperty *property, Call *call) {
  PropertyValue value = property->get(objects->plan, call);
  switch (property->type) {
  case PROPERTY_TEXT: return text_value(objects->engine, value.text, strlen(value.text));
  case PROPERTY_WORDS: return words_value(objects->engine, value.text);
  case PROPERTY_FLOAT: return from_float(value.number);
  default: return from_int((int64_t)value.number);
  }
}

CallObjects call_objects_new(Engine *engine, Plan *plan) {
  return (CallObjects){engine, plan, keep_value(object_new(MAX_OBJECT_CAPACITY, 0)), NULL};
}

Value object_for_call(CallObjects *objects, Call *call) {
  if (!call->object) {
    CallObject *entry = call->object = NEW(CallObject);
    entry->object = keep_value(object_new(MAX_OBJECT_CAPACITY, 0));
    entry->call = call;
    HASH_ADD(hh, objects->by_object, object, sizeof(Value), entry);
  }
  Value object = call->object->object;
  for (int i = 0; i < call_property_count; i++) {
    const CallProperty *property = &call_properties[i];
    if (!property->needs_trial)
      put(objects->engine, object, property->name, property_value(objects, property, call));
  }
  put(objects->engine, object, "plan", objects->notes);
  return object;
}

Call *call_for_object(const CallObjects *objects, Value object) {
  CallObject *entry;
  HASH_FIND(hh, objects->by_object, &object, sizeof(Value), entry);
  return entry ? entry->call : NULL;
}

static Value children_of(CallObjects *objects, Call *call) {
  Value children = from_cell(array_new(0));
  if (!plan_expand(objects->plan, call)) return children;
  FOR_EACH (child, call->children)
    if ((*child)->target) array_push(objects->engine, children, object_for_call(objects, *child));
  return children;
}

static const char *nearest_property(const char *wanted) {
  LIST(const char *) names = {0};
  for (int i = 0; i < call_property_count; i++)
    LIST_ADD(names, call_properties[i].name);
  LIST_ADD(names, CHILDREN);
  return nearest_name(wanted, names.items, names.count);
}

// Whether the object stands for a call, of this plan or of an earlier one.
static bool was_call(Engine *engine, Value object) {
  const char *mark = "calleeSites";
  return object_has(engine, as_object(object), text_value(engine, mark, strlen(mark))) ==
         VALUE_TRUE;
}

Value read_costly_property(CallObjects *objects, Value object, const char *name) {
  Call *call = call_for_object(objects, object);
  if (call && strcmp(name, CHILDREN) == 0) return children_of(objects, call);
  for (int i = 0; call && i < call_property_count; i++)
    if (strcmp(name, call_properties[i].name) == 0)
      return property_value(objects, &call_properties[i], call);
  const char *meant = was_call(objects->engine, object) ? nearest_property(name) : NULL;
  if (!meant) return VALUE_UNSET;
  if (strcmp(meant, name) != 0)
    return fail(objects->engine, "Undefined property: %s\nDid you mean %s?", name, meant);
  return fail(objects->engine,
              "Undefined property: %s\nA call has it only while its own plan is being made.", name);
}
