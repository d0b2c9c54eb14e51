// The table of functions, and the making, redefining and cloning of their targets.
#include "interp/tree/crossing.h"

#include <uthash.h>

typedef struct FunctionEntry {
  String *name;
  Function *function;
  UT_hash_handle hh;
} FunctionEntry;

Function *find_function(Engine *engine, String *name) {
  FunctionEntry *entry;
  HASH_FIND_PTR(engine->function_table, &name, entry);
  return entry ? entry->function : NULL;
}

Function *function_new(String *name) {
  Function *function = NEW(Function);
  *function = (Function){.shape = SHAPE_FUNCTION, .name = name};
  return function;
}

Function *function_named(Engine *engine, String *name) {
  Function *function = find_function(engine, name);
  if (function) return function;
  function = function_new(name);
  function->target = target_new(engine, function);
  FunctionEntry *entry = NEW(FunctionEntry);
  *entry = (FunctionEntry){.name = name, .function = function};
  HASH_ADD_PTR(engine->function_table, name, entry);
  LIST_ADD(engine->functions, function);
  return function;
}

Target *target_new(Engine *engine, Function *function) {
  Target *target = NEW(Target);
  *target = (Target){.engine = engine, .function = function, .original = target, .fast_arity = -1};
  set_entry_points(target, NULL);
  return target;
}

void build_body(Target *target) {
  parse_again(target);
  link_tree(target);
}

// A target that has the same label and also counts as replaced, but has no tree.
static Target *stand_in_for(const Target *old) {
  Target *stand_in = target_new(old->engine, old->function);
  if (old->original != old) stand_in->original = stand_in_for(old->original);
  stand_in->clone_number = old->clone_number;
  stand_in->source = old->source;
  stand_in->position = old->position;
  return stand_in;
}

static void forget_callees_in(const Node *node) {
  if (node->kind == NODE_CLOSURE) forget_callees_in(node->expression->body);
  CallCache *cache = node->kind == NODE_CALL ? node->call.cache : NULL;
  for (int i = 0; cache && i < cache->count; i++) {
    Target **callee = &cache->entries[i].target;
    if ((*callee)->body && target_is_replaced(*callee)) *callee = stand_in_for(*callee);
  }
  for (uint32_t i = 0; i < node->child_count; i++)
    forget_callees_in(node->children[i]);
}

// A replaced body can stay alive, since a call site is still bound to it or it is still running.
// Its own call sites lead to other replaced bodies, and so on through every later definition, which
// would be a leak. Once for each collection, this cuts those chains.
static void forget_replaced_callees(Engine *engine) {
  if (engine->collections_at_definition == engine->collections) return;
  engine->collections_at_definition = engine->collections;
  FOR_EACH (replaced, engine->replaced_targets)
    for (const Target *target = (*replaced)->cell; target; target = target->next_clone)
      forget_callees_in(target->body);
}

static void mark_expressions_of(const Target *replaced) {
  FOR_EACH (expression, replaced->expressions) {
    (*expression)->is_in_replaced_function = true;
    mark_expressions_of(*expression);
  }
}

void target_define(Target *target) {
  forget_replaced_callees(target->engine);
  if (target->body) link_tree(target);
  set_entry_points(target, NULL);
  Target *replaced = target->function->target;
  target->function->target = target;
  target->function->is_defined_by_program = true;
  mark_expressions_of(replaced);
  if (replaced->body) weak_list_add(&target->engine->replaced_targets, weak_new(replaced, NULL));
  // Call sites may still be bound to the old body or a clone. With `hook_at` at 0, their next call
  // leaves the fast path, finds that the target is replaced, and binds the new one.
  for (Target *old = replaced; old; old = old->next_clone) {
    old->hook_at = 0;
    old->first_caller = NULL; // It would lead back through all earlier definitions.
  }
  if (target->engine->hooks.redefined) target->engine->hooks.redefined(replaced);
}

static Target *copy_body(Target *original, Function *function) {
  Target *clone = target_new(original->engine, function);
  clone->original = original;
  clone->clone_number = original->clone_count++;
  clone->next_clone = original->next_clone;
  original->next_clone = clone;
  clone->parameter_count = original->parameter_count;
  clone->slot_count = original->slot_count;
  clone->slot_names = original->slot_names;
  clone->source = original->source;
  clone->position = original->position;
  clone->has_unset_reads = original->has_unset_reads;
  clone->has_captures = original->has_captures;
  clone->body = node_clone(original->body, clone);
  return clone;
}

Target *target_clone(Target *model) {
  Target *clone = copy_body(model->original, model->function);
  link_tree(clone);
  return clone;
}

static Target *add_expression(Target *outer, Target *target) {
  target->function->target = target;
  target->function->is_expression = true;
  LIST_ADD(outer->expressions, target);
  return target;
}

Target *expression_target_new(Target *outer, String *name) {
  Target *target = target_new(outer->engine, function_new(name));
  target->source = outer->source;
  target->hidden_literals = outer->hidden_literals;
  return add_expression(outer, target);
}

Target *expression_target_clone(Target *outer, Target *original) {
  return add_expression(outer, copy_body(original, function_new(original->function->name)));
}

void list_with_expressions(Targets *list, Target *target) {
  LIST_ADD(*list, target);
  FOR_EACH (expression, target->expressions)
    list_with_expressions(list, *expression);
}

Targets program_targets(const Engine *engine) {
  Targets targets = {0};
  FOR_EACH (function, engine->functions)
    if ((*function)->target->source) list_with_expressions(&targets, (*function)->target);
  if (engine->settings) list_with_expressions(&targets, engine->settings);
  return targets;
}

const char *target_label(const Target *target) {
  if (target->original == target) return target_name(target);
  return format_text("%s <split-%d-U>", target_name(target), target->clone_number);
}
