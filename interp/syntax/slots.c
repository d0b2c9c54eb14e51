// Spells out closures and method calls in simpler nodes, so that the rest of the engine needs to
// know little about either.
//
//   count = 0;                              count = NewBox(); WriteBox(count, 0)
//   f = function () { return count + n; };  f = Closure(count, n)
//   count = 1;                                ... ReadBox(ReadCaptured 0) + ReadCaptured 1
//   a.b:run(x);                             Call(((receiver) = a.b).run, (receiver), x)
//
// A frame holds the parameters, then the closure if the function captures anything, then the
// variables, then the receiver if a method call needs it.
#include "interp/syntax/slots.h"

#include "interp/syntax/assignments.h"

typedef struct Layout {
  const NameScope *scope;
  LIST(String *) names; // By slot.
  int receiver_slot;    // -1 until it is needed.
} Layout;

static int add_hidden_slot(Layout *layout, const char *name) {
  LIST_ADD(layout->names, intern(layout->scope->target->engine, name, strlen(name)));
  return layout->names.count - 1;
}

static int slot_of(const Variable *variable) {
  const Target *target = variable->scope->target;
  return variable->index + (variable->index >= target->parameter_count && target->has_captures);
}

static Node *wrap(NodeKind kind, uint32_t position, Node *child) {
  Node *node = node_new(kind, position, 1);
  node->children[0] = child;
  return node;
}

// Reads the variable's value or, if it has one, its box.
static Node *read_place(const Variable *variable, uint32_t position) {
  bool is_own = variable->original == variable;
  Node *node = node_new(is_own ? NODE_READ_LOCAL : NODE_READ_CAPTURED, position, 0);
  node->slot = is_own ? slot_of(variable) : variable->scope->target->parameter_count;
  if (is_own) return node;
  node->captured.index = variable->index;
  node->captured.name = variable->name->symbol;
  return node;
}

static Node *desugar_variable(Node *node) {
  const Variable *variable = node->variable;
  if (variable->original == variable && !variable->is_boxed) {
    node->variable = NULL;
    node->slot = slot_of(variable);
    return node;
  }
  Node *place = read_place(variable, node->position);
  if (!variable->original->is_boxed) return place;
  if (node->kind == NODE_READ_LOCAL) return wrap(NODE_READ_BOX, node->position, place);
  Node *write = node_new(NODE_WRITE_BOX, node->position, 2);
  write->children[0] = place;
  write->children[1] = node->children[0];
  return write;
}

static Node *desugar_closure(const Node *parsed) {
  const NameScope *scope = parsed->definition->scope;
  assign_slots(parsed->definition);
  Node *node = node_new(NODE_CLOSURE, parsed->position, (uint32_t)scope->captures.count);
  node->expression = scope->target;
  FOR_EACH (capture, scope->captures)
    node->children[(*capture)->index] = read_place((*capture)->hidden, parsed->position);
  return node;
}

// `o:f(x)` needs the receiver twice. Reading the method changes nothing, so a leaf can simply be
// evaluated again. Any other receiver waits in a hidden variable.
static void pass_receiver(Layout *layout, Node *call) {
  Node **receiver = &call->children[0]->children[0];
  if (node_family(*receiver) == FAMILY_LEAF) {
    call->children[1] = node_clone(*receiver, NULL);
    return;
  }
  if (layout->receiver_slot < 0) layout->receiver_slot = add_hidden_slot(layout, "(receiver)");
  *receiver = wrap(NODE_WRITE_LOCAL, call->position, *receiver);
  call->children[1] = node_new(NODE_READ_LOCAL, call->position, 0);
  (*receiver)->slot = call->children[1]->slot = layout->receiver_slot;
}

static Node *desugar(Layout *layout, Node *node) {
  if (node->kind == NODE_CLOSURE) return desugar_closure(node);
  for (uint32_t i = 0; i < node->child_count; i++)
    node->children[i] = desugar(layout, node->children[i]);
  if (node->kind == NODE_CALL && node->call.is_method) pass_receiver(layout, node);
  bool is_variable = node->kind == NODE_READ_LOCAL || node->kind == NODE_WRITE_LOCAL;
  return is_variable ? desugar_variable(node) : node;
}

static Node *make_box(const Variable *variable, uint32_t position) {
  bool is_parameter = variable->index < variable->scope->target->parameter_count;
  Node *box = node_new(NODE_NEW_BOX, position, is_parameter);
  if (is_parameter) box->children[0] = read_place(variable, position);
  Node *write = wrap(NODE_WRITE_LOCAL, position, box);
  write->slot = slot_of(variable);
  return wrap(NODE_EXPRESSION, position, write);
}

// A variable lasts for the whole call, even one in a loop, so all boxes are made at the start.
static Node *start_with_boxes(const NameScope *scope, Node *body) {
  uint32_t count = 0;
  FOR_EACH (variable, scope->variables)
    count += (*variable)->is_boxed;
  if (!count) return body;
  Node *longer = node_new(NODE_BLOCK, body->position, count + body->child_count);
  Node **next = longer->children;
  FOR_EACH (variable, scope->variables)
    if ((*variable)->is_boxed) *next++ = make_box(*variable, body->position);
  memcpy(next, body->children, body->child_count * sizeof(Node *));
  return longer;
}

void assign_slots(const Definition *definition) {
  const NameScope *scope = definition->scope;
  Target *target = scope->target;
  target->has_captures = scope->captures.count > 0;
  Layout layout = {.scope = scope, .receiver_slot = -1};
  for (int i = 0; i <= scope->variables.count; i++) {
    if (i == target->parameter_count && target->has_captures) add_hidden_slot(&layout, "(closure)");
    if (i < scope->variables.count) LIST_ADD(layout.names, scope->variables.items[i]->name->symbol);
  }
  target->body = start_with_boxes(scope, desugar(&layout, definition->body));
  target->slot_names = layout.names.items;
  target->slot_count = layout.names.count;
  mark_unset_reads(target);
}
