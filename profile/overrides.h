// --force-inline and --never-inline, and the call sites that they name.
#pragma once

#include "interp/syntax/parser.h"
#include "profile/plan.h"

typedef struct Override {
  Ruling ruling;
  const char *caller, *callee; // NULL matches any.
  Position position;           // In the program's own file. Line or column 0 matches any.
} Override;

typedef LIST(const Override *) Overrides;

// Reads CALLEE, CALLER:CALLEE, LINE or LINE:COLUMN. On failure, returns NULL and a message.
Override *override_new(const char *site, bool inlines, const char **error);
// For the planner: sets a new call's `decision` and `ruling`, from the flags and the decision file.
void apply_overrides(const Inlining *inlining, Call *call);
// NULL if the program has the site; else a message that names the nearest one.
const char *override_problem(const Override *override, const Targets *program);

// Reads LINE or LINE:COLUMN.
bool parse_position(const char *text, Position *position);
// Whether a position is on the wanted line, and in its column unless that is 0.
bool is_at(Position wanted, Position position);

typedef LIST(Node *) Nodes;
// Adds the nodes of one kind in a tree, whether or not they have run.
void find_nodes(Node *tree, NodeKind kind, Nodes *found);
// The sites in the functions called `caller`, or in all, without the calls of builtins.
Nodes sites_of(const Targets *program, const char *caller);
// NULL if the site's callee is computed.
const Function *named_callee(const Node *site);
// False if the site's callee is written as the name of another function.
bool site_may_call(const Node *site, const char *callee);
