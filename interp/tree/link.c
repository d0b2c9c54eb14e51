// Prepares a parsed tree to run.
//
// Each statement points at what runs after it, and ends by calling that, so a block needs no loop
// and `return`, `break` and `continue` need no unwinding. Every chain ends in an expression whose
// value it returns: the function's result, or a signal to the enclosing loop.
#include "interp/tree/execute.h"

Value execute_constant(Node *node, Frame *frame) {
  (void)frame;
  return node->constant;
}

Value execute_read_local(Node *node, Frame *frame) {
  return frame->slots[node->slot];
}

static Value execute_read_maybe_unset(Node *node, Frame *frame) {
  Value value = frame->slots[node->slot];
  return value == VALUE_UNSET ? VALUE_NULL : value;
}

static Value execute_write_local(Node *node, Frame *frame) {
  return frame->slots[node->slot] = execute(node->children[0], frame);
}

// Serves any operation, in any state.
static Value execute_operation(Node *node, Frame *frame) {
  enum { FEW = 8 };
  Value few[FEW] = {0};
  Value *operands = node->child_count <= FEW
                        ? few
                        : allocate_store(HOLDS_VALUES, node->child_count * sizeof(Value));
  for (uint32_t i = 0; i < node->child_count; i++) {
    operands[i] = evaluate(node->children[i], frame);
    if (operands != few) remember_slot(&operands[i]);
  }
  return perform(node, frame, operands);
}

static Executor specialized_executor(const Engine *engine, Node *node) {
  if (!node->state || engine->hooks.performed) return NULL;
  if (node->kind == NODE_CALL) return call_executor(node);
  return node_has(node, IS_ACCESS) ? access_executor(node) : operator_executor(node);
}

static Executor executor_for(const Engine *engine, Node *node) {
  switch (node->kind) {
  case NODE_CONSTANT:
  case NODE_FUNCTION: return execute_constant;
  case NODE_READ_LOCAL: return execute_read_local;
  case NODE_READ_MAYBE_UNSET: return execute_read_maybe_unset;
  case NODE_WRITE_LOCAL: return execute_write_local;
  default: break;
  }
  if (node_family(node) == FAMILY_CONTROL) return control_executor(engine, node);
  Executor specialized =
      node_specializes(node) ? specialized_executor(engine, node) : variable_executor(node);
  return specialized ? specialized : execute_operation;
}

void choose_executor(const Engine *engine, Node *node) {
  node->execute = executor_for(engine, node);
}

static Node end_of_function = {
    .kind = NODE_CONSTANT, .execute = execute_constant, .constant = VALUE_NULL};
static Node end_of_iteration = {
    .kind = NODE_CONSTANT, .execute = execute_constant, .constant = VALUE_CONTINUE};
static Node end_of_loop = {
    .kind = NODE_CONSTANT, .execute = execute_constant, .constant = VALUE_BREAK};

static Node *chain_block(const Engine *engine, Node *block, Node *next, Node *step);

static Node *with_probe(const Engine *engine, Node *block, Node *first) {
  if (!engine->hooks.entered) return first;
  Node *probe = NEW(Node);
  *probe = (Node){.kind = NODE_CONSTANT,
                  .execute = engine->hooks.entered,
                  .parent = block,
                  .index = block->index,
                  .flow.next = first};
  return probe;
}

// For a block that control jumps to: a function's body, a branch or a loop's body.
static Node *chain_destination(const Engine *engine, Node *block, Node *next, Node *step) {
  return block->flow.next = with_probe(engine, block, chain_block(engine, block, next, step));
}

// Returns what to run for the statement. `step` is where `continue` leads.
static Node *chain_statement(const Engine *engine, Node *node, Node *next, Node *step) {
  node->flow.next = next;
  switch (node->kind) {
  case NODE_RETURN: return node->children[0];
  case NODE_BREAK: return &end_of_loop;
  case NODE_CONTINUE: return step;
  case NODE_BLOCK: return chain_block(engine, node, next, step);
  case NODE_IF:
    chain_destination(engine, node->children[THEN], next, step);
    chain_destination(engine, node->children[ELSE], next, step);
    return node;
  case NODE_LOOP:
    node->flow.loop = NEW(LoopProfile);
    node->flow.next = with_probe(engine, node->children[STEP], next);
    step = chain_block(engine, node->children[STEP], &end_of_iteration, NULL);
    chain_destination(engine, node->children[BODY], step, step);
    return node;
  default: return node;
  }
}

static Node *chain_block(const Engine *engine, Node *block, Node *next, Node *step) {
  for (uint32_t i = block->child_count; i-- > 0;)
    next = chain_statement(engine, block->children[i], next, step);
  return block->flow.next = next;
}

static void adopt(Target *target, Node *node, Node *parent) {
  node->parent = parent;
  node->index = (uint32_t)target->node_count++;
  for (uint32_t i = 0; i < node->child_count; i++)
    adopt(target, node->children[i], node);
  choose_executor(target->engine, node);
}

void link_tree(Target *target) {
  bool is_fast = target->slot_count <= SMALL_FRAME_SLOTS && !target->has_unset_reads &&
                 !target->engine->inspects_frames;
  target->fast_arity = is_fast ? target->parameter_count : -1;
  target->node_count = 0;
  adopt(target, target->body, NULL);
  target->start = chain_destination(target->engine, target->body, &end_of_function, NULL);
  set_entry_points(target, NULL);
  FOR_EACH (expression, target->expressions)
    link_tree(*expression);
}
