// How much work a stretch of code is.
//
// Interpreted work is read off the tree. Compiled work is read off the real graph, node by node
// for each inlined call, so whatever inlining lets the compiler remove is not charged.
#include "interp/builtins/builtins.h"
#include "interp/strings/layout.h"
#include "jit/quick/quick.h"
#include "jit/sim/simulator.h"

#include <math.h>

enum { FREE = WORK_CLASS_COUNT };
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

static Cost class_of_builtin(const Builtin *builtin) {
  static const Cost classes[] = {[TAKES_TRIVIAL] = COST_NODE,
                                 [TAKES_SHORT] = COST_HELPER,
                                 [TAKES_LOOKUP] = COST_LOOKUP,
                                 [TAKES_LONG] = COST_RUNTIME};
  return classes[builtin->cost];
}

// For when a node calls the runtime, which is the same in all tiers.
static Cost class_of_runtime_call(const Node *node) {
  const Builtin *builtin = node->kind == NODE_CALL ? expected_builtin(node) : NULL;
  if (builtin) return class_of_builtin(builtin);
  if (node->state & SAW_BIG) return COST_RUNTIME;
  if (node->kind == NODE_ADD) return COST_CONCATENATE;
  bool is_access = node_has(node, IS_ACCESS);
  return is_access && node->state & (SAW_INT | SAW_STRING | SAW_GENERIC) ? COST_LOOKUP
                                                                         : COST_HELPER;
}

static int class_of(const Graph *graph, const Instruction *instruction, const Node *node) {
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
  // The rest of a call to a guest function is paid for when it happens.
  case OP_CALL:
    return instruction->a != THIS_CODE &&
                   graph->instructions.items[instruction->a].op == OP_CONSTANT
               ? class_of_runtime_call(node)
               : COST_ARGUMENT;
  default:
    if (op_has(instruction->op, HAS_ADDRESS)) return COST_MEMORY;
    return instruction->representation == FLOAT ? COST_FLOAT : COST_SIMPLE;
  }
}

static void add_work(Work *work, int class, uint64_t share) {
  work->of[class] += share;
  if (class == COST_CONCATENATE) work->of[COST_YOUNG_BYTE] += share * USUAL_CELL;
}

static void add_instruction(Spot *spot, const Instruction *instruction, int class, uint64_t share) {
  if (!spot->work) spot->work = NEW(Work);
  uint64_t times = class == COST_ARGUMENT ? (uint64_t)instruction->list_size - 1 : 1;
  add_work(spot->work, class, share * times);
  spot->work->of[COST_QUICK] += share;
  if (class == COST_ALLOCATE)
    spot->work->of[COST_YOUNG_BYTE] += share * (uint64_t)instruction->number;
}

// An instruction that costs something, and where it belongs.
typedef struct Filed {
  const Instruction *instruction;
  int class;
  double frequency;
  Spot *spot, *statement;
} Filed;

static const Node *statement_of(const Node *node) {
  while (node->parent && node->parent->kind != NODE_BLOCK)
    node = node->parent;
  return node;
}

// A statement may have cases, slow paths and a right side of `&&`, of which only some run. So each
// instruction counts by how often its block runs, compared with the statement's busiest.
Context *contexts_from_graph(Compilation *compilation, const Graph *graph,
                             const Provenance *provenance) {
  Context *root = make_contexts(compilation, compilation->plan->root, ~(uint32_t)compilation->id);
  const double *frequencies = block_frequencies(graph);
  LIST(Filed) all = {0};
  for (int i = 0; i < graph->blocks.count; i++) {
    FOR_INSTRUCTIONS (ref, graph, &graph->blocks.items[i]) {
      const Instruction *instruction = &graph->instructions.items[ref];
      const Node *node = provenance[ref].node;
      int class = node ? class_of(graph, instruction, node) : FREE;
      if (class == FREE || frequencies[i] == 0) continue;
      Context *context = context_of(root, provenance[ref].call);
      // Until its first operation, an inlined body is still filed under its call node.
      if (!node_is_within(node, context->target->body)) continue;
      Spot *statement = &context->spots[statement_of(node)->index];
      statement->frequency = fmax(statement->frequency, frequencies[i]);
      LIST_ADD(all, (Filed){instruction, class, frequencies[i], &context->spots[node->index],
                            statement});
    }
  }
  FOR_EACH (filed, all)
    add_instruction(filed->spot, filed->instruction, filed->class,
                    (uint64_t)(filed->frequency / filed->statement->frequency * ONCE));
  return root;
}

