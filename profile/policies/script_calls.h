// The calls of one plan, as the objects that a policy in SL gets.
#pragma once

#include "interp/engine.h"
#include "profile/plan.h"

typedef struct CallObjects {
  Engine *engine; // The policy's.
  Plan *plan;
  Value notes; // The object that all its calls have as `plan`.
  struct CallObject *by_object;
} CallObjects;

CallObjects call_objects_new(Engine *engine, Plan *plan);
// Always the same object for a call, with its properties brought up to date.
Value object_for_call(CallObjects *objects, Call *call);
// NULL for any other value.
Call *call_for_object(const CallObjects *objects, Value object);
// A property that is worked out only when it is read. As for Hooks.missing.
Value read_costly_property(CallObjects *objects, Value object, const char *name);
