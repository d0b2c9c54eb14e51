// Random graphs for a back end: every operation, in nested branches and loops, with so many values
// live at once that each operand turns up in a register, on the stack and as a constant.
#pragma once

#include "tests/unit/graph_machine.h"

enum { MAX_VARIABLES = 40, MEMORY_WORDS = 16, MAX_KEPT = 12 };

// Everything that a run can change.
typedef struct World {
  uint64_t checksum;
  uint64_t words[MEMORY_WORDS];
  double floats[MEMORY_WORDS];
  Word exit_buffer[MAX_KEPT + 1];
} World;

static World world;

static Value observe(Value a, Value b, Value c, Value d, Value e, Value f) {
  return world.checksum = (world.checksum ^ a) * 31 + b * 3 + c * 5 + d * 7 + e * 11 + f * 13;
}

// Which NaN an operation gives is up to the order of its operands.
static uint64_t plain_bits(double number) {
  return isnan(number) ? 1 : (Word){.real = number}.bits;
}

static double observe_floats(double x, double y) {
  observe(plain_bits(x), plain_bits(y), 0, 0, 0, 0);
  return x - y;
}

static Value observe_tagged(Value value) {
  return observe(plain_bits(as_float(value)), 0, 0, 0, 0, 0);
}

// An exit's number has its count of values, and then a bit for each that is a float.
static Value observe_exit(const Word *buffer) {
  for (uint64_t i = 0; i < (buffer[0].bits & 15); i++)
    observe(buffer[0].bits >> (4 + i) & 1 ? plain_bits(buffer[i + 1].real) : buffer[i + 1].bits, 0,
            0, 0, 0, 0);
  return buffer[0].bits;
}

typedef struct Variables {
  Ref of[VOID][MAX_VARIABLES]; // By representation.
} Variables;

typedef struct Maker {
  Graph *graph;
  int block, variable_count, exit_count;
  Ref memory; // A parameter that points at the world.
  Variables now;
  bool must_reach_end;
} Maker;

static Ref make(Maker *m, Instruction instruction) {
  if (instruction.representation == WORD)
    instruction.representation = operations[instruction.op].result;
  LIST_ADD(m->graph->instructions, instruction);
  Ref ref = m->graph->instructions.count - 1;
  Block *block = &m->graph->blocks.items[m->block];
  if (instruction.op == OP_CONSTANT) return ref;
  *(block->first ? &m->graph->instructions.items[block->last].next : &block->first) = ref;
  return block->last = ref;
}

static Ref make_op(Maker *m, Operation op, Ref a, Ref b) {
  return make(m, (Instruction){.op = op, .a = a, .b = b});
}

static Ref make_number(Maker *m, int64_t number) {
  return make(m, (Instruction){.op = OP_CONSTANT, .number = number});
}

// Instructions hold some kinds of number and not others, so this gives each kind, and near misses.
static int64_t random_number(void) {
  uint64_t bits = random_bits();
  switch (random_below(8)) {
  case 0: return (int64_t)bits >> random_below(64);
  case 1: return (int64_t)((uint64_t)((int64_t)bits >> 51) << 4 * random_below(16));
  case 2: return (int64_t)(((uint64_t)1 << random_below(64)) + random_below(3) - 1);
  case 3: { // A run of ones, repeated and rotated.
    unsigned period = 2U << random_below(6), turn = random_below(64);
    for (bits = ((uint64_t)1 << random_below(period)) - 1; period < 64; period *= 2)
      bits |= bits << period;
    return (int64_t)(bits << turn | bits >> (-turn & 63));
  }
  default: return (int64_t)bits >> 59;
  }
}

static double random_float(void) {
  static const double floats[] = {0, -0.0, 1, -2.5, 1e-300, 1e300, INFINITY, NAN};
  if (random_below(3)) return floats[random_below(8)];
  return ldexp((int)random_below(128) - 64, (int)random_below(16) - 12);
}

