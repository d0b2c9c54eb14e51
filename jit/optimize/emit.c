// Adding instructions. A pure one is first folded, then looked for among those that have already
// run (value numbering), and only then appended.
#include "jit/graph/passes.h"
#include "jit/optimize/builder.h"

Ref new_instruction(Builder *b, Instruction instruction, Type type) {
  LIST_ADD(b->graph->instructions, instruction);
  LIST_ADD(
      b->infos,
      (Info){.type = type, .is_peeled = b->is_peeling, .call = b->scope->call, .node = b->node});
  return b->graph->instructions.count - 1;
}

Ref append(Builder *b, Instruction instruction, Type type) {
  // Only the instructions that can have any representation come with one.
  if (instruction.representation == WORD)
    instruction.representation = operations[instruction.op].result;
  if (!is_reachable(b))
    instruction = (Instruction){.op = OP_CONSTANT, .representation = instruction.representation};
  Ref ref = new_instruction(b, instruction, type);
  if (is_reachable(b)) append_to_block(b->graph, b->state.block, ref);
  return ref;
}

static Ref find_computed(const Builder *b, const Instruction *wanted) {
  // An instruction is newer than its operands.
  for (const Fact *entry = b->state.computed;
       entry && entry->ref > wanted->a && entry->ref > wanted->b; entry = entry->older) {
    const Instruction *old = instruction_at(b, entry->ref);
    if (old->op == wanted->op && old->a == wanted->a && old->b == wanted->b &&
        old->c == wanted->c && old->number == wanted->number)
      return entry->ref;
  }
  return NONE;
}

// The constant, if the value's type leaves it only one.
static Ref sharpen(Builder *b, Ref ref) {
  if (ref == NONE || is_constant(b, ref)) return ref;
  Type type = known_type(b, ref);
  if (type.kinds == KIND_NULL) return constant_value(b, VALUE_NULL);
  if (type.low != type.high) return ref;
  if (instruction_at(b, ref)->representation == BOOL) return constant_bool(b, type.low);
  return type.kinds == KIND_INT ? constant_word(b, type.low) : ref;
}

Ref compute(Builder *b, Instruction instruction) {
  if (instruction.op != OP_OVERFLOWED) instruction.a = sharpen(b, instruction.a);
  instruction.b = sharpen(b, instruction.b);
  normalize(b, &instruction);
  Ref ref = fold(b, &instruction);
  if (ref == NONE) ref = find_computed(b, &instruction);
  if (ref == NONE) {
    ref = append(b, instruction, result_type(b, &instruction));
    b->state.computed = add_fact(b, b->state.computed, ref, (Type){0});
  }
  // A checked operation's type holds only once its check has passed.
  bool is_checked = instruction.op >= OP_CHECKED_ADD && instruction.op <= OP_CHECKED_MULTIPLY;
  return is_checked ? ref : sharpen(b, ref);
}

Ref emit(Builder *b, Operation op, Ref left, Ref right) {
  return compute(b, (Instruction){.op = op, .a = left, .b = right});
}

Ref emit_with(Builder *b, Operation op, Ref left, int64_t constant) {
  return emit(b, op, left, constant_word(b, constant));
}

Ref emit_select(Builder *b, Ref condition, Ref if_true, Ref if_false) {
  return compute(b, (Instruction){.op = OP_SELECT, .a = condition, .b = if_true, .c = if_false});
}

Ref negation(Builder *b, Ref condition) {
  return emit(b, OP_NOT, condition, NONE);
}

Ref emit_call(Builder *b, Ref function, const Ref *arguments, int count, Type result) {
  Instruction call = {
      .op = OP_CALL, .a = function, .list = b->graph->lists.count, .list_size = count};
  for (int i = 0; i < count; i++)
    LIST_ADD(b->graph->lists, arguments[i]);
  return append(b, call, result);
}

static Ref constant(Builder *b, Representation representation, int64_t number, Type type) {
  FOR_EACH (ref, b->constants) {
    const Instruction *old = instruction_at(b, *ref);
    if (old->number == number && old->representation == representation &&
        info_of(b, *ref)->type.kinds == type.kinds)
      return *ref;
  }
  Ref ref = new_instruction(
      b, (Instruction){.op = OP_CONSTANT, .representation = representation, .number = number},
      type);
  LIST_ADD(b->constants, ref);
  return ref;
}

Ref constant_word(Builder *b, int64_t number) {
  return constant(b, WORD, number, int_type(number, number));
}

Ref constant_address(Builder *b, const void *address) {
  Ref ref = constant_word(b, (int64_t)address);
  info_of(b, ref)->is_address = true;
  return ref;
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
  if (is_int(value)) return constant_word(b, (int64_t)value);
  if (is_bool(value)) return constant_bool(b, value == VALUE_TRUE);
  return is_float(value) ? constant_float(b, as_float(value)) : constant_tagged(b, value);
}

bool is_constant(const Builder *b, Ref ref) {
  return instruction_at(b, ref)->op == OP_CONSTANT;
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

Ref convert(Builder *b, Ref ref, Representation representation) {
  if (representation == FLOAT) return as_double(b, ref);
  return representation == BOOL ? as_condition(b, ref) : as_word(b, ref);
}
