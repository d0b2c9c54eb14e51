// Register allocation by priority-based colouring, after Chow and Hennessy.
//
// First comes coalescing: a phi and the values that are moved to it form one web, if they are never
// live at once. In `i = phi; ...; j = i + 1; move i j`, i and j share a place, and the move is
// free. Then the webs choose, starting with those that are used most for the length of their live
// range. Each takes the cheapest of three kinds of place:
//
//   a caller-saved register   is saved and restored around each call that the web outlives
//   a callee-saved register   is saved and restored once, by the function itself
//   a stack slot (a spill)    takes a load for each use, and a store for each definition
#include "jit/quick/cpu.h"

#include <math.h>

enum { PRIORITY_LEVELS = 128 };
static const float save_cost = 2; // A store and a load.

typedef struct Partner {
  struct Partner *next;
  Ref ref;
} Partner;

typedef struct Web {
  struct Web *next; // With the same priority or, once it is spilled, the same start or end.
  Interval *intervals;
  int start, end, length;
  float weight;
  float calls; // How many it is expected to outlive.
  bool is_float;
  // Hints, which choose between registers that cost the same.
  Registers wanted; // Where an argument or a parameter has to be.
  Ref source, user; // Its first operand, and whose first operand it is. Sharing saves x86 a copy.
  Ref rival;        // What is subtracted to give it. Sharing would cost x86 two copies.
  Place place;
} Web;

typedef struct Allocator {
  Quick *q;
  Web **webs;          // By Ref.
  Partner **partners;  // By Ref: the values at the other end of its moves.
  Web **claimed;       // By position: the latest web of several values to be live there.
  double *calls_until; // By position: the expected calls before it.
  Web *by_priority[PRIORITY_LEVELS];
} Allocator;

static bool is_call(Operation op) {
  return op == OP_CALL || op == OP_FLOAT_CALL;
}

static void add_partner(Allocator *a, Ref ref, Ref other) {
  Partner *partner = QUICK_NEW(a->q, Partner, 1);
  *partner = (Partner){a->partners[ref], other};
  a->partners[ref] = partner;
}

static void survey_block(Allocator *a, int index) {
  Quick *q = a->q;
  FOR_INSTRUCTIONS (ref, q->graph, block_of(q, index)) {
    const Instruction *instruction = instruction_of(q, ref);
    int position = q->values[ref].position;
    q->busy[position] |= cpu_clobbers(instruction);
    if (is_call(instruction->op)) {
      a->calls_until[position + 1] = q->blocks[index].frequency;
      q->has_calls = true;
    } else if (instruction->op == OP_MOVE && q->values[instruction->a].intervals &&
               q->values[instruction->b].intervals) {
      add_partner(a, instruction->a, instruction->b);
      add_partner(a, instruction->b, instruction->a);
    }
  }
}

static bool overlaps(const Allocator *a, const Web *web, Ref ref) {
  for (const Interval *each = a->q->values[ref].intervals; each; each = each->next)
    for (int position = each->from; position < each->to; position++)
      if (a->claimed[position] == web) return true;
  return false;
}

static void add_interval(Allocator *a, Web *web, Interval *interval, int defined_at) {
  // A call's own result does not outlive it.
  int after = interval->from + (interval->from == defined_at);
  web->calls += (float)(a->calls_until[interval->to] - a->calls_until[after]);
  web->length += interval->to - interval->from;
  if (interval->from < web->start) web->start = interval->from;
  if (interval->to > web->end) web->end = interval->to;
  interval->next = web->intervals;
  web->intervals = interval;
}

static void join(Allocator *a, Web *web, Ref ref) {
  ValueFacts *value = &a->q->values[ref];
  a->webs[ref] = web;
  web->weight += value->weight;
  for (Interval *each = value->intervals, *next; each; each = next) {
    next = each->next;
    add_interval(a, web, each, value->position);
    for (int position = each->from; a->partners[ref] && position < each->to; position++)
      a->claimed[position] = web;
  }
  for (const Partner *partner = a->partners[ref]; partner; partner = partner->next)
    if (!a->webs[partner->ref] && !overlaps(a, web, partner->ref)) join(a, web, partner->ref);
}

// A bucket sort by the logarithm of the priority, which is exact enough.
static void queue_web(Allocator *a, Web *web) {
  int level = PRIORITY_LEVELS / 2 + ilogbf(web->weight * web->weight / (float)web->length + 1e-18F);
  level = level < PRIORITY_LEVELS ? level : PRIORITY_LEVELS - 1;
  web->next = a->by_priority[level];
  a->by_priority[level] = web;
}

// Going backwards starts each web from the end of a loop, where its moves matter most, and leaves
// webs of one priority in the code's order.
static void form_webs(Allocator *a) {
  for (Ref ref = a->q->graph->instructions.count - 1; ref > NONE; ref--) {
    if (a->webs[ref] || !a->q->values[ref].intervals) continue;
    Web *web = QUICK_NEW(a->q, Web, 1);
    web->start = INT32_MAX;
    web->place = NOWHERE;
    web->is_float = instruction_of(a->q, ref)->representation == FLOAT;
    join(a, web, ref);
    queue_web(a, web);
  }
}

