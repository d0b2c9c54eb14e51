// A name that is assigned directly in a block is a variable of the whole block, unless it is in
// scope already. So each block is walked twice: to declare its variables, then to resolve its
// names. Only a parameter can hide a variable.
//
// The same walk, in the order of evaluation, finds what each function expression captures, and
// which of those variables may be assigned afterwards and so need a box.
#include "interp/syntax/scope.h"

#include "interp/builtins/builtins.h"
#include "interp/constants.h"
#include "interp/engine.h"
#include "interp/syntax/slots.h"

#include <assert.h>

static const struct {
  const char *name;
  Value value;
} literals[] = {{"true", VALUE_TRUE}, {"false", VALUE_FALSE}, {"null", VALUE_NULL}};

enum { LITERAL_COUNT = sizeof literals / sizeof *literals };

static bool reads(const String *symbol, const char *text) {
  return strcmp(symbol->bytes, text) == 0;
}

Name *name_new(String *symbol) {
  Name *name = NEW(Name);
  name->symbol = symbol;
  name->can_inspect_frames = builtin_may_inspect_frames(symbol->bytes);
  return name;
}

uint8_t literal_hidden_by(const String *function_name) {
  for (int i = 0; i < LITERAL_COUNT; i++)
    if (reads(function_name, literals[i].name)) return (uint8_t)(1 << i);
  return 0;
}

uint8_t literals_hidden_in(Engine *engine) {
  uint8_t hidden = 0;
  for (int i = 0; i < LITERAL_COUNT; i++) {
    const char *name = literals[i].name;
    const Function *function = find_function(engine, intern(engine, name, strlen(name)));
    if (function && function->is_defined_by_program) hidden |= 1 << i;
  }
  return hidden;
}

// Makes the name stand for a new variable, until unbind().
static Variable *bind(NameScope *scope, Name *name, int index) {
  Variable *variable = NEW(Variable);
  *variable = (Variable){name, scope, index, .hidden = name->variable, .original = variable};
  return name->variable = variable;
}

static void unbind(Variable *const *variables, int from, int to) {
  while (to-- > from)
    variables[to]->name->variable = variables[to]->hidden;
}

static void declare(NameScope *scope, Name *name) {
  LIST_ADD(scope->variables, bind(scope, name, scope->variables.count));
}

// Skips nested blocks, except a loop's step, which is written in the loop's header.
static void declare_assigned(NameScope *scope, const Node *node) {
  if (node->kind == NODE_WRITE_LOCAL && !node->unresolved->variable)
    declare(scope, node->unresolved);
  for (uint32_t i = 0; i < node->child_count; i++)
    if (node->children[i]->kind != NODE_BLOCK || (node->kind == NODE_LOOP && i == STEP))
      declare_assigned(scope, node->children[i]);
}

static void note_capture(Variable *variable) {
  variable->is_captured = true;
  // An assignment earlier in a loop comes later too. And helloEqualsWorld() may assign at any time.
  if ((variable->assigning_loop && variable->assigning_loop == variable->scope->loop) ||
      reads(variable->name->symbol, "hello"))
    variable->is_boxed = true;
}

static void note_assignment(Variable *variable) {
  variable->is_boxed |= variable->is_captured;
  variable->assigning_loop = variable->scope->loop;
}

// The variable that the name stands for in this function. If it belongs to an outer one, this
// function captures it, and so does each function in between.
static Variable *reach(NameScope *scope, Name *name) {
  if (name->variable->scope == scope) return name->variable;
  assert(scope->outer); // Only the functions around this one have names bound.
  Variable *original = reach(scope->outer, name)->original;
  note_capture(original);
  LIST_ADD(scope->captures, bind(scope, name, scope->captures.count));
  name->variable->original = original;
  return name->variable;
}

static void resolve_global(const Target *target, Node *node, const Name *name) {
  node->named.constant = find_constant(target->engine, name->symbol);
  if (node->named.constant) {
    node->kind = NODE_READ_CONSTANT;
    node->constant = VALUE_UNSET;
    return;
  }
  unsigned literal = literal_hidden_by(name->symbol) & ~target->hidden_literals;
  node->kind = literal ? NODE_CONSTANT : NODE_FUNCTION;
  node->constant = literal ? literals[__builtin_ctz(literal)].value
                           : from_cell(function_named(target->engine, name->symbol));
  if (name->can_inspect_frames) target->engine->inspects_frames = true;
}

static void resolve_name(NameScope *scope, Node *node) {
  Name *name = node->unresolved;
  if (!name->variable) return resolve_global(scope->target, node, name);
  node->variable = reach(scope, name);
  if (node->kind == NODE_WRITE_LOCAL) note_assignment(node->variable->original);
}

static void resolve_function(NameScope *outer, Target *target, Definition *definition);

static void resolve_expression(NameScope *outer, Definition *definition) {
  Target *around = outer->target;
  if (!definition->name) {
    const char *name = format_text("%s$%d", definition->outer->name->bytes, definition->number);
    definition->name = intern(around->engine, name, strlen(name));
  }
  Target *target = expression_target_new(around, definition->name);
  target->position = definition->position;
  target->parameter_count = definition->parameters.count;
  resolve_function(outer, target, definition);
}

static void resolve(NameScope *scope, Node *node) {
  if (node->kind == NODE_CLOSURE) return resolve_expression(scope, node->definition);
  int first = scope->variables.count;
  if (node->kind == NODE_BLOCK) declare_assigned(scope, node);
  int end = scope->variables.count;
  if (node->kind == NODE_LOOP && !scope->loop) scope->loop = node;
  for (uint32_t i = 0; i < node->child_count; i++)
    resolve(scope, node->children[i]);
  if (scope->loop == node) scope->loop = NULL;
  unbind(scope->variables.items, first, end);

  if (node->kind == NODE_READ_LOCAL || node->kind == NODE_WRITE_LOCAL) resolve_name(scope, node);
  if (node->kind == NODE_SET_CONSTANT) {
    node->named.constant = find_constant(scope->target->engine, node->unresolved->symbol);
    node->unresolved = NULL;
  }
}

static void resolve_function(NameScope *outer, Target *target, Definition *definition) {
  NameScope *scope = definition->scope = NEW(NameScope);
  *scope = (NameScope){.outer = outer, .target = target};
  for (int i = 0; i < definition->parameters.count; i++)
    declare(scope, definition->parameters.items[i]);
  resolve(scope, definition->body);
  unbind(scope->captures.items, 0, scope->captures.count);
  unbind(scope->variables.items, 0, definition->parameters.count);
}

void resolve_names(Target *target, Definition *definition) {
  resolve_function(NULL, target, definition);
  assign_slots(definition);
}