static Ref make_constant(Maker *m, Representation kind) {
  int64_t number = kind == FLOAT ? (Word){.real = random_float()}.number : random_number();
  return make(m, (Instruction){.op = OP_CONSTANT,
                               .representation = kind,
                               .number = kind == BOOL ? number & 1 : number});
}

static int make_block(Maker *m) {
  LIST_ADD(m->graph->blocks, (Block){0});
  return m->graph->blocks.count - 1;
}

static Ref *some_variable(Maker *m, Representation kind) {
  return &m->now.of[kind][random_below((uint32_t)m->variable_count)];
}

static Ref make_value(Maker *m, Representation kind, int depth);

static Ref make_masked(Maker *m, int64_t mask, int depth) {
  if (!random_below(3)) return make_number(m, (int64_t)random_bits() & mask);
  Ref word = make_value(m, WORD, depth);
  return make_op(m, OP_AND, word, make_number(m, mask));
}

static Ref make_access(Maker *m, Operation op, Ref value) {
  bool is_float = op == OP_LOAD_FLOAT || op == OP_STORE_FLOAT;
  int64_t shift = random_below(2) ? 0 : (int64_t)random_bits() >> (44 + random_below(20));
  Ref base = random_below(2) ? make_number(m, (int64_t)&world - shift)
             : shift         ? make_op(m, OP_SUBTRACT, m->memory, make_number(m, shift))
                             : m->memory;
  Ref index = random_below(3) ? make_masked(m, 2 * MEMORY_WORDS - 2, 0) : NONE;
  int64_t offset = shift + (int64_t)(is_float ? offsetof(World, floats) : offsetof(World, words));
  return make(m, (Instruction){.op = op, .a = base, .b = index, .c = value, .number = offset});
}

static Ref make_call(Maker *m, const void *function, const Ref *arguments, int count) {
  Ref address = make_number(m, (int64_t)function);
  if (random_below(2)) address = make_op(m, OP_ADD, address, make_number(m, 0));
  int list = m->graph->lists.count;
  for (int i = 0; i < count; i++)
    LIST_ADD(m->graph->lists, arguments[i]);
  return make(m, (Instruction){.op = OP_CALL, .a = address, .list = list, .list_size = count});
}

#define ONE_OF(...) \
  ((Operation[]){__VA_ARGS__})[random_below(sizeof((Operation[]){__VA_ARGS__}) / sizeof(Operation))]

static Ref make_binary(Maker *m, Operation op, Representation kind, int depth) {
  Ref left = make_value(m, kind, depth);
  return make_op(m, op, left, random_below(16) ? make_value(m, kind, depth) : left);
}

static Ref make_division(Maker *m, int depth) {
  Operation op = ONE_OF(OP_DIVIDE, OP_DIVIDE_UNSIGNED, OP_DIVIDE_32);
  Ref dividend = op == OP_DIVIDE ? make_value(m, WORD, depth) : make_masked(m, INT64_MAX, depth);
  int64_t mask = INT64_MAX >> random_below(63);
  Ref divisor = random_below(2) ? make_number(m, ((int64_t)random_bits() & mask) | 2)
                                : make_op(m, OP_OR, make_masked(m, mask, 0), make_number(m, 2));
  return make_op(m, op, dividend, divisor);
}

static Ref make_select(Maker *m, Representation kind, int depth) {
  Ref if_true = make_value(m, kind, depth), if_false = make_value(m, kind, depth);
  Ref condition = make_value(m, BOOL, depth);
  return make(m, (Instruction){OP_SELECT, kind, .a = condition, .b = if_true, .c = if_false});
}

