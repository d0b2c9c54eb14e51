// Decides what each name in a function stands for: a variable, a constant or a function.
#pragma once

#include "interp/function.h"

// What is known about one name while a source is parsed.
typedef struct Name {
  String *symbol;
  struct Variable *variable; // The one that is in scope, or NULL.
  int open_parameters;       // Of the functions that are being parsed, how many have this name.
  // Where it is first assigned, other than as a parameter, and first given to a function; or 0.
  uint32_t assigned_at, defined_at;
  bool is_constant, can_inspect_frames;
} Name;

typedef LIST(Name *) Names;

// A function as it was parsed: a named one, an expression, or the settings.
typedef struct Definition {
  String *name; // An expression is named later: "f$2" is the second one in f.
  struct Definition *outer;
  int number, expression_count; // Its place among the expressions of `outer`, and how many it has.
  uint32_t position;
  Names parameters;
  Node *body;
  struct NameScope *scope;
} Definition;

// The variables of one function.
typedef struct NameScope {
  struct NameScope *outer;
  Target *target;
  LIST(struct Variable *) variables, captures;
  const Node *loop; // The outermost one around the node being resolved.
} NameScope;

// A function's own variable, or its capture of a variable of the function around it.
typedef struct Variable {
  Name *name;
  NameScope *scope;
  int index;                 // Among the scope's variables, or its captures.
  struct Variable *hidden;   // What the name meant before. For a capture, what is captured.
  struct Variable *original; // Itself, unless it is a capture.
  // These are kept in the original.
  bool is_captured, is_boxed;
  const Node *assigning_loop; // The outermost loop around its latest assignment.
} Variable;

Name *name_new(String *symbol);

// A function named `true`, `false` or `null` hides that literal from its own source and from later
// ones. These give sets of hidden literals, with a bit for each.
uint8_t literal_hidden_by(const String *function_name);
uint8_t literals_hidden_in(Engine *engine);

// Gives the target the definition's body, with every name resolved, and makes targets of the
// function expressions in it.
void resolve_names(Target *target, Definition *definition);
