// How much work a stretch of code is.
//
// Interpreted work is read off the tree. Compiled work is read off the real graph, node by node
// for each inlined call, so whatever inlining lets the compiler remove is not charged.
#include "interp/builtins/builtins.h"
#include "interp/strings/layout.h"
#include "jit/sim/simulator.h"

#include <math.h>

enum { USUAL_CELL = 48 }; // In bytes, where only the runtime knows the size.

static Context *context_new(Target *target, uint32_t number) {
  Context *context = allocate(sizeof(Context) + (size_t)target->node_count * sizeof(Spot));
  context->target = target;
  context->seed = mix_bits(target->position, number);
  return context;
}

Context *interpreter_context(Target *target) {
  if (!target->context) target->context = context_new(target, (uint32_t)target->clone_number);
  return target->context;
}

// A seed depends only on the path, so that policies that decide alike take exactly the same time.
static Context *make_contexts(Compilation *compilation, const Call *call, uint32_t path) {
  Context *context = context_new(call->target, path);
  context->compilation = compilation;
  context->call = call;
  FOR_EACH (child, call->children) {
    if ((*child)->fate != FATE_INLINED) continue;
    Context *callee = make_contexts(compilation, *child, site_number(context, (*child)->site));
    Spot *site = &context->spots[(*child)->site->index];
    callee->parent = context;
    callee->next = site->inlined;
    site->inlined = callee;
  }
  return context;
}

static Context *context_of(Context *root, const Call *call) {
  return call->parent ? inlined_at(context_of(root, call->parent), call->site, call->target) : root;
}

// A stretch is first priced before its calls have met their callees.
static const Builtin *expected_builtin(const Node *call) {
  const Node *callee = call->children[0];
  return callee->kind == NODE_FUNCTION ? as_function(callee->constant)->target->builtin
                                       : node_builtin(call);
}

static Cost cost_of_builtin(const Builtin *builtin) {
  static const Cost costs[] = {[TAKES_TRIVIAL] = COST_NODE,
                               [TAKES_SHORT] = COST_HELPER,
                               [TAKES_LOOKUP] = COST_LOOKUP,
                               [TAKES_LONG] = COST_RUNTIME};
  return costs[builtin->cost];
}

// For when a node calls the runtime, which is the same in all tiers.
static Cost cost_of_runtime_call(const Node *node) {
  const Builtin *builtin = node->kind == NODE_CALL ? expected_builtin(node) : NULL;
  if (builtin) return cost_of_builtin(builtin);
  if (node->state & SAW_BIG) return COST_RUNTIME;
  if (node->kind == NODE_ADD) return COST_CONCATENATE;
  bool is_access = node_has(node, IS_ACCESS);
  return is_access && node->state & (SAW_INT | SAW_STRING | SAW_GENERIC) ? COST_LOOKUP
                                                                         : COST_HELPER;
}

Cost cost_of_instruction(const Instruction *instruction) {
  switch (instruction->op) {
  case OP_PARAMETER:
  case OP_PHI:
  case OP_MOVE:
  case OP_OVERFLOWED:
  case OP_NOT:
  case OP_JUMP:
  case OP_EXIT:
  case OP_RETURN: return FREE;
  case OP_GUARD: return COST_CHECK;
  case OP_BRANCH: return COST_BRANCH;
  case OP_MULTIPLY:
  case OP_CHECKED_MULTIPLY: return COST_MULTIPLY;
  case OP_STORE:
  case OP_STORE_32:
  case OP_STORE_FLOAT: return COST_STORE;
  case OP_DIVIDE:
  case OP_DIVIDE_UNSIGNED:
  case OP_DIVIDE_32:
  case OP_FLOAT_DIVIDE:
  case OP_FLOAT_SQRT: return COST_DIVIDE;
  case OP_ALLOCATE: return COST_ALLOCATE;
  case OP_BARRIER: return COST_BARRIER;
  case OP_FLOAT_CALL: return COST_RUNTIME;
  case OP_TAG_FLOAT: return COST_FLOAT;
  case OP_CALL: return COST_ARGUMENT; // The rest of a call is paid for when it happens.
  default:
    if (op_has(instruction->op, HAS_ADDRESS)) return COST_MEMORY;
    return instruction->representation == FLOAT ? COST_FLOAT : COST_SIMPLE;
  }
}

