// The quick back end's passes, in the order that quick.c runs them, and what they share.
//
// Every value gets one place, a register or a stack slot, for its whole life. So once the places
// are chosen, each instruction can be written without looking at any other, and in any order.
#pragma once

#include "jit/quick/quick.h"

#include <obstack.h>

// Where a value is. From 0 up are the registers, integer ones first, and then the stack slots. A
// constant has the negative of its Ref.
typedef int32_t Place;
enum { NOWHERE = INT32_MIN, FIRST_FLOAT_REGISTER = 32, FIRST_SLOT = 64 };

typedef uint64_t Registers; // A bit for each.

// A part of a live range. Positions number the instructions in the blocks' order, and each block
// starts with a spare one for its phis. The value is needed after each of `from` to `to - 1`.
typedef struct Interval {
  struct Interval *next;
  int from, to;
} Interval;

typedef struct ValueFacts {
  int block, position;
  int use_count;
  int epoch;      // The same for instructions with no store, call or block boundary between them.
  bool is_folded; // It has no code of its own: its only user's instruction does its work.
  float weight;   // How often it would be loaded or stored, if it lived on the stack.
  Interval *intervals;
  Place place;
} ValueFacts;

typedef struct Edge {
  struct Edge *next;
  int from;
} Edge;

typedef struct LiveIn {
  struct LiveIn *next;
  Ref ref;
} LiveIn;

typedef struct BlockFacts {
  int rank; // Its index in `order`, which is reverse postorder.
  Edge *predecessors;
  float frequency;  // Expected runs for each call.
  float iterations; // For a loop's header, its runs each time that the loop is entered; else 0.
  bool is_in_outer_loop;
  LiveIn *live_in; // For an outermost loop's header, the values that are live at its start.
  int start, end;  // Its positions.
  int destination; // Where a jump to it ends up, past any blocks that have nothing to do.
} BlockFacts;

typedef struct Quick {
  struct obstack arena;
  Graph *graph;
  Heat *heat;
  CodeMarks *marks;
  ValueFacts *values; // By Ref.
  BlockFacts *blocks;
  int *order; // The reachable blocks, each after all that lead to it, except around loops.
  int block_count, position_count;
  bool has_loops, has_calls;

  Registers *busy; // By position: those that hold a live value after the instruction.
  Registers used;
  int slot_count;
  Place fuel; // Where a running call counts down its iterations, or NOWHERE.
} Quick;

// Zeroed memory that lasts until the compilation ends.
static inline void *quick_allocate(Quick *q, size_t size) {
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an obstack never gives NULL
  return memset(obstack_alloc(&q->arena, size), 0, size);
}

#define QUICK_NEW(q, type, count) ((type *)quick_allocate(q, sizeof(type) * (size_t)(count)))

static inline const Instruction *instruction_of(const Quick *q, Ref ref) {
  return &q->graph->instructions.items[ref];
}

static inline const Block *block_of(const Quick *q, int index) {
  return &q->graph->blocks.items[index];
}

static inline Ref listed(const Quick *q, const Instruction *instruction, int index) {
  return q->graph->lists.items[instruction->list + index];
}

static inline bool is_register(Place place) {
  return place >= 0 && place < FIRST_SLOT;
}

static inline bool is_float_register(Place place) {
  return place >= FIRST_FLOAT_REGISTER && place < FIRST_SLOT;
}

static inline Registers register_bit(Place place) {
  return is_register(place) ? (Registers)1 << place : 0;
}

// quick.c
// Called by code whose count may have run out. Returns the top tier's code, or NULL.
const void *report_heat(Heat *heat);
// Where a running loop jumps, once it has filled the takeover buffer and dropped its frame.
Value enter_successor(int64_t header, const Heat *heat);

// blocks.c
void order_blocks(Quick *q);
int successor_count(const Quick *q, int block);
// How often the block goes on to its successor with this index, from 0 to 1.
float successor_share(const Quick *q, int block, int index);

static inline bool is_outermost_loop(const BlockFacts *block) {
  return block->iterations > 0 && !block->is_in_outer_loop;
}

// Whether the block ends by jumping into an outermost loop from outside it.
bool enters_outermost_loop(const Quick *q, int block);

// folding.c
void fold_operands(Quick *q);
// Whether the instruction is written where it stands. Phis and moves are part of the jumps.
bool has_own_code(const Quick *q, Ref ref);
// An exit may save the very condition that failed. That is then known to be 0 or 1, which this
// returns, and need not be kept in a register. For any other value it returns -1.
int truth_at_exit(const Quick *q, const Instruction *guard, Ref ref);

// ranges.c
void find_live_ranges(Quick *q);

// registers.c
void assign_places(Quick *q);

// layout.c
// Fills `layout` with the blocks that need code, in the order to write them. Returns their number.
int lay_out_blocks(Quick *q, int *layout);
// The destination of the block's successor with this index.
int successor_of(const Quick *q, int block, int index);
// Whether the instruction is a move that needs code.
bool is_real_move(const Quick *q, const Instruction *instruction);

// emit.c
QuickCode emit_code(Quick *q);

// space.c
// Copies the bytes to executable memory. NULL, with errno set, if there is none.
void *place_code(const void *bytes, size_t size);
