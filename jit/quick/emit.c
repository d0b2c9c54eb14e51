// Writes the code: the blocks in their layout, then the cold paths, then the constants.
//
// This file knows what has to happen around calls, jumps and exits. The processor's file knows the
// instructions for it.
#include "jit/quick/moves.h"

#include <errno.h>

enum { ROOM = 1024, FIRST_BYTES_PER_INSTRUCTION = 24 };
static const float min_aligned_frequency = 4;

typedef struct Reference {
  struct Reference *next;
  const CodeLabel *label;
  int end;
} Reference;

typedef struct PoolEntry {
  struct PoolEntry *next;
  CodeLabel label;
  int64_t number;
} PoolEntry;

// Code that is rarely run, and so is written after all the blocks.
typedef struct ColdPath {
  struct ColdPath *next;
  void (*emit)(Emitter *e, struct ColdPath *path);
  int subject; // An instruction or a block.
  CodeLabel start, resume;
} ColdPath;

static int offset_now(const Emitter *e) {
  return (int)(e->next - e->bytes);
}

static void mark(const Emitter *e, Ref ref) {
  if (UNLIKELY(e->q->marks)) LIST_ADD(*e->q->marks, (CodeMark){offset_now(e), ref});
}

static void resize(Emitter *e, size_t size) {
  uint8_t *bytes = obstack_alloc(&e->q->arena, size + ROOM);
  e->next = e->bytes ? mempcpy(bytes, e->bytes, (size_t)offset_now(e)) : bytes;
  e->bytes = bytes;
  e->limit = bytes + size;
}

void make_room(Emitter *e) {
  if (UNLIKELY(e->next > e->limit)) resize(e, 2 * (size_t)offset_now(e));
}

void bind_label(Emitter *e, CodeLabel *label) {
  label->offset = offset_now(e);
}

void refer_to(Emitter *e, CodeLabel *label) {
  Reference *reference = QUICK_NEW(e->q, Reference, 1);
  *reference = (Reference){e->references, label, offset_now(e)};
  e->references = reference;
}

CodeLabel *pooled(Emitter *e, int64_t number) {
  enum { LOOK_BACK = 8 };
  PoolEntry *entry = e->pool;
  for (int i = 0; entry && i < LOOK_BACK; i++, entry = entry->next)
    if (entry->number == number) return &entry->label;
  entry = QUICK_NEW(e->q, PoolEntry, 1);
  *entry = (PoolEntry){.next = e->pool, .number = number};
  e->pool = entry;
  return &entry->label;
}

static ColdPath *add_cold_path(Emitter *e, void (*emit)(Emitter *, ColdPath *), int subject) {
  ColdPath *path = QUICK_NEW(e->q, ColdPath, 1);
  *path = (ColdPath){.next = e->cold_paths, .emit = emit, .subject = subject};
  return e->cold_paths = path;
}

// The registers that a call at this instruction would destroy, and that are needed afterwards.
static Registers caller_saved_at(const Emitter *e, Ref ref) {
  return e->q->busy[e->q->values[ref].position] & ~cpu.preserved & ~register_bit(place_of(e, ref));
}

static void call_address(Emitter *e, int64_t address) {
  cpu_set(e, cpu.callee, address);
  cpu_call(e, NULL);
}

static void emit_call(Emitter *e, Ref ref) {
  const Instruction *call = at(e, ref);
  Move moves[MAX_CALL_ARGUMENTS + 1];
  int count = 0;
  for (; count < call->list_size; count++)
    moves[count] = (Move){cpu.arguments[count], place_of(e, listed(e->q, call, count))};
  if (call->a != THIS_CODE) moves[count++] = (Move){cpu.callee, place_of(e, call->a)};
  cpu_save(e, caller_saved_at(e, ref));
  emit_moves(e, moves, count);
  cpu_call(e, call->a == THIS_CODE ? &e->entry : NULL);
  cpu_restore(e, caller_saved_at(e, ref));
  if (place_of(e, ref) != NOWHERE) cpu_move(e, place_of(e, ref), cpu.result);
}

static void emit_float_call(Emitter *e, Ref ref) {
  const Instruction *call = at(e, ref);
  Move moves[] = {{cpu.float_arguments[0], place_of(e, call->a)},
                  {cpu.float_arguments[1], place_of(e, call->b)}};
  cpu_save(e, caller_saved_at(e, ref));
  emit_moves(e, moves, call->b == NONE ? 1 : 2);
  call_address(e, call->number);
  cpu_move(e, cpu.spare, cpu.float_result);
  cpu_restore(e, caller_saved_at(e, ref));
  if (place_of(e, ref) != NOWHERE) cpu_move(e, place_of(e, ref), cpu.spare);
}

