// The line between the back end and a processor's file, x86_64.c or aarch64.c, of which CMake
// builds one. That file provides all that is named cpu_ here, and may use the rest.
#pragma once

#include "jit/quick/passes.h"

typedef struct Cpu {
  Registers integers, floats; // Those that values may have; the rest are temporaries.
  Registers preserved;        // The callee-saved ones.
  Place arguments[MAX_CALL_ARGUMENTS], float_arguments[2];
  Place result, float_result; // No value has `result`.
  Place callee;               // Holds the address to call. Calls do not preserve it.
  Place spare; // Free between instructions, and not touched by a move between other places.
} Cpu;

extern const Cpu cpu;

// A point in the code, which may be referred to before it is reached.
typedef struct CodeLabel {
  int offset;
} CodeLabel;

// Where short jumps turn out not to reach, the code is written again with longer ones.
typedef enum CodeSize { SMALL_CODE, MEDIUM_CODE, LARGE_CODE, CODE_SIZE_COUNT } CodeSize;

typedef struct Emitter {
  Quick *q;
  CodeSize code_size;
  uint8_t *bytes, *next, *limit;
  struct Reference *references;
  struct PoolEntry *pool;
  struct PendingMove *pending; // By place; see moves.c.
  struct ColdPath *cold_paths;
  CodeLabel entry, exit, *labels; // The last are by block.
  int frame_size;                 // In bytes, below the registers that the function saves.
  int pushed;                     // Bytes below the frame, around a call or at an exit.
} Emitter;

enum { WORD_SIZE = 8, STACK_ALIGNMENT = 16 };

static inline const Instruction *at(const Emitter *e, Ref ref) {
  return instruction_of(e->q, ref);
}

static inline Place place_of(const Emitter *e, Ref ref) {
  return e->q->values[ref].place;
}

static inline bool is_folded(const Emitter *e, Ref ref) {
  return e->q->values[ref].is_folded;
}

static inline int64_t number_at(const Emitter *e, Place constant) {
  return at(e, -constant)->number;
}

// A frame ends in its slots and, below them, its scratch words.
static inline int locals_size(const Emitter *e) {
  return (e->q->slot_count + e->q->graph->scratch_words) * WORD_SIZE;
}

// From the stack pointer.
static inline int slot_offset(const Emitter *e, Place slot) {
  return (slot - FIRST_SLOT + e->q->graph->scratch_words) * WORD_SIZE + e->pushed;
}

static inline void put_32(Emitter *e, int64_t number) {
  e->next = mempcpy(e->next, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
}

// From emit.c. There is room for any one instruction of the graph; what is longer makes room.
void make_room(Emitter *e);
void bind_label(Emitter *e, CodeLabel *label);
// Has cpu_link() fill in the distance to the label, in the bytes that were just written.
void refer_to(Emitter *e, CodeLabel *label);
// A word of the constant pool, which follows the code.
CodeLabel *pooled(Emitter *e, int64_t number);
// Where an allocation, a barrier or a tagging goes for its slow path. That calls the runtime
// and comes back to `*resume`, which the caller binds, with the answer in `cpu.result`.
CodeLabel *slow_path(Emitter *e, Ref ref, CodeLabel **resume);

// For the passes. Whether the user's code can also do its operand's work; see folding.c.
bool cpu_can_fold(const Quick *q, Ref user, Ref operand);
// The registers, among those that values may have, that the instruction's code uses for itself.
Registers cpu_clobbers(const Instruction *instruction);

// Any instruction with a result, except a call. Returns the register that the result is left in.
Place cpu_compute(Emitter *e, Ref ref);
void cpu_store(Emitter *e, const Instruction *access); // Or a count.
void cpu_barrier(Emitter *e, Ref ref);
// These two leave the flags as they are.
void cpu_move(Emitter *e, Place to, Place from);
void cpu_set(Emitter *e, Place to, int64_t number);

void cpu_jump(Emitter *e, CodeLabel *label);
void cpu_jump_if(Emitter *e, Ref condition, bool truth, CodeLabel *label);
void cpu_jump_if_zero(Emitter *e, Place reg, CodeLabel *label);
void cpu_jump_unless_cell(Emitter *e, Place place, CodeLabel *label);
// The slow path of testing for a float, or of untagging one, which needs no call.
void cpu_look_in_box(Emitter *e, Operation op, CodeLabel *resume);
// Pads the code with instructions that do nothing, up to a good place for a loop.
void cpu_align(Emitter *e);
// The distance counts from the reference's end. Returns whether the instruction reaches that far.
bool cpu_link(uint8_t *end_of_reference, int distance);

// The prologue, which keeps the arguments' registers.
void cpu_enter(Emitter *e);
// The epilogue. Then the code returns, or given a register jumps to the address in it.
void cpu_leave(Emitter *e, Place destination);
// Around a call. They also align the stack for it.
void cpu_save(Emitter *e, Registers registers);
void cpu_restore(Emitter *e, Registers registers);
// To the address in `cpu.callee` or, given one, to a label.
void cpu_call(Emitter *e, CodeLabel *label);

// An exit pushes words, last first, and then jumps with their number to a cpu_copy_pushed(),
// which pops them to the address in the first argument's register. That and `cpu.callee` keep
// their values.
void cpu_push(Emitter *e, Place place);
void cpu_jump_with_pushed(Emitter *e, CodeLabel *label);
void cpu_copy_pushed(Emitter *e);

// The counters; see Heat. These take one from the heat's countdown, or from the fuel, and jump
// if it is then below zero.
void cpu_count_call(Emitter *e, CodeLabel *label);
void cpu_count_iteration(Emitter *e, CodeLabel *label); // With NULL it never jumps.
// Takes the fuel that has been used off the countdown. Of the registers that calls destroy, it
// keeps only `cpu.result`.
void cpu_report_fuel(Emitter *e, int32_t full);