static Ref make_word(Maker *m, int depth) {
  switch (random_below(12)) {
  case 0: return make_division(m, depth);
  case 1: return make_select(m, WORD, depth);
  case 2:
  case 3: return make_access(m, ONE_OF(OP_LOAD, OP_LOAD, OP_LOAD_32, OP_LOAD_8), NONE);
  case 4: return make_op(m, OP_TAG_BOOL, make_value(m, BOOL, depth), NONE);
  case 5: {
    Operation op = ONE_OF(OP_SHIFT_LEFT, OP_SHIFT_RIGHT, OP_SHIFT_RIGHT_UNSIGNED);
    Ref shifted = make_value(m, WORD, depth);
    return make_op(m, op, shifted, make_masked(m, random_below(2) ? 63 : 1, 0));
  }
  case 6:
    return make_op(m, OP_TRUNCATE,
                   make_op(m, OP_TO_FLOAT, make_masked(m, INT64_MAX / 4, depth), NONE), NONE);
  default:
    return make_binary(m, ONE_OF(OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_AND, OP_OR, OP_XOR), WORD,
                       depth);
  }
}

static Ref make_tagged(Maker *m, Ref number) {
  return make(m, (Instruction){.op = OP_TAG_FLOAT, .a = number, .number = (int64_t)box_float});
}

// A float, an integer, a boolean, or a cell that is no float.
static Ref make_program_value(Maker *m, int depth) {
  static const _Alignas(8) ShapeId cell[] = {SHAPE_ARRAY, SHAPE_BOXED_FLOAT};
  switch (random_below(5)) {
  case 0: return make_masked(m, -2, depth);
  case 1: return make_op(m, OP_TAG_BOOL, make_value(m, BOOL, depth), NONE);
  case 2: return make_number(m, (int64_t)from_cell(cell));
  default: return make_tagged(m, make_value(m, FLOAT, depth));
  }
}

static Ref make_float(Maker *m, int depth) {
  switch (random_below(7)) {
  case 0: return make_access(m, OP_LOAD_FLOAT, NONE);
  case 1: return make_op(m, OP_TO_FLOAT, make_value(m, WORD, depth), NONE);
  case 3: return make_op(m, OP_UNTAG_FLOAT, make_tagged(m, make_value(m, FLOAT, depth)), NONE);
  case 2:
    return make_op(m, ONE_OF(OP_FLOAT_NEGATE, OP_FLOAT_ABS, OP_FLOAT_SQRT),
                   make_value(m, FLOAT, depth), NONE);
  default:
    return make_binary(m,
                       ONE_OF(OP_FLOAT_ADD, OP_FLOAT_SUBTRACT, OP_FLOAT_MULTIPLY, OP_FLOAT_DIVIDE),
                       FLOAT, depth);
  }
}

static Ref make_condition(Maker *m, int depth) {
  switch (random_below(10)) {
  case 0: return make_op(m, OP_NOT, make_value(m, BOOL, depth + 1), NONE);
  case 1: return make_binary(m, OP_EITHER, BOOL, depth);
  case 2: return make_select(m, BOOL, depth);
  case 3:
    return make_binary(m, ONE_OF(OP_FLOAT_EQUAL, OP_FLOAT_LESS, OP_FLOAT_LESS_EQUAL), FLOAT, depth);
  case 4:
    return make_op(m, ONE_OF(OP_EQUAL, OP_EQUAL, OP_LESS), make_masked(m, random_number(), depth),
                   make_number(m, 0));
  case 5: {
    Operation op = ONE_OF(OP_CHECKED_ADD, OP_CHECKED_SUBTRACT, OP_CHECKED_MULTIPLY);
    return make_op(m, OP_OVERFLOWED, *some_variable(m, WORD) = make_binary(m, op, WORD, depth),
                   NONE);
  }
  case 7: {
    int64_t mask = (int64_t[]){1, 3, 7, -9}[random_below(4)];
    Ref tested = make_value(m, WORD, depth), tag = make_number(m, random_below(8) & mask);
    return make(m,
                (Instruction){.op = OP_HAS_TAG, .a = tested, .b = tag, .c = make_number(m, mask)});
  }
  case 6: return make_op(m, OP_IS_FLOAT, make_program_value(m, depth), NONE);
  default: return make_binary(m, ONE_OF(OP_EQUAL, OP_LESS, OP_BELOW), WORD, depth + 1);
  }
}