static void emit_slow_path(Emitter *e, ColdPath *path) {
  const Instruction *instruction = at(e, path->subject);
  Operation op = instruction->op;
  if (op == OP_IS_FLOAT || op == OP_UNTAG_FLOAT) return cpu_look_in_box(e, op, &path->resume);
  if (op == OP_BARRIER) cpu_jump_unless_cell(e, place_of(e, instruction->c), &path->resume);
  Move moves[] = {
      {op == OP_TAG_FLOAT ? cpu.float_arguments[0] : cpu.arguments[0], place_of(e, instruction->a)},
      {cpu.arguments[1], place_of(e, instruction->b)}};
  cpu_save(e, caller_saved_at(e, path->subject));
  emit_moves(e, moves, op == OP_BARRIER && instruction->b != NONE ? 2 : 1);
  call_address(e, (op == OP_ALLOCATE ? at(e, instruction->b) : instruction)->number);
  cpu_restore(e, caller_saved_at(e, path->subject));
  cpu_jump(e, &path->resume);
}

CodeLabel *slow_path(Emitter *e, Ref ref, CodeLabel **resume) {
  ColdPath *path = add_cold_path(e, emit_slow_path, ref);
  *resume = &path->resume;
  return &path->start;
}

static void push_number(Emitter *e, int64_t number) {
  cpu_set(e, cpu.spare, number);
  cpu_push(e, cpu.spare);
}

static void emit_exit(Emitter *e, Ref ref) {
  const Instruction *exit = at(e, ref);
  for (int i = exit->list_size - 1; i >= 0; i--) {
    make_room(e);
    int truth = truth_at_exit(e->q, exit, listed(e->q, exit, i));
    if (truth < 0)
      cpu_push(e, place_of(e, listed(e->q, exit, i)));
    else
      push_number(e, truth);
  }
  push_number(e, exit->number);
  cpu_jump_with_pushed(e, &e->exit);
}

static void emit_guard_exit(Emitter *e, ColdPath *path) {
  emit_exit(e, path->subject);
}

static bool relies_on_failing(const Quick *q, const Instruction *guard) {
  for (int i = 0; i < guard->list_size; i++)
    if (truth_at_exit(q, guard, listed(q, guard, i)) >= 0) return true;
  return false;
}

// The guards of one node have the same exit, and can share its code.
static bool can_share(const Quick *q, const ColdPath *path, const Instruction *guard) {
  if (!path || path->emit != emit_guard_exit) return false;
  const Instruction *other = instruction_of(q, path->subject);
  return other->number == guard->number && !relies_on_failing(q, other) &&
         !relies_on_failing(q, guard);
}

static void emit_guard(Emitter *e, Ref ref) {
  const Instruction *guard = at(e, ref);
  ColdPath *path = e->cold_paths;
  if (!can_share(e->q, path, guard)) path = add_cold_path(e, emit_guard_exit, ref);
  cpu_jump_if(e, guard->a, false, &path->start);
}

// Every exit ends here. The frame goes first, so the handler returns straight to the caller.
static void emit_shared_exit(Emitter *e) {
  make_room(e);
  bind_label(e, &e->exit);
  cpu_set(e, cpu.arguments[0], (int64_t)e->q->graph->exit_buffer);
  cpu_set(e, cpu.callee, (int64_t)e->q->graph->exit_handler);
  cpu_copy_pushed(e);
  cpu_leave(e, cpu.callee);
}

// A call that finds the countdown run out asks for the top tier's code, and goes there if it can.
static void emit_hot_call(Emitter *e, ColdPath *path) {
  Registers parameters = 0;
  for (int i = 0; i < e->q->graph->parameter_count; i++)
    parameters |= register_bit(cpu.arguments[i]);
  cpu_save(e, parameters);
  cpu_set(e, cpu.arguments[0], (int64_t)e->q->heat);
  call_address(e, (int64_t)report_heat);
  cpu_move(e, cpu.spare, cpu.result); // The first parameter may want that register back.
  cpu_restore(e, parameters);
  cpu_jump_if_zero(e, cpu.spare, &path->resume);
  cpu_move(e, cpu.callee, cpu.spare);
  cpu_leave(e, cpu.callee);
}