static void note_hints(Allocator *a, Ref ref) {
  const Instruction *instruction = instruction_of(a->q, ref);
  Web *web = a->webs[ref], *source = a->webs[instruction->a];
  for (int i = 0; instruction->op == OP_CALL && i < instruction->list_size; i++) {
    Web *argument = a->webs[listed(a->q, instruction, i)];
    if (argument) argument->wanted |= register_bit(cpu.arguments[i]);
  }
  if (web && instruction->op == OP_PARAMETER)
    web->wanted = register_bit(cpu.arguments[instruction->number]);
  if (web && source && operations[instruction->op].purity == PURE) {
    web->source = instruction->a;
    source->user = ref;
  }
  if (web && (instruction->op == OP_SUBTRACT || instruction->op == OP_CHECKED_SUBTRACT))
    web->rival = instruction->b;
}

static Registers free_registers(const Allocator *a, const Web *web) {
  Registers free = web->is_float ? cpu.floats : cpu.integers;
  for (const Interval *each = web->intervals; each && free; each = each->next)
    for (int position = each->from; position < each->to; position++)
      free &= ~a->q->busy[position];
  return free;
}

// The cheapest of the free registers, or none if a stack slot is cheaper.
static Registers cheapest(const Allocator *a, const Web *web, Registers free) {
  struct {
    Registers registers;
    float cost;
  } offers[] = {{free & ~cpu.preserved, save_cost * web->calls},
                {free & cpu.preserved & a->q->used, 0},
                {free & cpu.preserved, save_cost}},
    best = {0, web->weight + 1e-6F};
  for (int i = 0; i < 3; i++)
    if (offers[i].registers && offers[i].cost < best.cost) best = offers[i];
  return best.registers;
}

static Registers held_by(const Allocator *a, Ref ref) {
  return a->webs[ref] ? register_bit(a->webs[ref]->place) : 0;
}

static bool take_register(Allocator *a, Web *web) {
  Registers choices = cheapest(a, web, free_registers(a, web));
  if (!choices) return false;
  if (choices != held_by(a, web->rival)) choices &= ~held_by(a, web->rival);
  Registers hinted = choices & (web->wanted | held_by(a, web->source) | held_by(a, web->user));
  // From the top, away from the registers that arguments want.
  web->place = 63 - __builtin_clzll(hinted ? hinted : choices);
  Registers taken = register_bit(web->place);
  a->q->used |= taken;
  for (const Interval *each = web->intervals; each; each = each->next)
    for (int position = each->from; position < each->to; position++)
      a->q->busy[position] |= taken;
  return true;
}

static void prepend(Web **list, Web *web) {
  web->next = *list;
  *list = web;
}

// A linear scan: a slot is free again after the last interval of its web.
static void assign_slots(Quick *q, Web **starting) {
  Web **ending = QUICK_NEW(q, Web *, q->position_count + 1), *ended = NULL;
  for (int position = 0; position < q->position_count; position++) {
    for (Web *web = ending[position], *next; web; web = next) {
      next = web->next;
      prepend(&ended, web);
    }
    for (Web *web = starting[position], *next; web; web = next) {
      next = web->next;
      web->place = ended ? ended->place : FIRST_SLOT + q->slot_count++;
      if (ended) ended = ended->next;
      prepend(&ending[web->end], web);
    }
  }
}

static void place_webs(Allocator *a) {
  Web **spilled = QUICK_NEW(a->q, Web *, a->q->position_count); // By their start.
  for (int level = PRIORITY_LEVELS - 1; level >= 0; level--) {
    for (Web *web = a->by_priority[level], *next; web; web = next) {
      next = web->next;
      if (!take_register(a, web)) prepend(&spilled[web->start], web);
    }
  }
  assign_slots(a->q, spilled);
}

// Counting in memory would slow the tightest loops, and those leave registers to spare.
static Place place_fuel(Quick *q) {
  Registers unused = cpu.integers & cpu.preserved & ~q->used;
  if (!unused) return FIRST_SLOT + q->slot_count++;
  q->used |= unused & -unused;
  return __builtin_ctzll(unused);
}

void assign_places(Quick *q) {
  int count = q->graph->instructions.count;
  Allocator a = {.q = q,
                 .webs = QUICK_NEW(q, Web *, count),
                 .partners = QUICK_NEW(q, Partner *, count),
                 .claimed = QUICK_NEW(q, Web *, q->position_count),
                 .calls_until = QUICK_NEW(q, double, q->position_count + 1)};
  q->busy = QUICK_NEW(q, Registers, q->position_count);
  for (int rank = 0; rank < q->block_count; rank++)
    survey_block(&a, q->order[rank]);
  for (int position = 0; position < q->position_count; position++)
    a.calls_until[position + 1] += a.calls_until[position];
  form_webs(&a);
  for (Ref ref = NONE + 1; ref < count; ref++)
    note_hints(&a, ref);
  place_webs(&a);
  q->fuel = q->heat && q->has_loops ? place_fuel(q) : NOWHERE;
  for (Ref ref = 0; ref < count; ref++) {
    bool is_constant = instruction_of(q, ref)->op == OP_CONSTANT;
    q->values[ref].place = a.webs[ref] ? a.webs[ref]->place : is_constant ? -ref : NOWHERE;
  }
}
