// Reads the choice of a policy and its parameters, as in "truffle:max-caller-size=500".
#include "profile/inlining.h"

#include <math.h>
#include <stdlib.h>

static const Policy *find_policy(const char *name, const char **error) {
  for (const Policy *const *policy = builtin_policies; *policy; policy++)
    if (strcmp((*policy)->name, name) == 0) return *policy;
  *error = format_text("unknown policy '%s'", name);
  return NULL;
}

bool inlining_set(Inlining *inlining, const char *setting, const char **error) {
  const Policy *policy = inlining->policy;
  char *text = format_text("%s", setting), *name = strsep(&text, "="), *end = NULL;
  for (int i = 0; i < policy->parameter_count; i++) {
    const Parameter *parameter = &policy->parameters[i];
    if (strcmp(parameter->name, name) != 0) continue;
    double value = text ? strtod(text, &end) : NAN;
    if (end != text && !*end && value >= 0 && value <= MAX_PARAMETER_VALUE &&
        (parameter->is_real || value == floor(value))) {
      inlining->values[i] = value;
      return true;
    }
    *error = format_text("'%s' needs a %snumber from 0 to %g", name,
                         parameter->is_real ? "" : "whole ", MAX_PARAMETER_VALUE);
    return false;
  }
  *error = format_text("policy '%s' has no parameter '%s'", policy->name, name);
  return false;
}

Inlining *inlining_new(const char *text, const char **error) {
  char *settings = format_text("%s", text);
  const Policy *policy = find_policy(strsep(&settings, ":"), error);
  if (!policy) return NULL;
  Inlining *inlining = NEW(Inlining);
  inlining->policy = policy;
  inlining->values = NEW_ARRAY(double, policy->parameter_count + 1);
  for (int i = 0; i < policy->parameter_count; i++)
    inlining->values[i] = policy->parameters[i].initial;
  while (settings)
    if (!inlining_set(inlining, strsep(&settings, ","), error)) return NULL;
  return inlining;
}
