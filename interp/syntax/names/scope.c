// A name that is assigned directly in a block is a variable of the whole block, unless it is in
// scope already. So each block is walked twice: to declare its variables, then to resolve its
// names. Nothing is ever shadowed, so a name needs only one slot at a time.
#include "interp/syntax/names/scope.h"

#include "interp/engine.h"

typedef struct Resolver {
  Target *target;
  Names slots;
} Resolver;

static const struct {
  const char *name;
  Value value;
} constants[] = {{"true", VALUE_TRUE}, {"false", VALUE_FALSE}, {"null", VALUE_NULL}};

enum { CONSTANT_COUNT = sizeof constants / sizeof *constants };

static bool reads(const String *symbol, const char *text) {
  return strcmp(symbol->bytes, text) == 0;
}

Name *name_new(String *symbol) {
  Name *name = NEW(Name);
  name->symbol = symbol;
  name->slot = NO_SLOT;
  // Text given to eval() or defineFunction() may name either of the other two.
  name->can_inspect_frames = reads(symbol, "stacktrace") || reads(symbol, "helloEqualsWorld") ||
                             reads(symbol, "eval") || reads(symbol, "defineFunction");
  return name;
}

uint8_t constant_hidden_by(const String *function_name) {
  for (int i = 0; i < CONSTANT_COUNT; i++)
    if (reads(function_name, constants[i].name)) return (uint8_t)(1 << i);
  return 0;
}

uint8_t constants_hidden_in(Engine *engine) {
  uint8_t hidden = 0;
  for (int i = 0; i < CONSTANT_COUNT; i++) {
    const char *name = constants[i].name;
    const Function *function = find_function(engine, intern(engine, name, strlen(name)));
    if (function && function->is_defined_by_program) hidden |= 1 << i;
  }
  return hidden;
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

static void resolve_global(const Target *target, Node *node, const Name *name) {
  unsigned constant = constant_hidden_by(name->symbol) & ~target->hidden_constants;
  node->kind = constant ? NODE_CONSTANT : NODE_FUNCTION;
  node->constant = constant ? constants[__builtin_ctz(constant)].value
                            : from_cell(function_named(target->engine, name->symbol));
  if (name->can_inspect_frames) target->engine->inspects_frames = true;
}

static void resolve(Resolver *resolver, Node *node) {
  if (node->kind == NODE_READ_LOCAL || node->kind == NODE_WRITE_LOCAL) {
    const Name *name = node->unresolved;
    node->unresolved = NULL;
    if (name->slot == NO_SLOT)
      resolve_global(resolver->target, node, name);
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
  Resolver resolver = {.target = target};
  FOR_EACH (parameter, parameters)
    declare(&resolver, *parameter);
  resolve(&resolver, target->body);

  target->slot_count = resolver.slots.count;
  target->slot_names = NEW_ARRAY(String *, target->slot_count);
  FOR_EACH (name, resolver.slots) {
    target->slot_names[name - resolver.slots.items] = (*name)->symbol;
    (*name)->slot = NO_SLOT; // The parameters leave scope too.
  }
}