static Ref make_value(Maker *m, Representation kind, int depth) {
  if (depth <= 0 || !random_below(3))
    return random_below(4) ? *some_variable(m, kind) : make_constant(m, kind);
  return (kind == WORD ? make_word : kind == FLOAT ? make_float : make_condition)(m, depth - 1);
}

// `condition` is NONE for an exit.
static void make_exit(Maker *m, Ref condition) {
  Instruction exit = {.op = condition ? OP_GUARD : OP_EXIT, .a = condition};
  exit.list = m->graph->lists.count;
  exit.list_size = (int)random_below(MAX_KEPT);
  exit.number = exit.list_size | (int64_t)++m->exit_count << 20;
  for (int i = 0; i < exit.list_size; i++) {
    Ref kept = condition && !random_below(8) ? condition : make_value(m, random_below(VOID), 0);
    const Instruction *value = &m->graph->instructions.items[kept];
    if (value->op == OP_NOT && random_below(2)) kept = value->a;
    exit.number |= (value->representation == FLOAT) << (4 + i);
    LIST_ADD(m->graph->lists, kept);
  }
  make(m, exit);
}

static void make_jump(Maker *m, int block) {
  make_op(m, OP_JUMP, NONE, NONE);
  m->graph->blocks.items[m->block].successors[0] = block;
}

static void make_branch(Maker *m, Ref condition, int if_true, int if_false) {
  make(m, (Instruction){.op = OP_BRANCH, .a = condition, .number = random_below(CERTAIN + 1)});
  m->graph->blocks.items[m->block].successors[0] = if_true;
  m->graph->blocks.items[m->block].successors[1] = if_false;
}

// Gives the block a phi for about half the variables, or for those that differ from `other`.
static Variables make_phis(Maker *m, int block, const Variables *other) {
  Variables phis = {0};
  int outer = m->block;
  m->block = block;
  for (Representation kind = WORD; kind < VOID; kind++)
    for (int i = 0; i < m->variable_count; i++)
      if (other ? other->of[kind][i] != m->now.of[kind][i] : random_below(2))
        phis.of[kind][i] = make(m, (Instruction){.op = OP_PHI, .representation = kind});
  m->block = outer;
  return phis;
}

static void jump_with_moves(Maker *m, const Variables *phis, int block) {
  for (Representation kind = WORD; kind < VOID; kind++) {
    for (int i = 0; i < m->variable_count; i++) {
      if (phis->of[kind][i] == NONE) continue;
      make_op(m, OP_MOVE, phis->of[kind][i], m->now.of[kind][i]);
      m->now.of[kind][i] = phis->of[kind][i];
    }
  }
  make_jump(m, block);
}

static void make_statements(Maker *m, int depth);

static void make_if(Maker *m, int depth) {
  int then = make_block(m), otherwise = make_block(m), merge = make_block(m);
  make_branch(m, make_value(m, BOOL, 2), then, otherwise);
  Maker other = *m;
  m->block = then;
  make_statements(m, depth);
  other.block = otherwise;
  other.exit_count = m->exit_count;
  if (random_below(2)) make_statements(&other, depth);
  Variables phis = make_phis(m, merge, &other.now);
  jump_with_moves(&other, &phis, merge);
  jump_with_moves(m, &phis, merge);
  m->exit_count = other.exit_count;
  m->block = merge;
}

static void make_loop(Maker *m, int depth) {
  int header = make_block(m), body = make_block(m), after = make_block(m), entry = m->block;
  Variables phis = make_phis(m, header, NULL);
  m->block = header;
  Ref counter = make_op(m, OP_PHI, NONE, NONE);
  m->block = entry;
  make_op(m, OP_MOVE, counter, make_number(m, random_below(5)));
  jump_with_moves(m, &phis, header);
  m->block = header;
  make_branch(m, make_op(m, OP_LESS, make_number(m, 0), counter), body, after);
  Variables at_header = m->now;
  m->block = body;
  make_statements(m, depth);
  make_op(m, OP_MOVE, counter, make_op(m, OP_SUBTRACT, counter, make_number(m, 1)));
  jump_with_moves(m, &phis, header);
  m->now = at_header;
  m->block = after;
}

