// Guards, and the side exits that they take when they fail.
//
//   function twice(x) { return x + x; }
//   function f(a) { return 1 + twice(a) + a; }
//
// With `twice` inlined, `x + x` needs a guard that x is a small integer. Should it fail, the
// interpreter must carry on in two frames that have never existed. So the guard gets a snapshot of
// the builder's stack, in which both x and a are the parameter v1:
//
//   frame of f       live variables: a = v1     pending operands: the constant 1
//   frame of twice   live variables: none       pending operands: v1, v1
//
// The instruction is `guard v4 keeping v1`, and all that its machine code does on failure is to
// store v1. The rest is in an Exit, which deopt.h describes. Start at exit_unless(), near the end.
#include "jit/translate/instrumentation.h"
#include "jit/translate/loops.h"

#include <sys/param.h>

typedef struct Snapshot {
  Builder *b;
  int first_stored;  // Where its values start in the graph's lists.
  LIST(Ref) objects; // The virtual ones that it has described.
} Snapshot;

// See read_number() in deopt.c.
static void write_number(Builder *b, uint64_t number) {
  for (; number >= MORE_BYTES; number /= MORE_BYTES)
    ARENA_ADD(b->arena, b->exits, (uint8_t)(number | MORE_BYTES));
  ARENA_ADD(b->arena, b->exits, (uint8_t)number);
}

static void write_origin(Builder *b, Origin origin, int index) {
  write_number(b, (uint64_t)index * ORIGIN_COUNT + origin);
}

static void describe(Snapshot *snapshot, Ref ref);

// An object that was never allocated is described by its fields. Here and below, an `exit_index`
// may be left over from another exit, so it counts only if the list agrees.
static void describe_object(Snapshot *snapshot, const Virtual *virtual) {
  Builder *b = snapshot->b;
  int *index = &info_of(b, virtual->ref)->exit_index;
  if (*index < snapshot->objects.count && snapshot->objects.items[*index] == virtual->ref)
    return write_origin(b, FROM_SAME_OBJECT, *index);
  *index = snapshot->objects.count;
  ARENA_ADD(b->arena, snapshot->objects, virtual->ref);
  write_origin(b, FROM_NEW_OBJECT, virtual->count);
  write_number(b, virtual->shape);
  write_number(b, virtual->capacity);
  write_number(b, virtual->site);
  write_number(b, virtual->unboxed);
  for (int i = 0; i < virtual->count; i++)
    describe(snapshot, virtual->fields[i]);
}

// Has the code store the value, and returns its index in the exit buffer.
static int list_value(Snapshot *snapshot, Ref ref) {
  Builder *b = snapshot->b;
  int *index = &info_of(b, ref)->exit_index;
  int count = b->graph->lists.count - snapshot->first_stored;
  if (*index < count && b->graph->lists.items[snapshot->first_stored + *index] == ref)
    return *index;
  if (count == MAX_EXIT_VALUES)
    b->failure = format_text("too large: more than %d live values", MAX_EXIT_VALUES);
  ARENA_ADD(b->arena, b->graph->lists, ref);
  return *index = count;
}

static void describe(Snapshot *snapshot, Ref ref) {
  static const Origin origins[] = {[WORD] = FROM_WORD, [FLOAT] = FROM_FLOAT, [BOOL] = FROM_BOOL};
  Builder *b = snapshot->b;
  const Virtual *virtual = virtual_of(b, ref);
  if (virtual) return describe_object(snapshot, virtual);
  ref = resolved(b, ref);
  const Instruction *value = instruction_at(b, ref);
  if (value->op != OP_CONSTANT || value->representation == FLOAT)
    return write_origin(b, origins[value->representation], list_value(snapshot, ref));
  write_origin(b, FROM_CONSTANT, 0);
  write_number(b, value->representation == BOOL ? from_bool(value->number) : (Value)value->number);
}

