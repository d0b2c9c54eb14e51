// Adding instructions. A pure one is first folded, then looked for among those that have already
// run (value numbering), and only then appended.
#include "jit/optimize/builder.h"

#include <assert.h>

enum { MIN_HASH_BITS = 5, INSTRUCTIONS_PER_NODE = 3, SPARE_INSTRUCTIONS = 32 };

void start_graph(Builder *b, int size) {
  int bits = MIN_HASH_BITS;
  while (1 << bits < size)
    bits++;
  b->caches.hash_shift = 64 - bits;
  b->caches.constants = ARENA_ZEROED(b->arena, Ref, 1 << bits);
  b->caches.computed = ARENA_ZEROED(b->arena, const Fact *, 1 << bits);
  b->caches.guesses = ARENA_ZEROED(b->arena, struct LoopGuess *, 1 << bits);
  b->graph = ARENA_ZEROED(b->arena, Graph, 1);
  int expected = size * INSTRUCTIONS_PER_NODE + SPARE_INSTRUCTIONS;
  ARENA_RESERVE(b->arena, b->graph->instructions, expected);
  ARENA_RESERVE(b->arena, b->infos, expected);
  ARENA_RESERVE(b->arena, b->state.stack, 1);
  // These two Refs have records, which claim nothing, so that it is safe to ask about them.
  for (Ref ref = NONE; ref <= UNREACHED; ref++)
    new_instruction(b, (Instruction){.op = OP_PARAMETER}, type_of_kinds(KIND_ANY));
  b->state.block = new_block(b);
}

Ref new_instruction(Builder *b, Instruction instruction, Type type) {
  ARENA_ADD(b->arena, b->graph->instructions, instruction);
  ARENA_ADD(
      b->arena, b->infos,
      (Info){
          .type = type, .is_copy = b->loops.is_copying, .call = b->scope->call, .node = b->node});
  return b->graph->instructions.count - 1;
}

Ref append(Builder *b, Instruction instruction, Type type) {
  if (!is_reachable(b)) return UNREACHED;
  assert(instruction.a != UNREACHED && instruction.b != UNREACHED && instruction.c != UNREACHED);
  // Only the instructions that can have any representation come with one.
  if (instruction.representation == WORD)
    instruction.representation = operations[instruction.op].result;
  Ref ref = new_instruction(b, instruction, type);
  append_to_block(b->graph, b->state.block, ref);
  return ref;
}

// Fibonacci hashing.
int bucket_of(const Builder *b, uint64_t first, uint64_t second) {
  const uint64_t golden = 0x9e3779b97f4a7c15;
  uint64_t mixed = first * golden;
  return (int)((mixed ^ mixed >> 32 ^ second) * golden >> b->caches.hash_shift);
}

static int bucket_for(const Builder *b, const Instruction *wanted) {
  return bucket_of(b, (uint64_t)wanted->a << 32 | (uint64_t)wanted->b,
                   (uint64_t)wanted->c << 8 | wanted->op);
}

// NONE unless it has run on every path here.
static Ref find_computed(const Builder *b, const Instruction *wanted) {
  for (const Fact *entry = b->caches.computed[bucket_for(b, wanted)]; entry;
       entry = entry->hidden) {
    const Instruction *old = instruction_at(b, entry->ref);
    if (old->op == wanted->op && old->a == wanted->a && old->b == wanted->b &&
        old->c == wanted->c && old->number == wanted->number)
      return entry->ref;
  }
  return NONE;
}

// Comparing again costs less than keeping the outcome in a register.
static bool is_worth_reusing(const Builder *b, Ref ref) {
  Operation op = instruction_at(b, ref)->op;
  Type type = known_type(b, ref);
  return (op != OP_EQUAL && op != OP_LESS && op != OP_BELOW && op != OP_NOT) ||
         type.low == type.high;
}

static Ref append_unless_computed(Builder *b, const Instruction *wanted) {
  Ref ref = find_computed(b, wanted);
  if (ref != NONE && is_worth_reusing(b, ref)) return ref;
  ref = append(b, *wanted, result_type(b, wanted));
  add_fact(b, ref, bucket_for(b, wanted), (Type){0});
  return ref;
}

// The constant, if the value's type leaves it only one.
static Ref sharpen(Builder *b, Ref ref) {
  if (ref == NONE || is_constant(b, ref)) return ref;
  Type type = known_type(b, ref);
  if (type.kinds == KIND_NULL) return constant_value(b, VALUE_NULL);
  if (type.low != type.high) return ref;
  if (instruction_at(b, ref)->representation == BOOL) return constant_bool(b, type.low);
  return is_only(b, ref, KIND_RANGED) ? constant_number(b, type.kinds, type.low) : ref;
}

Ref compute(Builder *b, Instruction instruction) {
  if (!is_reachable(b)) return UNREACHED;
  if (instruction.op != OP_OVERFLOWED) instruction.a = sharpen(b, instruction.a);
  instruction.b = sharpen(b, instruction.b);
  // Once a bounds check has shown that its index is not negative, normalize() would turn a second
  // one into `less`, which would not match the first. So look for it beforehand.
  Ref ref = instruction.op == OP_BELOW ? find_computed(b, &instruction) : NONE;
  normalize(b, &instruction);
  if (ref == NONE) ref = fold(b, &instruction);
  if (ref == NONE) ref = append_unless_computed(b, &instruction);
  // A checked operation's type holds only once its check has passed.
  return is_checked(instruction.op) ? ref : sharpen(b, ref);
}

