// Each row of the table is a property's name, its type, and its value in terms of `plan` and
// `call`.
#include "profile/policies/properties.h"

#include "interp/values/kind.h"
#include "profile/arguments.h"
#include "profile/policies/policy.h"
#include "profile/trial.h"

// The first that covers all that a value may be.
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

#define PROPERTIES(X)                                                        \
  X(callee, TEXT, target_name(call->target))                                 \
  X(caller, TEXT, target_name(call_caller(call)))                            \
  X(root, TEXT, target_name(plan->root->target))                             \
  X(line, INTEGER, call_position(call).line)                                 \
  X(column, INTEGER, call_position(call).column)                             \
  X(size, INTEGER, call->size)                                               \
  X(callerSize, INTEGER, call->parent->size)                                 \
  X(rootSize, INTEGER, plan->root->size)                                     \
  X(used, INTEGER, plan->size - plan->root->size)                            \
  X(calleeCompiledSize, INTEGER, compiled_size(call->target))                \
  X(compiledNodes, INTEGER, plan->compiled_before)                           \
  X(count, INTEGER, call->count)                                             \
  X(calleeCount, INTEGER, call->target->calls)                               \
  X(calleeSites, INTEGER, call->target->caller_count)                        \
  X(frequency, FLOAT, call->frequency)                                       \
  X(localFrequency, FLOAT, call->local_frequency)                            \
  X(depth, INTEGER, call->depth)                                             \
  X(recursion, INTEGER, call->recursion)                                     \
  X(loopDepth, INTEGER, call->loop_depth)                                    \
  X(arguments, INTEGER, call->site->child_count - 1)                         \
  X(constantArguments, INTEGER, count_arguments(plan, call, TRAIT_CONSTANT)) \
  X(freshArguments, INTEGER, count_arguments(plan, call, TRAIT_FRESH))       \
  X(closureArguments, INTEGER, count_arguments(plan, call, TRAIT_FUNCTION))  \
  X(freshResult, INTEGER, returns_fresh(plan, call))                         \
  X(siteCallees, INTEGER, call->site_callees)

#define TRIAL_PROPERTIES(X)                                                        \
  X(saved, INTEGER, total_overheads(call_savings(plan, call)->removed))            \
  X(savedChecks, INTEGER, call_savings(plan, call)->removed.checks)                \
  X(savedAllocations, INTEGER, call_savings(plan, call)->removed.allocations)      \
  X(savedBranches, INTEGER, call_savings(plan, call)->removed.branches)            \
  X(savedIndirectCalls, INTEGER, call_savings(plan, call)->removed.indirect_calls) \
  X(argumentKinds, WORDS, argument_kinds(plan, call))

#define AS_TEXT(value) .text = (value)
#define AS_WORDS(value) .text = (value)
#define AS_INTEGER(value) .number = (double)(value)
#define AS_FLOAT(value) .number = (value)

#define X(name, type, value)                                \
  static PropertyValue get_##name(Plan *plan, Call *call) { \
    (void)plan, (void)call;                                 \
    return (PropertyValue){AS_##type(value)};               \
  }
PROPERTIES(X)
TRIAL_PROPERTIES(X)
#undef X

const CallProperty call_properties[] = {
#define X(name, type, value) {#name, PROPERTY_##type, false, get_##name},
    PROPERTIES(X)
#undef X
#define X(name, type, value) {#name, PROPERTY_##type, true, get_##name},
        TRIAL_PROPERTIES(X)
#undef X
};

const int call_property_count = sizeof call_properties / sizeof *call_properties;

const PropertyValue *read_call_properties(Plan *plan, Call *call) {
  PropertyValue *values = NEW_ARRAY(PropertyValue, call_property_count);
  for (int i = 0; i < call_property_count; i++)
    values[i] = call_properties[i].get(plan, call);
  return values;
}