static void add_work(Work *work, Cost cost, uint64_t share) {
  work->of[cost] += share;
  if (cost == COST_CONCATENATE) work->of[COST_YOUNG_BYTE] += share * USUAL_CELL;
}

static void add_instruction(Work *work, const Graph *graph, const Instruction *instruction,
                            const Node *node, uint64_t share) {
  Cost cost = cost_of_instruction(instruction);
  if (instruction->op == OP_CALL && instruction->a != THIS_CODE &&
      graph->instructions.items[instruction->a].op == OP_CONSTANT)
    cost = cost_of_runtime_call(node);
  if (cost == FREE) return;
  uint64_t times = cost == COST_ARGUMENT ? (uint64_t)instruction->list_size - 1 : 1;
  add_work(work, cost, share * times);
  work->of[COST_QUICK] += share;
  if (cost == COST_ALLOCATE) work->of[COST_YOUNG_BYTE] += share * (uint64_t)instruction->number;
}

static bool is_right_side(const Node *node) {
  const Node *owner = node->parent;
  return owner && (owner->kind == NODE_AND || owner->kind == NODE_OR) && owner->children[1] == node;
}

static bool is_statement(const Node *node) {
  return !node->parent || node->parent->kind == NODE_BLOCK;
}

// A branch helps to decide each expression around it, even through an inlined function's return.
static void note_branch(Context *context, const Node *node) {
  context->spots[node->index].has_branch = true;
  if (node->kind == NODE_RETURN && context->parent)
    note_branch(context->parent, context->call->site);
  else if (!is_statement(node))
    note_branch(context, node->parent);
}

// An instruction, with the node that it came from and the statement or right side around that.
typedef struct Filed {
  Ref ref;
  int block;
  const Node *node;
  Spot *spot, *statement;
} Filed;

typedef LIST(Filed) FiledList;

static FiledList file_instructions(Context *root, const Graph *graph, const Provenance *provenance,
                                   const BlockTiming *blocks) {
  FiledList all = {0};
  for (int i = 0; i < graph->blocks.count; i++) {
    FOR_INSTRUCTIONS (ref, graph, &graph->blocks.items[i]) {
      const Instruction *instruction = &graph->instructions.items[ref];
      const Node *node = provenance[ref].node, *statement = node;
      bool has_stall = blocks[i].stall > 0 && ref == graph->blocks.items[i].first;
      if (!node || blocks[i].frequency == 0) continue;
      if (cost_of_instruction(instruction) == FREE && !has_stall) continue;
      Context *context = context_of(root, provenance[ref].call);
      // Until its first operation, an inlined body is still filed under its call node.
      while (context && !node_is_within(node, context->target->body))
        context = context->parent;
      if (!context) continue;
      if (instruction->op == OP_BRANCH) note_branch(context, node);
      while (!is_statement(statement) && !is_right_side(statement))
        statement = statement->parent;
      Filed filed = {ref, i, node, &context->spots[node->index], &context->spots[statement->index]};
      filed.statement->frequency = fmax(filed.statement->frequency, blocks[i].frequency);
      LIST_ADD(all, filed);
    }
  }
  return all;
}

// A statement may have several cases and slow paths, of which only some run. So each instruction
// counts by how often its block runs, compared with the statement's busiest.
Context *contexts_from_graph(Compilation *compilation, const Graph *graph,
                             const Provenance *provenance) {
  Context *root = make_contexts(compilation, compilation->plan->root, ~(uint32_t)compilation->id);
  const BlockTiming *blocks = time_blocks(graph);
  FiledList all = file_instructions(root, graph, provenance, blocks);
  FOR_EACH (filed, all) {
    const BlockTiming *block = &blocks[filed->block];
    double share = block->frequency / filed->statement->frequency * ONCE;
    if (!filed->spot->work) filed->spot->work = NEW(Work);
    add_instruction(filed->spot->work, graph, &graph->instructions.items[filed->ref], filed->node,
                    (uint64_t)share);
    if (filed->ref == graph->blocks.items[filed->block].first)
      filed->spot->work->of[COST_STALL] += (uint64_t)(share * block->stall);
  }
  return root;
}