Ref emit(Builder *b, Operation op, Ref left, Ref right) {
  return compute(b, (Instruction){.op = op, .a = left, .b = right});
}

Ref emit_with(Builder *b, Operation op, Ref left, int64_t raw) {
  return emit(b, op, left, constant_raw(b, raw));
}

Ref emit_with_int(Builder *b, Operation op, Ref left, int64_t integer) {
  return emit(b, op, left, constant_int(b, integer));
}

Ref emit_select(Builder *b, Ref condition, Ref if_true, Ref if_false) {
  return compute(b, (Instruction){.op = OP_SELECT, .a = condition, .b = if_true, .c = if_false});
}

Ref negation(Builder *b, Ref condition) {
  return emit(b, OP_NOT, condition, NONE);
}

// A small integer is its number times two.
Ref tag_int(Builder *b, Ref raw) {
  return emit_with(b, OP_SHIFT_LEFT, raw, 1);
}

Ref untag_int(Builder *b, Ref integer) {
  return emit_with(b, OP_SHIFT_RIGHT, integer, 1);
}

Ref emit_call(Builder *b, Ref function, const Ref *arguments, int count, Type result) {
  if (!is_reachable(b)) return UNREACHED;
  Instruction call = {
      .op = OP_CALL, .a = function, .list = b->graph->lists.count, .list_size = count};
  for (int i = 0; i < count; i++)
    ARENA_ADD(b->arena, b->graph->lists, arguments[i]);
  return append(b, call, result);
}

// A constant is in no block, so its `next` is free to chain it in its bucket.
static Ref constant(Builder *b, Representation representation, int64_t number, Type type) {
  Ref *bucket = &b->caches.constants[bucket_of(b, (uint64_t)number, type.kinds)];
  for (Ref ref = *bucket; ref != NONE; ref = instruction_at(b, ref)->next) {
    const Instruction *old = instruction_at(b, ref);
    if (old->number == number && old->representation == representation &&
        info_of(b, ref)->type.kinds == type.kinds)
      return ref;
  }
  Instruction instruction = {
      .op = OP_CONSTANT, .representation = representation, .number = number, .next = *bucket};
  return *bucket = new_instruction(b, instruction, type);
}

void drop_instructions(Builder *b, Ref first) {
  for (Ref ref = b->graph->instructions.count - 1; ref >= first; ref--) {
    if (!is_constant(b, ref)) continue;
    const Instruction *dropped = instruction_at(b, ref);
    Ref *bucket =
        &b->caches.constants[bucket_of(b, (uint64_t)dropped->number, info_of(b, ref)->type.kinds)];
    if (*bucket == ref) *bucket = dropped->next;
  }
  b->graph->instructions.count = b->infos.count = first;
}

Ref constant_number(Builder *b, unsigned kind, int64_t word) {
  return constant(b, WORD, word, (Type){kind, word, word});
}

Ref constant_raw(Builder *b, int64_t number) {
  return constant_number(b, KIND_RAW, number);
}

Ref constant_int(Builder *b, int64_t integer) {
  return constant_number(b, KIND_INT, (int64_t)from_int(integer));
}

Ref constant_address(Builder *b, const void *address) {
  return constant(b, WORD, (int64_t)address, type_of_kinds(KIND_ADDRESS));
}

Ref constant_bool(Builder *b, bool truth) {
  return constant(b, BOOL, truth, (Type){KIND_BOOL, truth, truth});
}

Ref constant_float(Builder *b, double number) {
  int64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return constant(b, FLOAT, bits, type_of_kinds(KIND_FLOAT));
}

static Ref constant_tagged(Builder *b, Value value) {
  return constant(b, WORD, (int64_t)value, type_of_kinds(kind_of(value)));
}

Ref constant_value(Builder *b, Value value) {
  if (is_int(value)) return constant_int(b, as_int(value));
  if (is_bool(value)) return constant_bool(b, value == VALUE_TRUE);
  return is_float(value) ? constant_float(b, as_float(value))
                         : constant_tagged(b, keep_value(value));
}

static Ref tag_float(Builder *b, Ref ref) {
  Instruction number = *instruction_at(b, ref);
  if (number.op == OP_UNTAG_FLOAT) return number.a;
  if (number.op == OP_CONSTANT) {
    double constant;
    memcpy(&constant, &number.number, sizeof constant);
    Value value = from_float(constant);
    if (is_tagged_float(value)) return constant_tagged(b, value);
  }
  return compute(b, (Instruction){.op = OP_TAG_FLOAT, .a = ref, .number = (int64_t)box_float});
}

Ref as_word(Builder *b, Ref ref) {
  const Instruction *value = instruction_at(b, ref);
  if (value->representation == FLOAT) return tag_float(b, ref);
  if (value->representation == WORD) return materialize(b, ref);
  if (value->op == OP_CONSTANT) return constant_tagged(b, from_bool(value->number));
  return emit(b, OP_TAG_BOOL, ref, NONE);
}

Ref as_double(Builder *b, Ref ref) {
  const Instruction *value = instruction_at(b, ref);
  if (value->representation == FLOAT) return ref;
  return value->op == OP_TAG_FLOAT ? value->a : emit(b, OP_UNTAG_FLOAT, ref, NONE);
}

Ref as_condition(Builder *b, Ref ref) {
  const Instruction *value = instruction_at(b, ref);
  if (value->representation == BOOL) return sharpen(b, ref);
  if (value->op == OP_TAG_BOOL) return sharpen(b, value->a);
  return emit(b, OP_EQUAL, ref, constant_tagged(b, VALUE_TRUE));
}
