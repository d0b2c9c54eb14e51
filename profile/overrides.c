// Reads the SITE of an override, matches it with calls, and checks it against the program.
#include "profile/overrides.h"

#include "interp/engine.h"
#include "interp/suggest.h"
#include "profile/inlining_options.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

// Forcing every level of a recursion would always run into the hard cap.
enum { MAX_FORCED_RECURSION = 1 };

static bool parse_count(const char *text, char **end, int *count) {
  if (!isdigit((unsigned char)*text)) return false;
  long number = strtol(text, end, 10);
  *count = (int)number;
  return number >= 1 && number <= INT_MAX;
}

bool parse_position(const char *text, Position *position) {
  char *end;
  *position = (Position){0};
  if (!parse_count(text, &end, &position->line)) return false;
  return !*end || (*end == ':' && parse_count(end + 1, &end, &position->column) && !*end);
}

Override *override_new(const char *site, bool inlines, const char **error) {
  Override *override = NEW(Override);
  override->ruling =
      (Ruling){inlines, format_text("--%s-inline=%s", inlines ? "force" : "never", site)};
  if (parse_position(site, &override->position)) return override;
  char *rest = format_text("%s", site), *first = strsep(&rest, ":");
  override->caller = rest ? first : NULL;
  override->callee = rest ? rest : first;
  if (*first && !isdigit((unsigned char)*first) && *override->callee &&
      !strchr(override->callee, ':'))
    return override;
  *error = format_text("%s: a site is CALLEE, CALLER:CALLEE, LINE or LINE:COLUMN",
                       override->ruling.decider);
  return NULL;
}

static bool has_name(const Target *target, const char *name) {
  return !name || strcmp(target_name(target), name) == 0;
}

bool is_at(Position wanted, Position position) {
  return wanted.line == position.line && (!wanted.column || wanted.column == position.column);
}

static bool override_matches(const Override *override, const Call *call) {
  if (override->ruling.inlines && call->recursion > MAX_FORCED_RECURSION) return false;
  bool is_in_file = !call_caller(call)->source->is_from_string;
  if (override->position.line && !(is_in_file && is_at(override->position, call_position(call))))
    return false;
  return has_name(call->target, override->callee) && has_name(call_caller(call), override->caller);
}

void apply_overrides(const Inlining *inlining, Call *call) {
  if (inlining->decisions) call->decision = decision_for(inlining->decisions, call);
  if (!call->parent) return;
  if (call->decision) call->ruling = &call->decision->ruling;
  FOR_EACH (override, inlining->overrides) {
    if (override_matches(*override, call)) call->ruling = &(*override)->ruling;
  }
}

void find_nodes(Node *tree, NodeKind kind, Nodes *found) {
  if (tree->kind == kind) LIST_ADD(*found, tree);
  for (uint32_t i = 0; i < tree->child_count; i++)
    find_nodes(tree->children[i], kind, found);
}

const Function *named_callee(const Node *site) {
  const Node *callee = site->children[0];
  return callee->kind == NODE_FUNCTION ? as_function(callee->constant) : NULL;
}

bool site_may_call(const Node *site, const char *callee) {
  return !named_callee(site) || strcmp(named_callee(site)->name->bytes, callee) == 0;
}

Nodes sites_of(const Targets *program, const char *caller) {
  Nodes calls = {0}, sites = {0};
  FOR_EACH (target, *program) {
    if (has_name(*target, caller)) find_nodes(target_body(*target), NODE_CALL, &calls);
  }
  FOR_EACH (call, calls) {
    if (!named_callee(*call) || !named_callee(*call)->target->builtin) LIST_ADD(sites, *call);
  }
  return sites;
}

static const char *position_problem(Position wanted, const Targets *program) {
  Source *source = program->items[0]->source;
  Position nearest = {0};
  int64_t least = INT64_MAX;
  Nodes sites = sites_of(program, NULL);
  FOR_EACH (site, sites) {
    Position position = source_position(source, (*site)->position);
    if (is_at(wanted, position)) return NULL;
    int64_t distance =
        (int64_t)abs(position.line - wanted.line) * INT_MAX + abs(position.column - wanted.column);
    if (distance >= least) continue;
    least = distance;
    nearest = position;
  }
  if (!nearest.line) return "the program calls no function of its own";
  return format_text("no call to inline there; the nearest is at %d:%d", nearest.line,
                     nearest.column);
}

static const char *name_problem(const char *name, const Targets *program) {
  LIST(const char *) names = {0};
  FOR_EACH (target, *program) {
    if (has_name(*target, name)) return NULL;
    LIST_ADD(names, target_name(*target));
  }
  Engine *engine = program->items[0]->engine;
  const Function *function = find_function(engine, intern(engine, name, strlen(name)));
  if (function && function->target->builtin)
    return format_text("'%s' is a builtin, and policies do not decide on those", name);
  // The program may yet define it, from a string.
  if (engine->inspects_frames && strstr(program->items[0]->source->text, name)) return NULL;
  const char *nearest = nearest_name(name, names.items, names.count);
  return format_text("the program has no function '%s'%s", name,
                     nearest ? format_text("; did you mean '%s'?", nearest) : "");
}

const char *override_problem(const Override *override, const Targets *program) {
  if (override->position.line) return position_problem(override->position, program);
  const char *problem = override->caller ? name_problem(override->caller, program) : NULL;
  if (!problem) problem = name_problem(override->callee, program);
  if (problem || !override->caller || program->items[0]->engine->inspects_frames) return problem;
  Nodes sites = sites_of(program, override->caller);
  FOR_EACH (site, sites) {
    if (site_may_call(*site, override->callee)) return NULL;
  }
  return format_text("'%s' has no call of '%s'", override->caller, override->callee);
}
