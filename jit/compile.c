// The pipeline: translate the tree, optimizing on the way; then the passes.
#include "jit/compile.h"

#include "interp/tree/execute.h"
#include "jit/graph/passes.h"
#include "jit/translate/translate.h"
#include "jit/views.h"

enum { MAX_ATTEMPTS = 16, MAX_GRAPH_SIZE = 40000 };

static Ref parameter(Builder *b, int index, Type type) {
  return append(b, (Instruction){.op = OP_PARAMETER, .number = index}, type);
}

// Where the stack is nearly used up, the interpreter takes the call, and counts its depth.
static void check_stack(Builder *b, Ref *arguments, int count) {
  Label has_room = {0};
  Ref limit =
      load(b, OP_LOAD, fixed_address(b, &b->engine->compiled_stack_limit), type_of_kinds(KIND_INT));
  Ref pointer = append(b, (Instruction){.op = OP_STACK_POINTER}, type_of_kinds(KIND_INT));
  branch_unless(b, emit(b, OP_BELOW, pointer, limit), &has_room, 0);
  arguments[0] = constant_address(b, b->scope->call->target);
  Ref result = emit_call(b, constant_address(b, enter_interpreter), arguments, count,
                         type_of_kinds(KIND_ANY));
  end_block(b, (Instruction){.op = OP_RETURN, .a = result});
  arrive_at(b, &has_room);
}

// Like take_value(): the copy in memory would go stale, and keep garbage alive.
static Ref take(Builder *b, Address place, Type type) {
  Ref value = load(b, OP_LOAD, place, type);
  store(b, OP_STORE, place, constant_word(b, 0));
  return value;
}

static void translate_function(Builder *b, Target *target) {
  Type any = type_of_kinds(KIND_VALUE);
  Ref arguments[REGISTER_ARGUMENTS + 1];
  int in_registers =
      target->parameter_count < REGISTER_ARGUMENTS ? target->parameter_count : REGISTER_ARGUMENTS;
  b->graph->parameter_count = in_registers + 1;
  for (int i = 1; i <= in_registers; i++)
    arguments[i] = parameter(b, i, any);
  if (b->guesses->makes_calls) check_stack(b, arguments, in_registers + 1);
  for (int i = 0; i < target->parameter_count; i++)
    push(b, i < in_registers ? arguments[i + 1]
                             : take(b, fixed_address(b, &b->engine->extra_arguments[i]), any));
  push_variables(b);
  translate_statement(b, target->body);
  end_block(b, (Instruction){.op = OP_RETURN, .a = constant_value(b, VALUE_NULL)});
}

static Address variable_address(const Builder *b, int slot) {
  return (Address){ALIAS_UNTRACKED, b->frame, NONE,
                   (int64_t)(offsetof(Frame, slots) + (size_t)slot * sizeof(Value))};
}

// On-stack replacement: the code takes the loop's variables from the interpreter's frame, and
// puts them back when the loop is over. It leaves the other variables where they are.
static void translate_running_loop(Builder *b, Target *target, Node *loop) {
  b->graph->parameter_count = 1;
  b->frame = parameter(b, 0, type_of_kinds(KIND_INT));
  bool *is_used = NEW_ARRAY(bool, target->slot_count),
       *is_written = NEW_ARRAY(bool, target->slot_count);
  find_variables(loop, is_used, true);
  find_variables(loop, is_written, false);
  bool keeps_all = b->engine->inspects_frames;
  for (int slot = 0; slot < target->slot_count; slot++) {
    bool is_needed = keeps_all || (is_used[slot] && is_live_after(b, loop->children[STEP], slot));
    Address place = variable_address(b, slot);
    if (is_needed && is_written[slot])
      push(b, take(b, place, type_of_kinds(KIND_ANY)));
    else
      push(b, is_needed ? load(b, OP_LOAD, place, type_of_kinds(KIND_ANY)) : NONE);
  }
  translate_loop(b, loop);
  for (int slot = 0; is_reachable(b) && slot < target->slot_count; slot++) {
    Ref value = b->state.stack.items[slot];
    if (value != NONE && (keeps_all || is_written[slot]))
      store(b, OP_STORE, variable_address(b, slot), value);
  }
  end_block(b, (Instruction){.op = OP_RETURN, .a = constant_value(b, VALUE_BREAK)});
}

static Builder *attempt(Profile *profile, Compilation *compilation, const Linkage *linkage,
                        Guesses *guesses) {
  Builder *b = NEW(Builder);
  *b = (Builder){.profile = profile,
                 .engine = profile->engine,
                 .compilation = compilation,
                 .linkage = linkage,
                 .graph = NEW(Graph),
                 .scope = NEW(Scope),
                 .guesses = guesses};
  b->graph->exit_buffer = (uintptr_t)linkage->exit_buffer;
  b->graph->exit_handler = (uintptr_t)deoptimize;
  b->scope->call = compilation->plan->root;
  guesses->were_wrong = false;
  guesses->exits = (Exits){0};
  new_instruction(b, (Instruction){.op = OP_PARAMETER}, type_of_kinds(KIND_ANY)); // Takes up NONE.
  b->state.block = new_block(b);
  if (b->engine->inspects_frames)
    b->outer_frame =
        load(b, OP_LOAD, fixed_address(b, &b->engine->top_frame), type_of_kinds(KIND_INT));
  const Unit *unit = compilation->unit;
  if (unit->loop)
    translate_running_loop(b, unit->target, unit->loop);
  else
    translate_function(b, unit->target);
  if (b->graph->instructions.count > MAX_GRAPH_SIZE)
    b->failure = format_text("too large: more than %d instructions", MAX_GRAPH_SIZE);
  return b;
}

Graph *compile_to_graph(Profile *profile, Compilation *compilation, const Linkage *linkage,
                        Exits *exits, const char **failure) {
  Guesses *guesses = NEW(Guesses);
  Builder *b = attempt(profile, compilation, linkage, guesses);
  for (int attempts = 1; guesses->were_wrong && !b->failure; attempts++) {
    guesses->assume_nothing = attempts >= MAX_ATTEMPTS;
    b = attempt(profile, compilation, linkage, guesses);
  }
  *failure = b->failure;
  if (b->failure) return NULL;

  Graph *graph = b->graph;
  compilation->built_size = count_instructions(graph, OPERATION_COUNT);
  remove_dead_code(graph);
  convert_to_selects(graph);
  compilation->graph_size = count_instructions(graph, OPERATION_COUNT);
  compilation->guard_count = count_instructions(graph, OP_GUARD);
  describe_graph(b);
  *exits = guesses->exits;
  compilation->built_at = profile_now(profile);
  profile_emit(profile,
               (Event){.kind = EVENT_BUILT, .unit = compilation->unit, .compilation = compilation});
  return graph;
}
