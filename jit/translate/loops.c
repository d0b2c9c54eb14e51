// Loops.
//
// The state at a loop's header depends on its end, which is not translated yet. So the builder
// guesses, hopefully: that variables keep their types and that memory does not change. Where the
// end shows a guess to be wrong, the guess is widened and the whole graph is built again.
//
// A small innermost loop is also peeled: its first iteration is translated on its own. What that
// checks and loads is then known in the loop proper, which hoists it without any guard that could
// fail where the interpreter's node would not.
#include "interp/tree/cases.h"
#include "jit/translate/translate.h"

enum { MAX_PEELED_SIZE = 120, MIN_PEELED_ITERATIONS = 3 };

typedef struct LoopGuess {
  const Call *call;
  const Node *node;
  uint64_t changed_aliases;
  Type types[]; // For each variable, what the end of an iteration leaves in it.
} LoopGuess;

static LoopGuess *guess_for(Builder *b, const Node *node) {
  const Call *call = b->scope->call;
  FOR_EACH (guess, b->guesses->loops)
    if ((*guess)->call == call && (*guess)->node == node) return *guess;
  LoopGuess *guess = allocate(sizeof(LoopGuess) + (size_t)call->target->slot_count * sizeof(Type));
  *guess = (LoopGuess){call, node, 0};
  LIST_ADD(b->guesses->loops, guess);
  return guess;
}

// Ranges grow in a few big steps, so that guessing ends soon.
static Type widen(Type type) {
  int64_t narrow_high = (int64_t)from_int(NARROW_MAX);
  return (Type){type.kinds, type.low >= 0 ? 0 : INT64_MIN,
                type.high <= narrow_high ? narrow_high : INT64_MAX};
}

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

// Returns each variable's phi, or NONE if the loop leaves it alone.
static Ref *enter_header(Builder *b, const LoopGuess *guess, int header) {
  int slot_count = b->scope->call->target->slot_count;
  bool *is_written = NEW_ARRAY(bool, slot_count);
  find_variables(guess->node, is_written, false);
  int hello = hello_slot(b);
  if (hello >= 0) is_written[hello] = true;
  // An object that lives across iterations is a real one.
  FOR_EACH (ref, b->state.stack)
    *ref = materialize(b, *ref);

  Ref *phis = NEW_ARRAY(Ref, slot_count), *variables = b->state.stack.items + b->scope->base;
  int before = b->state.block;
  for (int slot = 0; slot < slot_count; slot++) {
    if (!is_written[slot] || variables[slot] == NONE) continue;
    Type type = widen(join_types(known_type(b, variables[slot]), guess->types[slot]));
    b->state.block = header;
    phis[slot] = new_phi(b, b->guesses->assume_nothing ? type_of_kinds(KIND_ANY) : type);
    b->state.block = before;
    move_to_phi(b, phis[slot], variables[slot]);
    variables[slot] = phis[slot];
  }
  end_with_jump(b, header);
  b->state.block = header;
  forget_memory(b, b->guesses->assume_nothing ? ALL_MUTABLE : guess->changed_aliases);
  return phis;
}

static void return_to_header(Builder *b, LoopGuess *guess, int header, const Ref *phis) {
  if (!is_reachable(b)) return;
  bool was_wrong = b->changed_aliases & ~guess->changed_aliases;
  guess->changed_aliases |= b->changed_aliases;
  for (int slot = 0; slot < b->scope->call->target->slot_count; slot++) {
    if (phis[slot] == NONE) continue;
    Ref value = b->state.stack.items[b->scope->base + slot];
    Type type = known_type(b, value);
    guess->types[slot] = join_types(guess->types[slot], type);
    if (is_subtype(type, info_of(b, phis[slot])->type))
      move_to_phi(b, phis[slot], value);
    else
      was_wrong = true;
  }
  if (was_wrong && !b->guesses->assume_nothing) b->guesses->were_wrong = true;
  end_with_jump(b, header);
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
    LoopGuess *guess = guess_for(b, node);
    uint64_t changed_before = b->changed_aliases;
    b->changed_aliases = 0;
    int header = new_block(b);
    Ref *phis = enter_header(b, guess, header);
    translate_iteration(b, &loop);
    return_to_header(b, guess, header, phis);
    b->changed_aliases |= changed_before;
  }
  arrive_at(b, &loop.breaks);
  b->scope->loop = outer;
}
