// Register allocation, by priority, after Chow and Hennessy.
//
// First, a phi and the values that are moved to it form one group if they are never live at once.
// A group shares a place, so those moves cost nothing. Then the groups choose, starting with those
// that are used most for the room they take. Each takes the cheapest of three kinds of place:
//
//   a register that calls destroy    is saved and restored around each call that the group outlives
//   a register that calls preserve   is saved and restored once, by the function itself
//   a stack slot                     takes a load for each use, and a store for each definition
#include "jit/quick/target.h"

#include <math.h>

enum { PRIORITY_LEVELS = 128 };
static const float save_cost = 2; // A store and a load.

typedef struct Partner {
  struct Partner *next;
  Ref ref;
} Partner;

typedef struct Group {
  struct Group *next; // With the same priority or, once it is spilled, the same start or end.
  Interval *intervals;
  int start, end, length;
  float weight;
  float calls; // How many it is expected to outlive.
  bool is_float;
  Registers wanted; // Where an argument or a parameter has to be.
  Ref source, user; // Its first operand, and whose first operand it is. Sharing saves a copy.
  Ref rival;        // Its second operand. Sharing may cost two.
  Place place;
} Group;

typedef struct Allocator {
  Quick *q;
  Group **groups;      // By Ref.
  Partner **partners;  // By Ref: the values at the other end of its moves.
  Group **claimed;     // By position: the latest group of several values to be live there.
  double *calls_until; // By position: the expected calls before it.
  Group *by_priority[PRIORITY_LEVELS];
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
    q->busy[position] |= target_clobbers(instruction);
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

static bool overlaps(const Allocator *a, const Group *group, Ref ref) {
  for (const Interval *each = a->q->values[ref].intervals; each; each = each->next)
    for (int position = each->from; position < each->to; position++)
      if (a->claimed[position] == group) return true;
  return false;
}

static void add_interval(Allocator *a, Group *group, Interval *interval, int defined_at) {
  // A call's own result does not outlive it.
  int after = interval->from + (interval->from == defined_at);
  group->calls += (float)(a->calls_until[interval->to] - a->calls_until[after]);
  group->length += interval->to - interval->from;
  if (interval->from < group->start) group->start = interval->from;
  if (interval->to > group->end) group->end = interval->to;
  interval->next = group->intervals;
  group->intervals = interval;
}

static void join(Allocator *a, Group *group, Ref ref) {
  ValueFacts *value = &a->q->values[ref];
  a->groups[ref] = group;
  group->weight += value->weight;
  for (Interval *each = value->intervals, *next; each; each = next) {
    next = each->next;
    add_interval(a, group, each, value->position);
    for (int position = each->from; a->partners[ref] && position < each->to; position++)
      a->claimed[position] = group;
  }
  for (const Partner *partner = a->partners[ref]; partner; partner = partner->next)
    if (!a->groups[partner->ref] && !overlaps(a, group, partner->ref)) join(a, group, partner->ref);
}

// Sorting by the logarithm is as good as sorting exactly, and takes no comparisons.
static void queue_group(Allocator *a, Group *group) {
  int level =
      PRIORITY_LEVELS / 2 + ilogbf(group->weight * group->weight / (float)group->length + 1e-18F);
  level = level < PRIORITY_LEVELS ? level : PRIORITY_LEVELS - 1;
  group->next = a->by_priority[level];
  a->by_priority[level] = group;
}

// Going backwards starts each group from the end of a loop, where its moves matter most, and leaves
// groups of one priority in the code's order.
static void form_groups(Allocator *a) {
  for (Ref ref = a->q->graph->instructions.count - 1; ref > NONE; ref--) {
    if (a->groups[ref] || !a->q->values[ref].intervals) continue;
    Group *group = QUICK_NEW(a->q, Group, 1);
    group->start = INT32_MAX;
    group->place = NOWHERE;
    group->is_float = instruction_of(a->q, ref)->representation == FLOAT;
    join(a, group, ref);
    queue_group(a, group);
  }
}

static void note_wishes(Allocator *a, Ref ref) {
  const Instruction *instruction = instruction_of(a->q, ref);
  Group *group = a->groups[ref], *source = a->groups[instruction->a];
  for (int i = 0; instruction->op == OP_CALL && i < instruction->list_size; i++) {
    Group *argument = a->groups[listed(a->q, instruction, i)];
    if (argument) argument->wanted |= register_bit(target.arguments[i]);
  }
  if (group && instruction->op == OP_PARAMETER)
    group->wanted = register_bit(target.arguments[instruction->number]);
  if (group && source && operations[instruction->op].purity == PURE) {
    group->source = instruction->a;
    source->user = ref;
  }
  if (group && (instruction->op == OP_SUBTRACT || instruction->op == OP_CHECKED_SUBTRACT))
    group->rival = instruction->b;
}

static Registers free_registers(const Allocator *a, const Group *group) {
  Registers free = group->is_float ? target.floats : target.integers;
  for (const Interval *each = group->intervals; each && free; each = each->next)
    for (int position = each->from; position < each->to; position++)
      free &= ~a->q->busy[position];
  return free;
}

// The cheapest of the free registers, or none if a stack slot is cheaper.
static Registers cheapest(const Allocator *a, const Group *group, Registers free) {
  struct {
    Registers registers;
    float cost;
  } offers[] = {{free & ~target.preserved, save_cost * group->calls},
                {free & target.preserved & a->q->used, 0},
                {free & target.preserved, save_cost}},
    best = {0, group->weight + 1e-6F};
  for (int i = 0; i < 3; i++)
    if (offers[i].registers && offers[i].cost < best.cost) best = offers[i];
  return best.registers;
}

static Registers held_by(const Allocator *a, Ref ref) {
  return a->groups[ref] ? register_bit(a->groups[ref]->place) : 0;
}

static bool take_register(Allocator *a, Group *group) {
  Registers choices = cheapest(a, group, free_registers(a, group));
  if (!choices) return false;
  if (choices != held_by(a, group->rival)) choices &= ~held_by(a, group->rival);
  Registers wished =
      choices & (group->wanted | held_by(a, group->source) | held_by(a, group->user));
  // From the top, away from the registers that arguments want.
  group->place = 63 - __builtin_clzll(wished ? wished : choices);
  Registers taken = register_bit(group->place);
  a->q->used |= taken;
  for (const Interval *each = group->intervals; each; each = each->next)
    for (int position = each->from; position < each->to; position++)
      a->q->busy[position] |= taken;
  return true;
}

static void prepend(Group **list, Group *group) {
  group->next = *list;
  *list = group;
}

// A linear scan: a slot is free again after the last interval of its group.
static void assign_slots(Quick *q, Group **starting) {
  Group **ending = QUICK_NEW(q, Group *, q->position_count + 1), *ended = NULL;
  for (int position = 0; position < q->position_count; position++) {
    for (Group *group = ending[position], *next; group; group = next) {
      next = group->next;
      prepend(&ended, group);
    }
    for (Group *group = starting[position], *next; group; group = next) {
      next = group->next;
      group->place = ended ? ended->place : FIRST_SLOT + q->slot_count++;
      if (ended) ended = ended->next;
      prepend(&ending[group->end], group);
    }
  }
}

static void place_groups(Allocator *a) {
  Group **spilled = QUICK_NEW(a->q, Group *, a->q->position_count); // By their start.
  for (int level = PRIORITY_LEVELS - 1; level >= 0; level--) {
    for (Group *group = a->by_priority[level], *next; group; group = next) {
      next = group->next;
      if (!take_register(a, group)) prepend(&spilled[group->start], group);
    }
  }
  assign_slots(a->q, spilled);
}

// Counting in memory would slow the tightest loops, and those leave registers to spare.
static Place place_fuel(Quick *q) {
  Registers unused = target.integers & target.preserved & ~q->used;
  if (!unused) return FIRST_SLOT + q->slot_count++;
  q->used |= unused & -unused;
  return __builtin_ctzll(unused);
}

void assign_places(Quick *q) {
  int count = q->graph->instructions.count;
  Allocator a = {.q = q,
                 .groups = QUICK_NEW(q, Group *, count),
                 .partners = QUICK_NEW(q, Partner *, count),
                 .claimed = QUICK_NEW(q, Group *, q->position_count),
                 .calls_until = QUICK_NEW(q, double, q->position_count + 1)};
  q->busy = QUICK_NEW(q, Registers, q->position_count);
  for (int rank = 0; rank < q->block_count; rank++)
    survey_block(&a, q->order[rank]);
  for (int position = 0; position < q->position_count; position++)
    a.calls_until[position + 1] += a.calls_until[position];
  form_groups(&a);
  for (Ref ref = NONE + 1; ref < count; ref++)
    note_wishes(&a, ref);
  place_groups(&a);
  q->fuel = q->heat && q->has_loops ? place_fuel(q) : NOWHERE;
  for (Ref ref = 0; ref < count; ref++) {
    bool is_constant = instruction_of(q, ref)->op == OP_CONSTANT;
    q->values[ref].place = a.groups[ref] ? a.groups[ref]->place : is_constant ? -ref : NOWHERE;
  }
}