// On-stack replacement: like an exit, but to the top tier's code for the same block; see Block.
static void emit_takeover(Emitter *e, int index) {
  const Block *header = block_of(e->q, index);
  for (int i = header->live_count - 1; i >= 0; i--) {
    make_room(e);
    cpu_push(e, place_of(e, e->q->graph->lists.items[header->live + i]));
  }
  cpu_set(e, cpu.arguments[0], (int64_t)e->q->graph->takeover_buffer);
  CodeLabel *copy = QUICK_NEW(e->q, CodeLabel, 1);
  cpu_jump_with_pushed(e, copy);
  bind_label(e, copy);
  cpu_copy_pushed(e);
  cpu_set(e, cpu.arguments[0], index);
  cpu_set(e, cpu.arguments[1], (int64_t)e->q->heat);
  cpu_set(e, cpu.callee, (int64_t)enter_successor);
  cpu_leave(e, cpu.callee);
}

// The fuel runs out when it goes below zero.
static int32_t full_fuel(const Emitter *e) {
  return e->q->heat->full_fuel - 1;
}

static void emit_hot_loop(Emitter *e, ColdPath *path) {
  Registers live = e->q->busy[e->q->blocks[path->subject].start] & ~cpu.preserved;
  cpu_save(e, live);
  cpu_report_fuel(e, full_fuel(e));
  cpu_set(e, e->q->fuel, full_fuel(e));
  cpu_set(e, cpu.arguments[0], (int64_t)e->q->heat);
  call_address(e, (int64_t)report_heat);
  make_room(e);
  cpu_restore(e, live);
  if (!block_of(e->q, path->subject)->is_takeover) return cpu_jump(e, &path->resume);
  cpu_jump_if_zero(e, cpu.result, &path->resume);
  emit_takeover(e, path->subject);
}

static void emit_entry(Emitter *e) {
  Quick *q = e->q;
  bind_label(e, &e->entry);
  cpu_enter(e);
  if (q->heat) {
    ColdPath *path = add_cold_path(e, emit_hot_call, 0);
    cpu_count_call(e, &path->start);
    bind_label(e, &path->resume);
  }
  if (q->fuel != NOWHERE) cpu_set(e, q->fuel, full_fuel(e));
  Move moves[MAX_CALL_ARGUMENTS];
  int count = 0;
  FOR_INSTRUCTIONS (ref, q->graph, block_of(q, 0))
    if (instruction_of(q, ref)->op == OP_PARAMETER && place_of(e, ref) != NOWHERE)
      moves[count++] = (Move){place_of(e, ref), cpu.arguments[instruction_of(q, ref)->number]};
  emit_moves(e, moves, count);
}

static void emit_return(Emitter *e, Ref result) {
  const Quick *q = e->q;
  cpu_move(e, cpu.result, place_of(e, result));
  if (q->fuel != NOWHERE) cpu_report_fuel(e, full_fuel(e));
  cpu_leave(e, NOWHERE);
}

static void count_iteration(Emitter *e, int header) {
  if (!is_outermost_loop(&e->q->blocks[header])) return cpu_count_iteration(e, NULL);
  ColdPath *path = add_cold_path(e, emit_hot_loop, header);
  cpu_count_iteration(e, &path->start);
  bind_label(e, &path->resume);
}

// The collector takes a dead value in a slot or a preserved register for a live one. A loop may
// never overwrite it, and one old cell of a list that the loop extends would keep all the rest.
static void clear_dead_places(Emitter *e, int header) {
  Quick *q = e->q;
  bool *is_live = QUICK_NEW(q, bool, FIRST_SLOT + q->slot_count);
  for (const LiveIn *each = q->blocks[header].live_in; each; each = each->next)
    is_live[place_of(e, each->ref)] = true;
  for (Place place = 0; place < FIRST_SLOT + q->slot_count; place++) {
    bool is_scanned = !is_register(place) || register_bit(place) & q->used & cpu.preserved;
    make_room(e);
    if (is_scanned && !is_live[place] && place != q->fuel) cpu_set(e, place, 0);
  }
}

// `next` is the block that follows in memory.
static void emit_jump(Emitter *e, int block, int next) {
  if (block != next) cpu_jump(e, &e->labels[block]);
}

