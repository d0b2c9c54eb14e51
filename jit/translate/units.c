// How compiled code begins and ends: as a whole function, or as a loop that is already running.
#include "interp/tree/crossing.h"
#include "jit/translate/instrumentation.h"
#include "jit/translate/loops.h"

static Ref parameter(Builder *b, int index, Type type) {
  return append(b, (Instruction){.op = OP_PARAMETER, .number = index}, type);
}

// Where the stack is nearly used up, the interpreter takes the call, and counts its depth.
static void check_stack(Builder *b, Ref *arguments, int count) {
  Label has_room = {0};
  Ref limit = load(b, OP_LOAD, fixed_address(b, &b->engine->compiled_stack_limit),
                   type_of_kinds(KIND_ADDRESS));
  Ref pointer = append(b, (Instruction){.op = OP_STACK_POINTER}, type_of_kinds(KIND_ADDRESS));
  branch_unless(b, emit(b, OP_BELOW, pointer, limit), &has_room, 0);
  arguments[0] = constant_address(b, b->scope->call->target);
  Ref result = emit_call(b, constant_address(b, enter_interpreter), arguments, count,
                         type_of_kinds(KIND_ANY));
  end_block(b, (Instruction){.op = OP_RETURN, .a = result});
  arrive_at(b, &has_room);
}

// A function that makes no calls needs no check, but that is known only once it is translated. The
// block after the check then takes its place.
static void remove_stack_check(Graph *graph, Ref before_check) {
  Block *entry = graph->blocks.items;
  Block *no_room = entry + entry->successors[0], *has_room = entry + entry->successors[1];
  Ref first = before_check == NONE ? has_room->first : entry->first;
  if (before_check != NONE) graph->instructions.items[before_check].next = has_room->first;
  *entry = *has_room;
  entry->first = first;
  *no_room = *has_room = (Block){0};
}

// Like take_value(): the copy in memory would go stale, and keep garbage alive.
static Ref take(Builder *b, Address place, Type type) {
  Ref value = load(b, OP_LOAD, place, type);
  store(b, OP_STORE, place, constant_int(b, 0));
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
  Ref before_check = b->graph->blocks.items[0].last;
  check_stack(b, arguments, in_registers + 1);
  count_call_in_gcc(b, target);
  for (int i = 0; i < target->parameter_count; i++)
    push(b, i < in_registers ? arguments[i + 1]
                             : take(b, fixed_address(b, &b->engine->extra_arguments[i]), any));
  Address closure = fixed_address(b, &b->engine->called_closure);
  push_variables(b, target->has_captures ? take(b, closure, type_of_kinds(KIND_FUNCTION)) : NONE);
  count_progress(b);
  translate_statement(b, target->body);
  end_block(b, (Instruction){.op = OP_RETURN, .a = constant_value(b, VALUE_NULL)});
  if (!b->makes_calls && !b->failure) remove_stack_check(b->graph, before_check);
}

static Address variable_address(const Builder *b, int slot) {
  return (Address){ALIAS_UNTRACKED, b->frame, NONE,
                   (int32_t)(offsetof(Frame, slots) + (size_t)slot * sizeof(Value))};
}

// On-stack replacement: the code takes the loop's variables from the interpreter's frame, and
// puts them back when the loop is over. It leaves the other variables where they are.
static void translate_running_loop(Builder *b, Target *target, Node *loop) {
  b->graph->parameter_count = 1;
  b->frame = parameter(b, 0, type_of_kinds(KIND_ADDRESS));
  bool *is_used = ARENA_ZEROED(b->arena, bool, target->slot_count),
       *is_written = ARENA_ZEROED(b->arena, bool, target->slot_count);
  find_variables(loop, is_used, true);
  find_variables(loop, is_written, false);
  bool keeps_all = b->engine->inspects_frames;
  for (int slot = 0; slot < target->slot_count; slot++) {
    bool is_needed =
        keeps_all || (is_used[slot] && is_read_after(target, loop->children[STEP], slot));
    Address place = variable_address(b, slot);
    if (is_needed && is_written[slot])
      push(b, take(b, place, type_of_kinds(KIND_ANY)));
    else
      push(b, is_needed ? load(b, OP_LOAD, place, type_of_kinds(KIND_ANY)) : DEAD_SLOT);
  }
  translate_loop(b, loop);
  for (int slot = 0; is_reachable(b) && slot < target->slot_count; slot++) {
    Ref value = b->state.stack.items[slot];
    if (value != DEAD_SLOT && (keeps_all || is_written[slot]))
      store(b, OP_STORE, variable_address(b, slot), value);
  }
  end_block(b, (Instruction){.op = OP_RETURN, .a = constant_value(b, VALUE_BREAK)});
}

void translate_unit(Builder *b) {
  start_graph(b, b->compilation->plan->size);
  b->graph->exit_buffer = (uintptr_t)b->linkage->exit_buffer;
  b->graph->exit_handler = (uintptr_t)deoptimize;
  if (b->engine->inspects_frames)
    b->outer_frame =
        load(b, OP_LOAD, fixed_address(b, &b->engine->top_frame), type_of_kinds(KIND_ADDRESS));
  const Unit *unit = b->compilation->unit;
  if (unit->loop)
    translate_running_loop(b, unit->target, unit->loop);
  else
    translate_function(b, unit->target);
}
