#include "cli/inlining.h"

#include <stdlib.h>

enum { FORCED = '+', FORBIDDEN = '-' };

static void add_site(const Setting *setting, char mark) {
  char *marked;
  if (asprintf(&marked, "%c%s", mark, setting->text) >= 0) words_add(setting->field, marked);
}

void read_forced_site(const Setting *setting) {
  add_site(setting, FORCED);
}

void read_forbidden_site(const Setting *setting) {
  add_site(setting, FORBIDDEN);
}

Decisions *read_decisions(const char *path) {
  const char *error;
  Source *source = source_read(path, &error);
  Decisions *decisions = source ? decisions_parse(source, &error) : NULL;
  if (!decisions) usage_error("%s", error);
  return decisions;
}

Inlining *inlining_with_policy(const Options *options, const char *policy) {
  const char *error;
  Inlining *inlining = inlining_new(policy, &error);
  if (!inlining && strcspn(policy, ",=") < strcspn(policy, ":"))
    usage_error("%s\nEach policy takes its own --inline, as in --inline=default:budget=50", error);
  if (!inlining) usage_error("%s", error);
  FOR_EACH (marked, options->sites) {
    const Override *override = override_new(*marked + 1, **marked == FORCED, &error);
    if (!override) usage_error("%s", error);
    LIST_ADD(inlining->overrides, override);
  }
  if (options->decisions) inlining->decisions = read_decisions(options->decisions);
  return inlining;
}

Inlining *inlining_from_options(const Options *options) {
  const Words *policies = &options->policies;
  return inlining_with_policy(options,
                              policies->count ? policies->items[policies->count - 1] : "default");
}

const Inlining *inlining_under(const Inlining *inlining, Overrides overrides) {
  Inlining *copy = inlining_copy(inlining);
  copy->overrides = overrides;
  FOR_EACH (override, inlining->overrides)
    LIST_ADD(copy->overrides, *override);
  return copy;
}

typedef struct Parsing {
  Engine *engine;
  Source *source;
  Targets targets;
} Parsing;

static Value parse(void *context) {
  Parsing *parsing = context;
  return parse_source(parsing->engine, parsing->source, &parsing->targets) ? VALUE_NULL
                                                                           : VALUE_FAILED;
}

Targets parse_program(Source *source) {
  Parsing parsing = {.engine = engine_new(1), .source = source};
  if (catch_failure(parsing.engine, parse, &parsing) == VALUE_FAILED) return (Targets){0};
  Targets all = {0};
  FOR_EACH (target, parsing.targets)
    list_with_expressions(&all, *target);
  if (parsing.engine->settings) list_with_expressions(&all, parsing.engine->settings);
  return all;
}

void require_sites(const Inlining *inlining, Source *source) {
  if (inlining->overrides.count == 0) return;
  Targets program = parse_program(source);
  FOR_EACH (override, inlining->overrides) {
    const char *problem = program.count ? override_problem(*override, &program) : NULL;
    if (problem) usage_error("%s: %s", (*override)->ruling.decider, problem);
  }
}