static void emit_branch(Emitter *e, int block, Ref condition, int next) {
  int ways[] = {successor_of(e->q, block, 0), successor_of(e->q, block, 1)};
  // The conditional jump is to the likelier way, unless that is where the code falls through to.
  int taken = ways[0] == next || (ways[1] != next && successor_share(e->q, block, 0) < 0.5F);
  cpu_jump_if(e, condition, taken == 0, &e->labels[ways[taken]]);
  emit_jump(e, ways[!taken], next);
}

static void emit_block(Emitter *e, int block, int next) {
  Quick *q = e->q;
  bind_label(e, &e->labels[block]);
  if (q->heat && q->blocks[block].iterations > 0) count_iteration(e, block);
  FOR_INSTRUCTIONS (ref, q->graph, block_of(q, block)) {
    if (!has_own_code(q, ref)) continue;
    const Instruction *instruction = instruction_of(q, ref);
    make_room(e);
    mark(e, ref);
    switch (instruction->op) {
    case OP_CALL: emit_call(e, ref); break;
    case OP_FLOAT_CALL: emit_float_call(e, ref); break;
    case OP_GUARD: emit_guard(e, ref); break;
    case OP_EXIT: emit_exit(e, ref); break;
    case OP_RETURN: emit_return(e, instruction->a); break;
    case OP_BRANCH: emit_branch(e, block, instruction->a, next); break;
    case OP_JUMP:
      emit_phi_moves(e, block);
      if (enters_outermost_loop(q, block)) clear_dead_places(e, successor_of(q, block, 0));
      emit_jump(e, successor_of(q, block, 0), next);
      break;
    case OP_COUNT_IN_GCC: break;
    case OP_BARRIER: cpu_barrier(e, ref); break;
    default:
      if (instruction->representation == VOID)
        cpu_store(e, instruction);
      else
        cpu_move(e, place_of(e, ref), cpu_compute(e, ref));
    }
  }
}

// Whether the block is reached mostly by a jump back from further on, as the top of a loop is.
static bool deserves_alignment(const Quick *q, int block, int previous) {
  float frequency = q->blocks[block].frequency;
  return frequency >= min_aligned_frequency && frequency > 2 * q->blocks[previous].frequency;
}

static void emit_blocks(Emitter *e) {
  int *layout = QUICK_NEW(e->q, int, e->q->block_count);
  int count = lay_out_blocks(e->q, layout);
  for (int i = 0; i < count; i++) {
    make_room(e);
    mark(e, NONE);
    if (i > 0 && deserves_alignment(e->q, layout[i], layout[i - 1])) cpu_align(e);
    emit_block(e, layout[i], i + 1 < count ? layout[i + 1] : -1);
  }
}

static void emit_pool(Emitter *e) {
  while (offset_now(e) % sizeof(int64_t))
    *e->next++ = 0;
  for (PoolEntry *entry = e->pool; entry; entry = entry->next) {
    make_room(e);
    bind_label(e, &entry->label);
    e->next = mempcpy(e->next, &entry->number, sizeof entry->number);
  }
}

static void emit_cold_paths(Emitter *e) {
  for (ColdPath *path = e->cold_paths; path; path = path->next) {
    make_room(e);
    bind_label(e, &path->start);
    mark(e, path->emit == emit_slow_path || path->emit == emit_guard_exit ? path->subject : NONE);
    path->emit(e, path);
  }
  mark(e, NONE);
  emit_shared_exit(e);
}

// Returns whether every reference reaches its label.
static bool link_references(const Emitter *e) {
  for (const Reference *each = e->references; each; each = each->next)
    if (!cpu_link(e->bytes + each->end, each->label->offset - each->end)) return false;
  return true;
}

QuickCode emit_code(Quick *q) {
  for (CodeSize guess = SMALL_CODE; guess < CODE_SIZE_COUNT; guess++) {
    Emitter e = {q, guess, .labels = QUICK_NEW(q, CodeLabel, q->graph->blocks.count)};
    if (q->marks) q->marks->count = 0;
    resize(&e, (size_t)q->position_count * FIRST_BYTES_PER_INSTRUCTION);
    emit_entry(&e);
    emit_blocks(&e);
    emit_cold_paths(&e);
    size_t size = (size_t)offset_now(&e);
    emit_pool(&e);
    if (link_references(&e)) return (QuickCode){place_code(e.bytes, (size_t)offset_now(&e)), size};
  }
  errno = EFBIG;
  return (QuickCode){0};
}