// Outer frames come first, so that the exits of one inlined call share the start of their lists.
static void describe_frames(Snapshot *snapshot, const Scope *scope, const Node *finished, int end) {
  Builder *b = snapshot->b;
  if (scope->caller) describe_frames(snapshot, scope->caller, scope->call->site, scope->base);
  Target *target = scope->call->target;
  const Ref *values = b->state.stack.items + scope->base;
  const Variables *live = read_after(target, finished);
  for (int i = 0; i < live->count; i++) {
    if (values[live->slots[i]] == DEAD_SLOT) continue;
    write_number(b, (uint64_t)live->slots[i] + 1);
    describe(snapshot, values[live->slots[i]]);
  }
  write_number(b, 0);
  write_number(b, (uint64_t)(end - scope->base - target->slot_count));
  for (int i = target->slot_count; i < end - scope->base; i++)
    describe(snapshot, values[i]);
}

static Instruction new_exit(Builder *b, DeoptCause cause, Node *finished) {
  int offset = (int)roundup((size_t)b->exits.count, _Alignof(Exit));
  ARENA_RESERVE(b->arena, b->exits, offset + (int)sizeof(Exit));
  b->exits.count = offset + (int)offsetof(Exit, frames);
  *(Exit *)(b->exits.items + offset) = (Exit){.compilation = b->compilation,
                                              .call = b->scope->call,
                                              .finished = finished,
                                              .cause = cause,
                                              .has_acted = finished == b->node,
                                              .is_counted = finished != b->node && b->counter};
  Snapshot snapshot = {.b = b, .first_stored = b->graph->lists.count};
  if (b->frame != NONE) list_value(&snapshot, b->frame);
  describe_frames(&snapshot, b->scope, finished, b->state.stack.count);
  if (cause == DEOPT_INVALIDATED)
    ((Exit *)(b->exits.items + offset))->result =
        (uint16_t)list_value(&snapshot, b->state.stack.items[b->state.stack.count - 1]);
  return (Instruction){.op = OP_EXIT,
                       .number = offset,
                       .list = snapshot.first_stored,
                       .list_size = b->graph->lists.count - snapshot.first_stored};
}

// The guards of one node share an exit, unless something has been allocated between them.
static Instruction find_exit(Builder *b, DeoptCause cause, Node *finished) {
  if (cause != DEOPT_GUARD) return new_exit(b, cause, finished);
  if (b->caches.shared_exit.op != OP_EXIT || b->caches.shared_exit_virtuals != b->state.virtuals) {
    b->caches.shared_exit = new_exit(b, cause, finished);
    b->caches.shared_exit_virtuals = b->state.virtuals;
  }
  return b->caches.shared_exit;
}

void exit_unless(Builder *b, Ref condition, DeoptCause cause, Node *finished) {
  if (!is_reachable(b)) return;
  condition = as_condition(b, condition);
  if (is_constant(b, condition) && instruction_at(b, condition)->number) return; // Cannot fail.
  Instruction leave = find_exit(b, cause, finished);
  if (is_constant(b, condition)) return end_block(b, leave); // Cannot pass.
  leave.op = OP_GUARD;
  leave.a = condition;
  append(b, leave, (Type){0});
  assume(b, condition, true); // So the same guard will fold away further on.
}

void require(Builder *b, Ref condition, Label *otherwise) {
  if (otherwise == OR_EXIT)
    exit_unless(b, condition, DEOPT_GUARD, b->finished);
  else
    branch_unless(b, condition, otherwise, USUALLY);
}

void require_kind(Builder *b, Ref ref, unsigned kinds, Label *otherwise) {
  if (!(known_type(b, ref).kinds & kinds)) return require(b, constant_bool(b, false), otherwise);
  if (kinds == KIND_INT && otherwise == OR_EXIT) note_int_guard(b, ref);
  if (kinds & KIND_CELL) require(b, test_kind(b, ref, KIND_CELL), otherwise);
  require(b, test_kind(b, ref, kinds), otherwise);
}

// Lazy deoptimization. A callee may invalidate code that is waiting for it further up the stack.
// Nothing happens to that code until the call returns, and this guard finds the validity word
// cleared. The same comparison notices a callee that has failed; see Linkage.
void set_call_result(Builder *b, Ref result, Type type) {
  set_result(b, result);
  Ref validity = load(b, OP_LOAD, fixed_address(b, b->linkage->validity), type_of_kinds(KIND_RAW));
  exit_unless(b, emit(b, OP_BELOW, result, validity), DEOPT_INVALIDATED, b->node);
  narrow(b, result, type);
  stress_exit(b, b->node);
}
