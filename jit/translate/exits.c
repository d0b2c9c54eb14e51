// Guards, and the descriptors of their exits.
#include "jit/translate/translate.h"

enum { USUALLY = CERTAIN * 9 / 10 };

typedef struct Snapshot {
  Builder *b;
  Exit *exit;
  int first_stored;  // Where its values start in the graph's lists.
  LIST(Ref) objects; // Parallel to the exit's.
} Snapshot;

static ExitValue describe(Snapshot *snapshot, Ref ref);

static ExitValue describe_object(Snapshot *snapshot, const Virtual *virtual) {
  int index = 0;
  while (index < snapshot->objects.count && snapshot->objects.items[index] != virtual->ref)
    index++;
  if (index == snapshot->objects.count) {
    LIST_ADD(snapshot->objects, virtual->ref);
    LIST_ADD(snapshot->exit->objects,
             (ExitObject){virtual->shape, virtual->capacity, virtual->site, virtual->unboxed, {0}});
    ExitValues fields = {0};
    for (int i = 0; i < virtual->count; i++)
      LIST_ADD(fields, describe(snapshot, virtual->fields[i]));
    snapshot->exit->objects.items[index].fields = fields;
  }
  return (ExitValue){FROM_OBJECT, (Value)index};
}

static ExitValue describe_stored(Snapshot *snapshot, Ref ref) {
  static const Origin origins[] = {[WORD] = FROM_WORD, [FLOAT] = FROM_FLOAT, [BOOL] = FROM_BOOL};
  Builder *b = snapshot->b;
  int index = snapshot->first_stored;
  while (index < b->graph->lists.count && b->graph->lists.items[index] != ref)
    index++;
  if (index == b->graph->lists.count) LIST_ADD(b->graph->lists, ref);
  index -= snapshot->first_stored;
  if (index >= MAX_EXIT_VALUES)
    b->failure = format_text("too large: more than %d live values", MAX_EXIT_VALUES);
  return (ExitValue){origins[instruction_at(b, ref)->representation], (Value)index};
}

static ExitValue describe(Snapshot *snapshot, Ref ref) {
  Builder *b = snapshot->b;
  if (ref == NONE) return (ExitValue){FROM_NOWHERE, 0};
  const Virtual *virtual = virtual_in(b, &b->state, ref);
  if (virtual) return describe_object(snapshot, virtual);
  ref = resolve_in(b, &b->state, ref);
  const Instruction *value = instruction_at(b, ref);
  if (value->op != OP_CONSTANT || value->representation == FLOAT)
    return describe_stored(snapshot, ref);
  return (ExitValue){FROM_CONSTANT, value->representation == BOOL ? from_bool(value->number)
                                                                  : (Value)value->number};
}

// Outer frames come first, so that the exits of one inlined call share the start of their lists.
static void describe_frames(Snapshot *snapshot, const Scope *scope, int end) {
  Builder *b = snapshot->b;
  if (scope->caller) describe_frames(snapshot, scope->caller, scope->base);
  ExitFrame frame = {.call = scope->call};
  for (int slot = 0; slot < end - scope->base; slot++) {
    bool is_dead = scope == b->scope && slot < scope->call->target->slot_count &&
                   !is_live_after(b, snapshot->exit->finished, slot);
    LIST_ADD(frame.values,
             describe(snapshot, is_dead ? NONE : b->state.stack.items[scope->base + slot]));
  }
  LIST_ADD(snapshot->exit->frames, frame);
}

static Instruction new_exit(Builder *b, DeoptCause cause, Node *finished) {
  Exit *exit = NEW(Exit);
  *exit = (Exit){.cause = cause,
                 .compilation = b->compilation,
                 .node = b->node,
                 .finished = finished,
                 .counter = finished == b->node ? NULL : b->counter};
  LIST_ADD(b->guesses->exits, exit);
  Snapshot snapshot = {.b = b, .exit = exit, .first_stored = b->graph->lists.count};
  if (b->frame != NONE) describe_stored(&snapshot, b->frame);
  describe_frames(&snapshot, b->scope, b->state.stack.count);
  return (Instruction){.op = OP_EXIT,
                       .number = (int64_t)exit,
                       .list = snapshot.first_stored,
                       .list_size = b->graph->lists.count - snapshot.first_stored};
}

// The guards of one node share an exit, unless something has been allocated between them.
static Instruction find_exit(Builder *b, DeoptCause cause, Node *finished) {
  if (cause != DEOPT_GUARD) return new_exit(b, cause, finished);
  if (!b->shared_exit.number || b->shared_exit_virtuals != b->state.virtuals) {
    b->shared_exit = new_exit(b, cause, finished);
    b->shared_exit_virtuals = b->state.virtuals;
  }
  return b->shared_exit;
}

static void exit_unless(Builder *b, Ref condition, DeoptCause cause, Node *finished) {
  if (!is_reachable(b)) return;
  condition = as_condition(b, condition);
  if (is_constant(b, condition) && instruction_at(b, condition)->number) return;
  Instruction leave = find_exit(b, cause, finished);
  if (is_constant(b, condition)) return end_block(b, leave);
  leave.op = OP_GUARD;
  leave.a = condition;
  append(b, leave, (Type){0});
  assume(b, condition, true);
}

// Says no at irregular intervals, which grow so that a long run still gets somewhere.
static Value survives_stress(Profile *profile) {
  enum { SPREAD = 23, SLOWDOWN = 16 };
  if (profile->stress_countdown-- > 0) return true;
  profile->stress_exits++;
  profile->stress_countdown = profile->stress_exits * 7 % SPREAD + profile->stress_exits / SLOWDOWN;
  return false;
}

void stress_exit(Builder *b, Node *finished) {
  if (!b->profile->tiering.stress_deopt) return;
  Ref profile = constant_address(b, b->profile);
  Ref answer = emit_call(b, constant_address(b, survives_stress), &profile, 1, int_type(0, 1));
  exit_unless(b, emit_with(b, OP_EQUAL, answer, true), DEOPT_STRESS, finished);
}

void require(Builder *b, Ref condition) {
  if (b->otherwise)
    branch_unless(b, condition, b->otherwise, USUALLY);
  else
    exit_unless(b, condition, DEOPT_GUARD, b->finished);
}

void require_kind(Builder *b, Ref ref, unsigned kinds) {
  if (!(known_type(b, ref).kinds & kinds)) return require(b, constant_bool(b, false));
  if (kinds & KIND_CELL) require(b, test_kind(b, ref, KIND_CELL));
  require(b, test_kind(b, ref, kinds));
}

void push_call_result(Builder *b, Ref result, Type type) {
  push(b, result);
  Ref alarm = load(b, OP_LOAD, fixed_address(b, b->linkage->alarm), type_of_kinds(KIND_INT));
  exit_unless(b, emit(b, OP_BELOW, result, alarm), DEOPT_INVALIDATED, b->node);
  narrow(b, result, type);
  stress_exit(b, b->node);
}

void add_to_counter(Builder *b, Address counter, int amount) {
  initialize(b, OP_COUNT_UP, counter, constant_word(b, amount));
}
