// Loops. translate_iteration() is the plain story, and a first reading can skip the rest.
//
// A small loop is peeled: its first iteration is translated on its own, before the loop proper.
//
//   while (i < p.size) { ... }    becomes    if (i < p.size) { ...; while (i < p.size) { ... } }
//
// The peeled copy checks the shape of p and loads its size, so the loop proper knows both. That
// hoists them, with no guard that could fail where the interpreter's node would not. An innermost
// loop that usually runs long may then get a second version; see loop_versions.c.
#include "jit/translate/loops.h"

#include "jit/translate/conditions.h"
#include "jit/translate/instrumentation.h"

enum { MAX_PEELED_SIZE = 240, MIN_PEELED_ITERATIONS = 3, MIN_VERSIONED_ITERATIONS = 16 };
enum { INNER_LOOP_COPIES = 3 }; // Its own peeled iteration, and two versions.

// The nodes in a tree, and in what is inlined there. Counting stops once there are too many.
static int size_for_peeling(const Call *call, const Node *node) {
  int size = node->kind != NODE_BLOCK && node->kind != NODE_EXPRESSION;
  for (uint32_t i = 0; i < node->child_count && size <= MAX_PEELED_SIZE; i++)
    if (node_child_has_run(node, i)) size += size_for_peeling(call, node->children[i]);
  if (node->kind == NODE_LOOP) return size * INNER_LOOP_COPIES;
  if (node->kind != NODE_CALL) return size;
  CallList callees = plan_calls_at(call, node);
  FOR_EACH (child, callees) {
    // A real call costs more than peeling could save.
    size += (*child)->fate == FATE_INLINED ? size_for_peeling(*child, (*child)->target->body)
                                           : MAX_PEELED_SIZE + 1;
  }
  return size;
}

static bool usually_runs(const Node *loop, uint64_t iterations) {
  uint64_t total = loop->children[BODY]->flow.count;
  return total && total >= iterations * loop->flow.loop->starts;
}

static bool should_peel(const Builder *b, const Node *node) {
  if (!usually_runs(node, MIN_PEELED_ITERATIONS)) return false;
  int size = 0;
  for (uint32_t i = 0; i < node->child_count; i++)
    size += size_for_peeling(b->scope->call, node->children[i]);
  return size <= MAX_PEELED_SIZE;
}

static void translate_iteration(Builder *b, LoopScope *loop) {
  Node *node = loop->node;
  uint64_t iterations = node->children[BODY]->flow.count;
  Label finished = {0}, continuing = {0};
  translate_condition(b, node, &finished,
                      share_of(iterations, iterations + node->flow.loop->starts));
  jump_to(b, &continuing);
  arrive_at(b, &finished);
  forget_dead_variables(b, node);
  jump_to(b, &loop->breaks);
  arrive_at(b, &continuing);
  count_progress(b);
  translate_statement(b, node->children[BODY]);
  forget_dead_variables(b, node->children[BODY]);
  arrive_at(b, &loop->continues);
  translate_statement(b, node->children[STEP]);
  forget_dead_variables(b, node->children[STEP]);
  b->node = node;
}

// All that translating a loop adds to, so that a try can be taken back.
typedef struct Checkpoint {
  State *state;
  Block entry;
  int instruction_count, block_count, list_count, exit_bytes;
  uint64_t changed_aliases;
  Label breaks, returns, if_true, if_false; // Those that lead out of the loop.
} Checkpoint;

static Checkpoint take_checkpoint(Builder *b) {
  const Scope *scope = b->scope;
  return (Checkpoint){.state = save_state(b),
                      .entry = b->graph->blocks.items[b->state.block],
                      .instruction_count = b->graph->instructions.count,
                      .block_count = b->graph->blocks.count,
                      .list_count = b->graph->lists.count,
                      .exit_bytes = b->exits.count,
                      .changed_aliases = b->loops.changed_aliases,
                      .breaks = scope->loop->breaks,
                      .returns = scope->returns,
                      .if_true = scope->result ? *scope->result->if_true : (Label){0},
                      .if_false = scope->result ? *scope->result->if_false : (Label){0}};
}

static void roll_back(Builder *b, const Checkpoint *checkpoint) {
  Scope *scope = b->scope;
  rewind_label(b, &scope->loop->breaks, checkpoint->breaks);
  rewind_label(b, &scope->returns, checkpoint->returns);
  if (scope->result) {
    rewind_label(b, scope->result->if_true, checkpoint->if_true);
    rewind_label(b, scope->result->if_false, checkpoint->if_false);
  }
  restore_state(b, checkpoint->state);
  Graph *graph = b->graph;
  graph->blocks.items[b->state.block] = checkpoint->entry;
  graph->instructions.items[checkpoint->entry.last].next = NONE;
  graph->blocks.count = checkpoint->block_count;
  graph->lists.count = checkpoint->list_count;
  drop_instructions(b, checkpoint->instruction_count);
  b->exits.count = checkpoint->exit_bytes;
  b->loops.changed_aliases = checkpoint->changed_aliases;
}

// Tries until the header's guesses hold; see loop_headers.c.
static void translate_loop_proper(Builder *b, LoopScope *loop, Versions *versions) {
  if (!is_reachable(b)) return;
  b->loops.versions = versions;
  if (versions) versions->before = b->state.facts;
  Ref outer_start = b->loops.start;
  b->loops.start = b->graph->instructions.count;
  Checkpoint checkpoint = take_checkpoint(b);
  for (;;) {
    struct LoopHeader *header = enter_header(b, loop->node);
    translate_iteration(b, loop);
    if (return_to_header(b, header) || b->failure) break;
    roll_back(b, &checkpoint);
  }
  release_state(b, checkpoint.state);
  b->loops.start = outer_start;
  b->loops.versions = NULL;
}

// The first translation finds out which checks a second version could do without.
static void translate_versions(Builder *b, LoopScope *loop) {
  Versions versions = {0};
  Checkpoint checkpoint = take_checkpoint(b);
  translate_loop_proper(b, loop, &versions);
  if ((versions.bounds.count || versions.int_arrays.count) && !b->failure) {
    roll_back(b, &checkpoint);
    Label with_checks = {0};
    check_versions(b, &versions, &with_checks);
    // The first try may have stored elements that could be anything. They are now known to be
    // integers, so those stores may no longer make an array mixed.
    trust_again(b, loop->node, 1 << ALIAS_MIXED);
    translate_loop_proper(b, loop, &versions);
    arrive_at(b, &with_checks);
    bool was_copying = b->loops.is_copying;
    b->loops.is_copying = true;
    translate_loop_proper(b, loop, NULL);
    b->loops.is_copying = was_copying;
  }
  release_state(b, checkpoint.state);
}

void translate_loop(Builder *b, Node *node) {
  LoopScope loop = {.node = node}, *outer = b->scope->loop;
  b->scope->loop = &loop;
  b->node = node;
  forget_dead_variables(b, node->children[STEP]);
  bool peels = should_peel(b, node), was_copying = b->loops.is_copying;
  int loops_before = ++b->loops.count;
  if (peels) {
    b->loops.is_copying = true;
    translate_iteration(b, &loop);
    b->loops.is_copying = was_copying;
  }
  if (peels && b->loops.count == loops_before && is_reachable(b) &&
      usually_runs(node, MIN_VERSIONED_ITERATIONS))
    translate_versions(b, &loop);
  else
    translate_loop_proper(b, &loop, NULL);
  arrive_at(b, &loop.breaks);
  b->scope->loop = outer;
}