// What an interpreted node does beyond its own dispatch.
static int extra_class_of(const Node *node) {
  const Builtin *builtin = node->kind == NODE_CALL ? expected_builtin(node) : NULL;
  if (node->kind == NODE_ARRAY || node->kind == NODE_CLOSURE ||
      (builtin && builtin->id == BUILTIN_new))
    return COST_ALLOCATE;
  if (builtin) {
    bool is_quick = node->state & ~(SAW_DIRECT | SAW_GENERIC);
    return is_quick ? COST_NODE : class_of_builtin(builtin);
  }
  if (node->kind == NODE_CALL) return COST_INTERPRETED_CALL;
  if (node->state & (SAW_STRING | SAW_TEXT | SAW_BIG | SAW_GENERIC))
    return class_of_runtime_call(node);
  return node->kind == NODE_DIVIDE || node->kind == NODE_REMAINDER ? COST_DIVIDE : FREE;
}

static void add_node(Work *work, const Context *context, const Node *node, uint64_t share) {
  if (context) {
    const Work *own = context->spots[node->index].work;
    for (int class = 0; own && class < WORK_CLASS_COUNT; class ++)
      work->of[class] += own->of[class] * share / ONCE;
  } else if (node_family(node) != FAMILY_LEAF && node->kind != NODE_EXPRESSION) {
    work->of[COST_NODE] += share;
    if (node_specializes(node) && node_is_polymorphic(node))
      work->of[COST_POLYMORPHIC_NODE] += share;
    if (node->kind == NODE_READ_PROPERTY || node->kind == NODE_READ_INDEX) work->reads += share;
    int extra = extra_class_of(node);
    if (extra != FREE) add_work(work, extra, share);
    if (extra == COST_ALLOCATE) work->of[COST_YOUNG_BYTE] += share * USUAL_CELL;
  }
}

// In the interpreter, the right side of `&&` or `||` is taken to run never, always, or half the
// time.
static uint64_t share_of_right_side(const Node *node, uint64_t share) {
  if (!node_child_has_run(node, 1)) return 0;
  return node->state == (SAW_TRUE | SAW_FALSE) ? share / 2 : share;
}

static void add_tree(Work *work, const Context *context, const Node *node, uint64_t share) {
  add_node(work, context, node, share);
  bool is_logical = node->kind == NODE_AND || node->kind == NODE_OR;
  for (uint32_t i = 0; i < node->child_count; i++)
    if (node->children[i]->kind != NODE_BLOCK)
      add_tree(work, context, node->children[i],
               is_logical && i && !context ? share_of_right_side(node, share) : share);
}

// Follows the chain that link_tree() made. A loop's condition is paid for before the first
// iteration, and at the end of each.
Work work_of_stretch(const Context *context, const Node *block) {
  Work work = {0};
  const Node *probe = is_after_loop(block) ? block->parent->flow.next : block->flow.next;
  const Node *node = probe->flow.next;
  for (; node_has(node, IS_STATEMENT) && node->kind != NODE_BLOCK; node = node->flow.next) {
    add_tree(&work, context, node, ONCE);
    if (node->kind == NODE_IF || node->kind == NODE_LOOP) return work;
  }
  if (node->parent) {
    add_tree(&work, context, node->parent, ONCE); // A return statement.
  } else if (node->constant == VALUE_CONTINUE) {
    if (is_after_loop(block)) block = block->parent->parent;
    while (block->kind != NODE_LOOP)
      block = block->parent;
    add_tree(&work, context, block, ONCE);
  }
  return work;
}

// An inlined predicate may hold the branches of a condition.
static bool has_branch(const Context *context, const Node *node) {
  const Spot *spot = &context->spots[node->index];
  if (spot->inlined || (spot->work && spot->work->of[COST_BRANCH])) return true;
  for (uint32_t i = 0; i < node->child_count; i++)
    if (node->children[i]->kind != NODE_BLOCK && has_branch(context, node->children[i]))
      return true;
  return false;
}

// An `if` that has gone only one way is a guard, and a small one may be a conditional move.
bool is_branched_to(const Context *context, const Node *block) {
  const Node *owner = block->parent;
  if (!owner || owner->kind == NODE_LOOP) return owner != NULL;
  return (owner->state & SAW_TRUE) && (owner->state & SAW_FALSE) &&
         (!context->compilation || has_branch(context, owner));
}
