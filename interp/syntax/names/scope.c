// A name that is assigned directly in a block is a variable of the whole block, unless it is in
// scope already. So each block is walked twice: to declare its variables, then to resolve its
// names. Nothing is ever shadowed, so a name needs only one slot at a time.
#include "interp/syntax/names/scope.h"

#include "interp/engine.h"

typedef struct Resolver {
  Engine *engine;
  Names slots;
} Resolver;

Name *name_for(Name **table, String *symbol) {
  Name *name;
  HASH_FIND_PTR(*table, &symbol, name);
  if (name) return name;
  name = NEW(Name);
  name->symbol = symbol;
  name->slot = NO_SLOT;
  HASH_ADD_PTR(*table, symbol, name);
  return name;
}

static void declare(Resolver *resolver, Name *name) {
  name->slot = resolver->slots.count;
  LIST_ADD(resolver->slots, name);
}

// Skips nested blocks, except a loop's step, which is written in the loop's header.
static void declare_assigned(Resolver *resolver, const Node *node) {
  if (node->kind == NODE_WRITE_LOCAL && node->unresolved->slot == NO_SLOT)
    declare(resolver, node->unresolved);
  for (uint32_t i = 0; i < node->child_count; i++)
    if (node->children[i]->kind != NODE_BLOCK || (node->kind == NODE_LOOP && i == STEP))
      declare_assigned(resolver, node->children[i]);
}

static bool is_named(const Name *name, const char *text) {
  return strcmp(name->symbol->bytes, text) == 0;
}

// VALUE_UNSET if the name is no constant's, or the program has a function of its own by that name.
static Value constant_named(Engine *engine, const Name *name) {
  Value constant = is_named(name, "true")    ? VALUE_TRUE
                   : is_named(name, "false") ? VALUE_FALSE
                   : is_named(name, "null")  ? VALUE_NULL
                                             : VALUE_UNSET;
  if (constant == VALUE_UNSET || name->is_defined_here) return VALUE_UNSET;
  const Function *function = find_function(engine, name->symbol);
  return function && function->is_defined_by_program ? VALUE_UNSET : constant;
}

// Text given to eval() or defineFunction() may name either of the other two.
static bool can_inspect_frames(const Name *name) {
  return is_named(name, "stacktrace") || is_named(name, "helloEqualsWorld") ||
         is_named(name, "eval") || is_named(name, "defineFunction");
}

static void resolve_global(Engine *engine, Node *node, const Name *name) {
  node->kind = NODE_CONSTANT;
  node->constant = constant_named(engine, name);
  if (node->constant != VALUE_UNSET) return;
  node->kind = NODE_FUNCTION;
  node->constant = from_cell(function_named(engine, name->symbol));
  if (can_inspect_frames(name)) engine->inspects_frames = true;
}

static void resolve(Resolver *resolver, Node *node) {
  if (node->kind == NODE_READ_LOCAL || node->kind == NODE_WRITE_LOCAL) {
    const Name *name = node->unresolved;
    node->unresolved = NULL;
    if (name->slot == NO_SLOT)
      resolve_global(resolver->engine, node, name);
    else
      node->slot = name->slot;
  }
  int first_slot = resolver->slots.count;
  if (node->kind == NODE_BLOCK) declare_assigned(resolver, node);
  int end_slot = resolver->slots.count;
  for (uint32_t i = 0; i < node->child_count; i++)
    resolve(resolver, node->children[i]);
  for (int slot = first_slot; slot < end_slot; slot++)
    resolver->slots.items[slot]->slot = NO_SLOT;
}

void resolve_names(Target *target, Names parameters) {
  Resolver resolver = {.engine = target->engine};
  FOR_EACH (parameter, parameters)
    declare(&resolver, *parameter);
  resolve(&resolver, target->body);

  target->parameter_count = parameters.count;
  target->slot_count = resolver.slots.count;
  target->slot_names = NEW_ARRAY(String *, target->slot_count);
  FOR_EACH (name, resolver.slots) {
    target->slot_names[name - resolver.slots.items] = (*name)->symbol;
    (*name)->slot = NO_SLOT; // The parameters leave scope too.
  }
}
