// Loops.
//
// A small innermost loop is peeled: its first iteration is translated on its own. What that checks
// and loads is then known in the loop proper, which hoists it without any guard that could fail
// where the interpreter's node would not.

#include "jit/translate/translate.h"

enum { MAX_PEELED_SIZE = 120, MIN_PEELED_ITERATIONS = 3 };

// With what is inlined in it. An inner loop counts as too much.
static int size_for_peeling(const Call *call, const Node *node) {
  if (node->kind == NODE_LOOP) return MAX_PEELED_SIZE + 1;
  int size = node->kind != NODE_BLOCK && node->kind != NODE_EXPRESSION;
  for (uint32_t i = 0; i < node->child_count; i++)
    if (node_child_has_run(node, i)) size += size_for_peeling(call, node->children[i]);
  if (node->kind != NODE_CALL) return size;
  FOR_EACH (child, call->children) {
    if ((*child)->site != node) continue;
    // A real call costs more than peeling could save.
    size += (*child)->fate == FATE_INLINED ? size_for_peeling(*child, (*child)->target->body)
                                           : MAX_PEELED_SIZE + 1;
  }
  return size;
}

static bool should_peel(const Builder *b, const Node *node) {
  int size = 0;
  for (uint32_t i = 0; i < node->child_count; i++)
    size += size_for_peeling(b->scope->call, node->children[i]);
  return size <= MAX_PEELED_SIZE &&
         node->children[BODY]->flow.count >= MIN_PEELED_ITERATIONS * node->flow.loop->entries;
}

static void translate_iteration(Builder *b, LoopScope *loop) {
  Node *node = loop->node;
  uint64_t iterations = node->children[BODY]->flow.count;
  Label finished = {0}, continuing = {0};
  translate_condition(b, node, &finished,
                      share_of(iterations, iterations + node->flow.loop->entries));
  jump_to(b, &continuing);
  arrive_at(b, &finished);
  forget_dead_variables(b, node);
  jump_to(b, &loop->breaks);
  arrive_at(b, &continuing);
  translate_statement(b, node->children[BODY]);
  forget_dead_variables(b, node->children[BODY]);
  arrive_at(b, &loop->continues);
  translate_statement(b, node->children[STEP]);
  forget_dead_variables(b, node->children[STEP]);
  b->node = node;
}

void translate_loop(Builder *b, Node *node) {
  LoopScope loop = {.node = node}, *outer = b->scope->loop;
  b->scope->loop = &loop;
  b->node = node;
  forget_dead_variables(b, node->children[STEP]);
  if (should_peel(b, node)) {
    b->is_peeling = true;
    translate_iteration(b, &loop);
    b->is_peeling = false;
  }
  if (is_reachable(b)) {
    Ref outer_start = b->loop_start;
    b->loop_start = b->graph->instructions.count;
    struct Header *header = enter_header(b, node);
    translate_iteration(b, &loop);
    return_to_header(b, header);
    b->loop_start = outer_start;
  }
  arrive_at(b, &loop.breaks);
  b->scope->loop = outer;
}
