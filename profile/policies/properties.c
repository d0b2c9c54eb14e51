// Each row of the table is a property's name, its type, what it costs to find, and its value in
// terms of `plan` and `call`.
#include "profile/policies/properties.h"

#include "interp/values/kind.h"
#include "profile/policies/arguments.h"
#include "profile/policies/trial.h"
#include "profile/sizes.h"

// The narrowest name that covers all these kinds.
static const char *name_of_kinds(unsigned kinds) {
  static const struct {
    unsigned kinds;
    const char *name;
  } names[] = {{KIND_INT, "int"},
               {KIND_ANY_FLOAT, "float"},
               {KIND_INT | KIND_BIG_INT | KIND_ANY_FLOAT, "number"},
               {KIND_BOOL, "boolean"},
               {KIND_NULL, "null"},
               {KIND_STRING, "string"},
               {KIND_FUNCTION, "function"},
               {KIND_ARRAY, "array"},
               {KIND_OBJECT, "object"}};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (!(kinds & ~names[i].kinds)) return names[i].name;
  return "any";
}

static const char *argument_kinds(Plan *plan, Call *call) {
  const unsigned *kinds = call_savings(plan, call)->argument_kinds;
  const char *text = "";
  for (uint32_t i = 0; i + 1 < call->site->child_count; i++)
    text = format_text("%s%s%s", text, i ? " " : "", name_of_kinds(kinds ? kinds[i] : KIND_ANY));
  return text;
}

enum { CHEAP = false, TRIAL = true }; // For `needs_trial`.

#define PROPERTIES(X)                                                                     \
  X(callee, TEXT, CHEAP, target_name(call->target))                                       \
  X(caller, TEXT, CHEAP, target_name(call_caller(call)))                                  \
  X(root, TEXT, CHEAP, target_name(plan->root->target))                                   \
  X(line, INTEGER, CHEAP, call_position(call).line)                                       \
  X(column, INTEGER, CHEAP, call_position(call).column)                                   \
  X(size, INTEGER, CHEAP, call->size)                                                     \
  X(callerSize, INTEGER, CHEAP, call->parent->size)                                       \
  X(rootSize, INTEGER, CHEAP, plan->root->size)                                           \
  X(used, INTEGER, CHEAP, plan->size - plan->root->size)                                  \
  X(calleeCompiledSize, INTEGER, CHEAP, compiled_size(call->target))                      \
  X(compiledNodes, INTEGER, CHEAP, plan->compiled_before)                                 \
  X(count, INTEGER, CHEAP, call->count)                                                   \
  X(calleeCount, INTEGER, CHEAP, call->target->calls)                                     \
  X(calleeSites, INTEGER, CHEAP, call->target->caller_count)                              \
  X(frequency, FLOAT, CHEAP, call->frequency)                                             \
  X(localFrequency, FLOAT, CHEAP, call->local_frequency)                                  \
  X(depth, INTEGER, CHEAP, call->depth)                                                   \
  X(recursion, INTEGER, CHEAP, call->recursion)                                           \
  X(loopDepth, INTEGER, CHEAP, call->loop_depth)                                          \
  X(arguments, INTEGER, CHEAP, call->site->child_count - 1)                               \
  X(constantArguments, INTEGER, CHEAP, count_arguments(plan, call, TRAIT_CONSTANT))       \
  X(freshArguments, INTEGER, CHEAP, count_arguments(plan, call, TRAIT_FRESH))             \
  X(closureArguments, INTEGER, CHEAP, count_arguments(plan, call, TRAIT_FUNCTION))        \
  X(freshResult, INTEGER, CHEAP, returns_fresh(plan, call))                               \
  X(siteCallees, INTEGER, CHEAP, call->site_callees)                                      \
  X(saved, INTEGER, TRIAL, total_overheads(call_savings(plan, call)->removed))            \
  X(savedChecks, INTEGER, TRIAL, call_savings(plan, call)->removed.checks)                \
  X(savedAllocations, INTEGER, TRIAL, call_savings(plan, call)->removed.allocations)      \
  X(savedBranches, INTEGER, TRIAL, call_savings(plan, call)->removed.branches)            \
  X(savedIndirectCalls, INTEGER, TRIAL, call_savings(plan, call)->removed.indirect_calls) \
  X(argumentKinds, WORDS, TRIAL, argument_kinds(plan, call))

#define AS_TEXT(value) .text = (value)
#define AS_WORDS(value) .text = (value)
#define AS_INTEGER(value) .number = (double)(value)
#define AS_FLOAT(value) .number = (value)

#define X(name, type, cost, value)                          \
  static PropertyValue get_##name(Plan *plan, Call *call) { \
    (void)plan, (void)call;                                 \
    return (PropertyValue){AS_##type(value)};               \
  }
PROPERTIES(X)
#undef X

#define X(name, type, cost, value) {#name, PROPERTY_##type, cost, get_##name},
const CallProperty call_properties[] = {PROPERTIES(X)};
#undef X

const int call_property_count = sizeof call_properties / sizeof *call_properties;

const PropertyValue *read_call_properties(Plan *plan, Call *call) {
  PropertyValue *values = NEW_ARRAY(PropertyValue, call_property_count);
  for (int i = 0; i < call_property_count; i++)
    values[i] = call_properties[i].get(plan, call);
  return values;
}
