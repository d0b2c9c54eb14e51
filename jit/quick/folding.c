// Instruction selection: finds the values that need no instruction or register of their own.
//
//   v2 = load-32 v1 #-3
//   v3 = equal v2 10       becomes    cmp dword [rsi - 3], 10
//   guard v3                          jne exit
//
// A value is folded into its user if it has only that one, in the same block, and the processor has
// an instruction that does the work of both.
#include "jit/quick/cpu.h"

int truth_at_exit(const Quick *q, const Instruction *guard, Ref ref) {
  if (guard->op != OP_GUARD) return -1;
  if (ref == guard->a) return 0;
  // The top tier's exit does read the negated value. So a takeover must hand that over, which is
  // certain only if the negation reads it just before the guard.
  const Instruction *tested = instruction_of(q, guard->a);
  bool is_negated = tested->op == OP_NOT && instruction_of(q, tested->next) == guard;
  return is_negated && ref == tested->a ? 1 : -1;
}

bool has_own_code(const Quick *q, Ref ref) {
  Operation op = instruction_of(q, ref)->op;
  return !q->values[ref].is_folded && op != OP_PHI && op != OP_PARAMETER && op != OP_MOVE;
}

static void count_uses(Quick *q, const Instruction *user) {
  q->values[user->a].use_count++;
  q->values[user->b].use_count++;
  q->values[user->c].use_count++;
  for (int i = 0; i < user->list_size; i++) {
    Ref ref = listed(q, user, i);
    q->values[ref].use_count += truth_at_exit(q, user, ref) < 0;
  }
}

static bool may_change_memory(Operation op) {
  return op == OP_ALLOCATE || op == OP_TAG_FLOAT ||
         (operations[op].purity == EFFECT && op != OP_GUARD);
}

static bool is_condition(Operation op) {
  return op == OP_EQUAL || op == OP_LESS || op == OP_BELOW || op == OP_HAS_TAG || op == OP_NOT ||
         op == OP_IS_FLOAT || op == OP_FLOAT_EQUAL || op == OP_FLOAT_LESS ||
         op == OP_FLOAT_LESS_EQUAL;
}

// The overflow flag lasts only until the next instruction with code.
static bool reaches_in_flags(const Quick *q, Ref ref, Ref root) {
  do
    ref = instruction_of(q, ref)->next;
  while (ref != root && q->values[ref].is_folded && instruction_of(q, ref)->op == OP_NOT);
  return ref == root;
}

// Every processor can act on a condition in its flags. `root` is as below.
static bool can_fold(const Quick *q, Ref root, Ref user, Ref operand) {
  Operation op = instruction_of(q, user)->op, folded = instruction_of(q, operand)->op;
  if (op != OP_GUARD && op != OP_BRANCH && op != OP_SELECT && op != OP_NOT)
    return cpu_can_fold(q, user, operand);
  return operand == instruction_of(q, user)->a &&
         (folded == OP_OVERFLOWED ? reaches_in_flags(q, operand, root) : is_condition(folded));
}

// `root` is the instruction whose code will do the work.
static void fold_into(Quick *q, Ref root, Ref user) {
  const Instruction *instruction = instruction_of(q, user);
  Ref operands[] = {instruction->a, instruction->b};
  for (int i = 0; i < 2; i++) {
    Ref ref = operands[i];
    ValueFacts *value = &q->values[ref];
    // A load must not move past a store, so the two have to share an epoch.
    if (ref == NONE || value->use_count != 1 || value->epoch != q->values[root].epoch ||
        !can_fold(q, root, user, ref))
      continue;
    value->is_folded = true;
    fold_into(q, root, ref);
  }
}

void fold_operands(Quick *q) {
  q->values = QUICK_NEW(q, ValueFacts, q->graph->instructions.count);
  Ref *in_order = QUICK_NEW(q, Ref, q->graph->instructions.count);
  int count = 0, epoch = 1; // Constants belong to no block, and stay in epoch 0.
  for (int rank = 0; rank < q->block_count; rank++) {
    FOR_INSTRUCTIONS (ref, q->graph, block_of(q, q->order[rank])) {
      const Instruction *instruction = instruction_of(q, ref);
      in_order[count++] = ref;
      q->values[ref].block = q->order[rank];
      q->values[ref].epoch = epoch;
      epoch += may_change_memory(instruction->op);
      count_uses(q, instruction);
    }
  }
  // Users come first, so that each knows whether it has been folded itself.
  while (count-- > 0)
    if (has_own_code(q, in_order[count])) fold_into(q, in_order[count], in_order[count]);
}