// What an interpreted node does beyond its own dispatch.
static Cost extra_cost_of(const Node *node) {
  const Builtin *builtin = node->kind == NODE_CALL ? expected_builtin(node) : NULL;
  if (node->kind == NODE_ARRAY || node->kind == NODE_CLOSURE ||
      (builtin && builtin->id == BUILTIN_new))
    return COST_ALLOCATE;
  if (builtin) {
    bool is_quick = node->state & ~(SAW_DIRECT | SAW_GENERIC);
    return is_quick ? COST_NODE : cost_of_builtin(builtin);
  }
  if (node->kind == NODE_CALL) return COST_INTERPRETED_CALL;
  if (node->state & (SAW_STRING | SAW_TEXT | SAW_BIG | SAW_GENERIC))
    return cost_of_runtime_call(node);
  return node->kind == NODE_DIVIDE || node->kind == NODE_REMAINDER ? COST_DIVIDE : FREE;
}

static void add_node(Work *work, const Context *context, const Node *node) {
  if (context) {
    const Work *own = context->spots[node->index].work;
    for (Cost cost = 0; own && cost < COST_COUNT; cost++)
      work->of[cost] += own->of[cost];
  } else if (node_family(node) != FAMILY_LEAF && node->kind != NODE_EXPRESSION) {
    work->of[COST_NODE] += ONCE;
    if (node_specializes(node) && node_is_polymorphic(node))
      work->of[COST_POLYMORPHIC_NODE] += ONCE;
    if (node->kind == NODE_READ_PROPERTY || node->kind == NODE_READ_INDEX) work->reads += ONCE;
    Cost extra = extra_cost_of(node);
    if (extra != FREE) add_work(work, extra, ONCE);
    if (extra == COST_ALLOCATE) work->of[COST_YOUNG_BYTE] += (uint64_t)ONCE * USUAL_CELL;
  }
}

// Leaves out what belongs to other stretches.
static void add_tree(Work *work, const Context *context, const Node *node) {
  add_node(work, context, node);
  for (uint32_t i = 0; i < node->child_count; i++)
    if (node->children[i]->kind != NODE_BLOCK && !is_right_side(node->children[i]))
      add_tree(work, context, node->children[i]);
}

// Follows the chain of statements that link_tree() made. A loop's condition is paid for before the
// first iteration, and at the end of each.
static void add_statements(Work *work, const Context *context, const Node *block) {
  const Node *probe = is_after_loop(block) ? block->parent->flow.next : block->flow.next;
  const Node *node = probe->flow.next;
  for (; node_has(node, IS_STATEMENT) && node->kind != NODE_BLOCK; node = node->flow.next) {
    add_tree(work, context, node);
    if (node->kind == NODE_IF || node->kind == NODE_LOOP) return;
  }
  if (node->parent) {
    add_tree(work, context, node->parent); // A return statement.
  } else if (node->constant == VALUE_CONTINUE) {
    if (is_after_loop(block)) block = block->parent->parent;
    while (block->kind != NODE_LOOP)
      block = block->parent;
    add_tree(work, context, block);
  }
}

Work work_of_stretch(const Context *context, const Node *head) {
  Work work = {0};
  (head->kind == NODE_BLOCK ? add_statements : add_tree)(&work, context, head);
  return work;
}

// A condition that has gone only one way is a guard, and a small `if` may be a conditional move.
bool is_branched_to(const Context *context, const Node *head) {
  const Node *owner = head->parent;
  if (!owner || owner->kind == NODE_LOOP) return owner != NULL;
  return (owner->state & SAW_TRUE) && (owner->state & SAW_FALSE) &&
         (!context->compilation || context->spots[owner->index].has_branch);
}
