// Reads and writes the choice of a policy, as in "truffle:max-caller-size=500".
#include "profile/inlining_options.h"

#include "interp/suggest.h"
#include "profile/policies/script.h"

#include <math.h>
#include <stdlib.h>

typedef LIST(const char *) Names;

// The nearest name, or else all of them.
static const char *hint(const char *wanted, Names names) {
  if (names.count == 0) return "it has none";
  const char *nearest = nearest_name(wanted, names.items, names.count);
  if (nearest) return format_text("did you mean '%s'?", nearest);
  const char *text = format_text("choose from %s", names.items[0]);
  for (int i = 1; i < names.count; i++)
    text = format_text("%s, %s", text, names.items[i]);
  return text;
}

static bool is_script(const char *name) {
  const char *extension = strrchr(name, '.');
  return extension && strcasecmp(extension, ".sl") == 0;
}

static const Policy *find_policy(const char *name, const char **error) {
  if (is_script(name)) return load_script_policy(name, error);
  Names names = {0};
  for (const Policy *const *policy = builtin_policies; *policy; policy++) {
    if (strcmp((*policy)->name, name) == 0) return *policy;
    LIST_ADD(names, (*policy)->name);
  }
  LIST_ADD(names, "FILE.sl");
  *error = format_text("unknown policy '%s'; %s", name, hint(name, names));
  return NULL;
}

int inlining_find(const Inlining *inlining, const char *name, const char **error) {
  const Policy *policy = inlining->policy;
  Names names = {0};
  for (int i = 0; i < policy->parameter_count; i++) {
    if (strcmp(policy->parameters[i].name, name) == 0) return i;
    LIST_ADD(names, policy->parameters[i].name);
  }
  *error =
      format_text("policy '%s' has no parameter '%s'; %s", policy->name, name, hint(name, names));
  return -1;
}

bool inlining_set(Inlining *inlining, const char *setting, const char **error) {
  char *text = format_text("%s", setting), *end = NULL;
  int index = inlining_find(inlining, strsep(&text, "="), error);
  if (index < 0) return false;
  const Parameter *parameter = &inlining->policy->parameters[index];
  double value = text ? strtod(text, &end) : NAN;
  if (end != text && !*end && parameter_takes(parameter, value)) {
    inlining->values[index] = value;
    return true;
  }
  *error = format_text("'%s' needs a %snumber from 0 to %g, not '%s'", parameter->name,
                       parameter->is_real ? "" : "whole ", MAX_PARAMETER_VALUE, text ? text : "");
  return false;
}

Inlining *inlining_new(const char *text, const char **error) {
  char *name = format_text("%s", text);
  char *settings = is_script(name) ? NULL : strrchr(name, ':'); // A path may hold colons too.
  if (settings) *settings++ = '\0';
  const Policy *policy = find_policy(name, error);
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

Inlining *inlining_copy(const Inlining *inlining) {
  Inlining *copy = NEW(Inlining);
  *copy = *inlining;
  int count = inlining->policy->parameter_count;
  copy->values = NEW_ARRAY(double, count + 1);
  memcpy(copy->values, inlining->values, (size_t)count * sizeof(double));
  copy->overrides = (Overrides){0};
  FOR_EACH (override, inlining->overrides) {
    LIST_ADD(copy->overrides, *override);
  }
  return copy;
}

const char *inlining_text(const Inlining *inlining) {
  const Policy *policy = inlining->policy;
  const char *text = policy->name;
  char separator = ':';
  for (int i = 0; i < policy->parameter_count; i++) {
    if (inlining->values[i] == policy->parameters[i].initial) continue;
    text = format_text("%s%c%s=%.15g", text, separator, policy->parameters[i].name,
                       inlining->values[i]);
    separator = ',';
  }
  return text;
}
