// A trial runs the real translator on a plan, counts what is in the graph, and drops it.
//
// It leaves no mark on the program's nodes, and sees none of the run's listeners and stress flags.
// So its answer is the same in every kind of run, and asking changes nothing.
#include "jit/trial.h"

#include "jit/translate/translate.h"

typedef struct Trial {
  const Call *watched; // The call whose arguments the policy has asked about, if any.
  TrialResult *result;
} Trial;

// A loop's body is translated until its types have settled, so the last visit is the true one.
void watch_call(Builder *b, const Target *callee) {
  const Call *call = b->trial->watched;
  TrialResult *trial = b->trial->result;
  if (!call || call->parent != b->scope->call || call->site != b->node || call->target != callee)
    return;
  if (trial->argument_kinds && b->loops.is_copying) return;
  trial->argument_kinds = NEW_ARRAY(unsigned, b->node->child_count);
  for (int i = 1; i < (int)b->node->child_count; i++)
    trial->argument_kinds[i - 1] = known_type(b, operand(b, i)).kinds;
}

// The guard after a call belongs to the call, and tests nothing of the program's.
static bool is_check(const Builder *b, const Instruction *instruction) {
  return instruction->op == OP_GUARD &&
         ((const Exit *)(b->exits.items + instruction->number))->cause == DEOPT_GUARD;
}

// Whether it is part of finding out which function a site calls.
static bool finds_callee(const Builder *b, const Instruction *instruction, const Node *node) {
  if (node->kind != NODE_CALL || !node->state || node_builtin(node)) return false;
  return is_check(b, instruction) || instruction->op == OP_BRANCH ||
         (instruction->op == OP_CALL && node->state & SAW_INDIRECT);
}

typedef LIST(Provenance) Sites;

static void add_site(Builder *b, Sites *sites, const Info *info) {
  FOR_EACH (site, *sites)
    if (site->call == info->call && site->node == info->node) return;
  ARENA_ADD(b->arena, *sites, ((Provenance){info->call, info->node}));
}

// Leaves out the code's entry, and the copies that peeling and versioning make of a loop.
static Overheads count_overheads(Builder *b) {
  Overheads found = {0};
  Sites indirect = {0};
  FOR_EACH (block, b->graph->blocks) {
    FOR_INSTRUCTIONS (ref, b->graph, block) {
      const Instruction *instruction = instruction_at(b, ref);
      const Info *info = info_of(b, ref);
      if (!info->node || info->is_copy) continue;
      if (finds_callee(b, instruction, info->node)) {
        add_site(b, &indirect, info);
      } else {
        found.checks += is_check(b, instruction);
        found.allocations += instruction->op == OP_ALLOCATE;
        found.branches += instruction->op == OP_BRANCH;
      }
    }
  }
  found.indirect_calls = indirect.count;
  return found;
}

TrialResult try_plan(const Plan *plan, const Call *watched) {
  static const Value unused_validity;
  Target *root = plan->root->target;
  Unit unit = {.target = root, .loop = plan->root->site};
  TrialResult trial = {0};
  Arena arena;
  arena_open(&arena);
  Builder b = {.profile = &(Profile){.engine = root->engine},
               .engine = root->engine,
               .compilation = &(Compilation){.unit = &unit, .plan = (Plan *)plan},
               .linkage = &(Linkage){.validity = &unused_validity},
               .trial = &(Trial){watched, &trial},
               .arena = &arena,
               .scope = &(Scope){.call = plan->root}};
  translate_unit(&b);
  trial.has_failed = b.failure != NULL;
  if (!trial.has_failed) {
    remove_dead_code(b.graph, &arena);
    trial.left = count_overheads(&b);
  }
  arena_close(&arena);
  return trial;
}
