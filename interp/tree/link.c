// Prepares a parsed tree to run: numbers its nodes, gives each an executor, and chains the
// statements in the way that statements.c describes.
//
// Each chain ends in an expression, whose value it returns. For `return` that is its operand, and
// otherwise one of the three constants below.
#include "interp/tree/crossing.h"

static Node end_of_function = {
    .kind = NODE_CONSTANT, .execute = execute_constant, .constant = VALUE_NULL};
static Node end_of_iteration = {
    .kind = NODE_CONSTANT, .execute = execute_constant, .constant = VALUE_CONTINUE};
static Node end_of_loop = {
    .kind = NODE_CONSTANT, .execute = execute_constant, .constant = VALUE_BREAK};

static Node *chain_block(const Engine *engine, Node *block, Node *next, Node *step);

// A probe is an extra link in the chain, which runs the `entered` hook.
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
    LABELS_OF(EXPRESSION_KINDS) break; // A block holds only statements.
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
  case NODE_EXPRESSION: return node;
  }
  abort();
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