static void make_observation(Maker *m) {
  Ref arguments[MAX_CALL_ARGUMENTS];
  for (int i = 0; i < MAX_CALL_ARGUMENTS; i++)
    arguments[i] = make_value(m, WORD, 0);
  *some_variable(m, WORD) = make_call(m, observe, arguments, MAX_CALL_ARGUMENTS);
}

static void make_float_observation(Maker *m) {
  Ref x = make_value(m, FLOAT, 1), y = make_value(m, FLOAT, 0);
  if (random_below(2)) {
    *some_variable(m, FLOAT) = make(
        m, (Instruction){.op = OP_FLOAT_CALL, .a = x, .b = y, .number = (int64_t)observe_floats});
    return;
  }
  Ref tagged = make_tagged(m, x);
  make_call(m, observe_tagged, &tagged, 1);
}

static void make_statement(Maker *m, int depth) {
  Representation kind = random_below(VOID);
  switch (random_below(depth > 0 ? 14 : 12)) {
  case 0: return make_observation(m);
  case 1: return make_float_observation(m);
  case 2: make_access(m, OP_STORE_FLOAT, make_value(m, FLOAT, 1)); return;
  case 3:
    make_access(m, ONE_OF(OP_STORE, OP_STORE_32, OP_COUNT_UP), make_value(m, WORD, 1));
    return;
  case 4: { // Most guards hold, so that a run gets somewhere.
    Ref condition = make_value(m, BOOL, 2);
    if (m->must_reach_end || random_below(8))
      condition = make_op(m, OP_EITHER, condition, make_op(m, OP_NOT, condition, NONE));
    return make_exit(m, condition);
  }
  case 5: { // Swaps give cycles of moves.
    Ref *first = some_variable(m, kind), *second = some_variable(m, kind), kept = *first;
    *first = *second;
    *second = kept;
    return;
  }
  case 12: return make_if(m, depth - 1);
  case 13: return make_loop(m, depth - 1);
  default: {
    Ref value = make_value(m, kind, 3);
    *some_variable(m, kind) = value;
  }
  }
}

static void make_statements(Maker *m, int depth) {
  for (uint32_t count = 1 + random_below(12); count > 0; count--)
    make_statement(m, depth);
}

// Its first parameter is the world's address. It has at least `size` instructions.
static Graph *random_graph(int size) {
  Maker m = {.graph = NEW(Graph),
             .must_reach_end = size > 0,
             .variable_count = 1 + (int)random_below(MAX_VARIABLES >> random_below(4))};
  *m.graph = (Graph){.parameter_count = MAX_CALL_ARGUMENTS,
                     .scratch_words = (int)random_below(random_below(8) ? 3 : 10000),
                     .exit_buffer = (uintptr_t)world.exit_buffer,
                     .exit_handler = (uintptr_t)observe_exit};
  LIST_ADD(m.graph->instructions, (Instruction){.op = OP_PARAMETER}); // Takes up NONE.
  make_block(&m);
  Ref parameters[MAX_CALL_ARGUMENTS];
  for (int i = 0; i < MAX_CALL_ARGUMENTS; i++)
    parameters[i] = make(&m, (Instruction){.op = OP_PARAMETER, .number = i});
  m.memory = parameters[0];
  for (int i = 0; i < m.variable_count; i++) {
    Ref word = make_op(&m, OP_ADD, parameters[1 + i % 5], make_number(&m, i));
    m.now.of[WORD][i] = i < 5 ? parameters[1 + i] : word;
    m.now.of[FLOAT][i] = make_op(&m, OP_TO_FLOAT, word, NONE);
    m.now.of[BOOL][i] = make_op(&m, OP_LESS, word, parameters[1]);
  }
  make_statements(&m, 3);
  do
    make_statements(&m, 3);
  while (m.graph->instructions.count < size);
  if (random_below(2))
    make_exit(&m, NONE);
  else
    make_op(&m, OP_RETURN, make_value(&m, WORD, 1), NONE);
  return m.graph;
}
