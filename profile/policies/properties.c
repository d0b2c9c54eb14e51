// Each row of the table is a property's name, its type, and its value in terms of `plan` and
// `call`.
#include "profile/policies/properties.h"

#define PROPERTIES(X)                                     \
  X(callee, TEXT, target_name(call->target))              \
  X(caller, TEXT, target_name(call_caller(call)))         \
  X(root, TEXT, target_name(plan->root->target))          \
  X(line, INTEGER, call_position(call).line)              \
  X(column, INTEGER, call_position(call).column)          \
  X(size, INTEGER, call->size)                            \
  X(callerSize, INTEGER, call->parent->size)              \
  X(rootSize, INTEGER, plan->root->size)                  \
  X(used, INTEGER, plan->size - plan->root->size)         \
  X(count, INTEGER, call->count)                          \
  X(calleeCount, INTEGER, call->target->calls)            \
  X(calleeSites, INTEGER, call->target->caller_count)     \
  X(frequency, FLOAT, call->frequency)                    \
  X(localFrequency, FLOAT, call->local_frequency)         \
  X(depth, INTEGER, call->depth)                          \
  X(recursion, INTEGER, call->recursion)                  \
  X(loopDepth, INTEGER, call->loop_depth)                 \
  X(arguments, INTEGER, call->site->child_count - 1)      \
  X(constantArguments, INTEGER, call->constant_arguments) \
  X(siteCallees, INTEGER, call->site_callees)

#define AS_TEXT(value) .text = (value)
#define AS_INTEGER(value) .number = (double)(value)
#define AS_FLOAT(value) .number = (value)

#define X(name, type, value)                                \
  static PropertyValue get_##name(Plan *plan, Call *call) { \
    (void)plan, (void)call;                                 \
    return (PropertyValue){AS_##type(value)};               \
  }
PROPERTIES(X)
#undef X

const CallProperty call_properties[] = {
#define X(name, type, value) {#name, PROPERTY_##type, get_##name},
    PROPERTIES(X)
#undef X
};

const int call_property_count = sizeof call_properties / sizeof *call_properties;

const PropertyValue *read_call_properties(Plan *plan, Call *call) {
  PropertyValue *values = NEW_ARRAY(PropertyValue, call_property_count);
  for (int i = 0; i < call_property_count; i++)
    values[i] = call_properties[i].get(plan, call);
  return values;
}
