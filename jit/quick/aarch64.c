// The instructions of AArch64, with its standard calling convention. It needs nothing past ARMv8.0.
//
// Every instruction is 32 bits, and only loads and stores reach memory. So an operand that is on
// the stack, or a constant that does not fit in the instruction, first goes to a temporary
// register:
//
//   x0, d31    a first operand, and a result that is to be stored
//   x15, d30   a second operand, and a word on its way from one slot to another
//   x17        a third operand, or an address
//   x30        a number or an offset that is too large; the prologue has saved the return address
//
// x18 belongs to the platform, and x29 links the frames for profilers. The stack pointer must
// always be a multiple of 16. The frame, from the top down:
//
//   x30, x29 | preserved registers | padding | slots | scratch words | <- sp
#include "jit/quick/cpu.h"

#include <sys/param.h>

// Register 31 is the stack pointer in an address or an add_number(), and otherwise reads as zero.
enum { X0, X1, X2, X3, X4, X5, X15 = 15, X16, X17, X19 = 19, X29 = 29, X30, SP, ZERO = SP };
enum { D0 = FIRST_FLOAT_REGISTER, D1, D8 = D0 + 8, D30 = D0 + 30, D31 };
enum { FIRST = X0, SECOND = X15, THIRD = X17, OVERSIZED = X30 };
enum { INSTRUCTION_SIZE = 4, LOOP_ALIGNMENT = 16 };

#define REGISTERS(first, count) ((((Registers)1 << (count)) - 1) << (first))

const Cpu cpu = {
    .integers = REGISTERS(X1, 14) | REGISTERS(X16, 1) | REGISTERS(X19, 10),
    .floats = REGISTERS(D0, 30),
    .preserved = REGISTERS(X19, 10) | REGISTERS(D8, 8),
    .arguments = {X0, X1, X2, X3, X4, X5},
    .float_arguments = {D0, D1},
    .result = X0,
    .float_result = D0,
    .callee = X16, // Branch target identification lets a jump through it land on a function.
    .spare = THIRD,
};

// Encoding

// Each is an instruction with its operands left zero. The capitals are the assembler's names.
// clang-format off
typedef enum Opcode {
  ADD = 0x8b000000, SUB = 0xcb000000, ADDS = 0xab000000, SUBS = 0xeb000000,
  AND = 0x8a000000, ORR = 0xaa000000, EOR = 0xca000000, ANDS = 0xea000000,
  MADD = 0x9b000000, MSUB = 0x9b008000, MUL = 0x9b007c00, SMULH = 0x9b407c00,
  SDIV = 0x9ac00c00, UDIV = 0x9ac00800, UDIV_32 = 0x1ac00800,
  LSLV = 0x9ac02000, EXTR = 0x93c00000, CSEL = 0x9a800000, CSINC = 0x9a800400,
  MOVN = 0x92800000, MOVZ = 0xd2800000, MOVK = 0xf2800000,
  LDR = 0xf8400000, LDR_32 = 0xb8400000, LDR_8 = 0x38400000, STR = 0xf8000000, STR_32 = 0xb8000000,
  LDR_POOLED = 0x5c000000, PUSH_PAIR = 0xa9bf0000, POP_PAIR = 0xa8c10000,
  PUSH_FLOATS = 0x6dbf0000, POP_FLOATS = 0x6cc10000,
  FADD = 0x1e602800, FSUB = 0x1e603800, FMUL = 0x1e600800, FDIV = 0x1e601800,
  FNEG = 0x1e614000, FABS = 0x1e60c000, FSQRT = 0x1e61c000, FCMP = 0x1e602000,
  SCVTF = 0x9e620000, FCVTZS = 0x9e780000, FMOV = 0x1e604000, FMOV_NUMBER = 0x1e601000,
  BITS_TO_FLOAT = 0x9e670000, BITS_FROM_FLOAT = 0x9e660000,
  B = 0x14000000, BL = 0x94000000, B_IF = 0x54000000, CBZ = 0xb4000000, TBZ = 0x36000000,
  BR = 0xd61f0000, BLR = 0xd63f0000, RET = 0xd65f03c0, NOP = 0xd503201f,
} Opcode;

// Flipping the lowest bit negates one.
typedef enum Condition {
  EQUAL = 0, NOT_EQUAL = 1, BELOW = 3, NEGATIVE = 4, OVERFLOW = 6, ABOVE = 8, BELOW_OR_EQUAL = 9,
  LESS = 11, GREATER = 12,
} Condition;
// clang-format on

// What is done to the second operand of ADD to ANDS, with a count in bits 10 to 15.
typedef enum Shift { LSL = 0 << 22, LSR = 1 << 22, ASR = 2 << 22 } Shift;

// Whether the number fits in a signed field.
static bool fits(int64_t number, int bits) {
  return number >> (bits - 1) == 0 || number >> (bits - 1) == -1;
}

static uint32_t low_bits(int64_t number, int bits) {
  return (uint32_t)number & ((1U << bits) - 1);
}

// Most instructions have a destination and two sources, in the same three fields.
static void encode(Emitter *e, uint32_t opcode, Place to, Place left, Place right) {
  put_32(e, opcode | low_bits(right, 5) << 16 | low_bits(left, 5) << 5 | low_bits(to, 5));
}

static void encode_shifted(Emitter *e, Opcode opcode, Place to, Place left, Place right,
                           Shift shift, int64_t count) {
  encode(e, opcode | shift | low_bits(count, 6) << 10, to, left, right);
}

static uint64_t rotated_right(uint64_t bits, int count) {
  return bits >> (count & 63) | bits << (-count & 63);
}

// A logical instruction can hold a mask that repeats one run of ones every 2, 4, ... or 64 bits,
// such as 0x0ff00ff00ff00ff0. Returns the fields for its period, rotation and length, or else -1.
static int mask_fields(uint64_t mask) {
  if (mask == 0 || mask == UINT64_MAX) return -1;
  int period = 64;
  while (period > 2 && mask == rotated_right(mask, period / 2))
    period /= 2;
  int start = __builtin_ctzll(mask & ~rotated_right(mask, -1));
  uint64_t run = rotated_right(mask, start) & UINT64_MAX >> (64 - period);
  if (run & (run + 1)) return -1;
  int period_and_length = (-2 * period | (__builtin_popcountll(run) - 1)) & 63;
  return (period == 64) << 22 | (-start & (period - 1)) << 16 | period_and_length << 10;
}

// AND to ANDS, with a number for the second operand.
static void apply_mask(Emitter *e, Opcode opcode, Place to, Place from, int64_t mask) {
  enum { TO_MASK_FORM = 0x18000000 };
  int fields = mask_fields((uint64_t)mask);
  if (fields >= 0) return encode(e, (opcode ^ TO_MASK_FORM) | (uint32_t)fields, to, from, 0);
  cpu_set(e, OVERSIZED, mask);
  encode(e, opcode, to, from, OVERSIZED);
}

// ADD to SUBS, likewise. They hold 12 bits, which may be shifted left by 12.
static void add_number(Emitter *e, Opcode opcode, Place to, Place from, int64_t number) {
  enum { TO_NUMBER_FORM = 0x1a000000, TIMES_4096 = 1 << 22, FORM_FOR_SP = 0x206000 };
  uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
  uint32_t form = opcode ^ TO_NUMBER_FORM ^ (number < 0 ? ADD ^ SUB : 0);
  if (!(size & ~0xfffUL)) return encode(e, form | size << 10, to, from, 0);
  if (!(size & ~0xfff000UL)) return encode(e, form | TIMES_4096 | size >> 12 << 10, to, from, 0);
  cpu_set(e, OVERSIZED, number);
  encode(e, opcode | FORM_FOR_SP, to, from, OVERSIZED);
}

typedef struct Memory {
  Place base;
  int64_t offset;
} Memory;

// A load or a store holds an offset of 9 bits, or of 12 bits in units of its own size.
static void transfer(Emitter *e, Opcode opcode, Place reg, Memory address) {
  enum { FOR_FLOAT = 1 << 26, SCALED = 1 << 24, INDEXED = 0x206800 };
  uint32_t form = opcode | (is_float_register(reg) ? FOR_FLOAT : 0);
  int64_t size = 1 << (opcode >> 30), offset = address.offset;
  if (offset >= 0 && offset % size == 0 && offset / size < 1 << 12) {
    encode(e, form | SCALED | low_bits(offset / size, 12) << 10, reg, address.base, 0);
  } else if (fits(offset, 9)) {
    encode(e, form | low_bits(offset, 9) << 12, reg, address.base, 0);
  } else {
    cpu_set(e, OVERSIZED, offset);
    encode(e, form | INDEXED, reg, address.base, OVERSIZED);
  }
}

// Loads or stores a word, and then moves the base on by the offset.
static void transfer_and_advance(Emitter *e, Opcode opcode, Place reg, Memory address) {
  enum { POST_INDEXED = 0x400 };
  encode(e, opcode | POST_INDEXED | low_bits(address.offset, 9) << 12, reg, address.base, 0);
}

// Jumps. B reaches 128 MB, a conditional jump or a load from the pool 1 MB, and TBZ only 32 KB.

// B_IF, CBZ or TBZ, with all its operands but the distance.
typedef uint32_t Jump;

static Jump negated(Jump jump) {
  return jump ^ (jump >> 24 == B_IF >> 24 ? 1 : 1 << 24);
}

static void put_with_label(Emitter *e, uint32_t instruction, CodeLabel *label) {
  put_32(e, instruction);
  refer_to(e, label);
}

void cpu_jump(Emitter *e, CodeLabel *label) {
  put_with_label(e, B, label);
}

static void jump_on(Emitter *e, Jump jump, CodeLabel *label) {
  if (e->code_size != LARGE_CODE) return put_with_label(e, jump, label);
  put_32(e, negated(jump) | 2 << 5); // Over the next instruction.
  cpu_jump(e, label);
}

bool cpu_link(uint8_t *end_of_reference, int distance) {
  uint32_t instruction;
  memcpy(&instruction, end_of_reference - INSTRUCTION_SIZE, INSTRUCTION_SIZE);
  bool is_b = (instruction & 0x7c000000) == B, is_tbz = (instruction & 0x7e000000) == TBZ;
  int bits = is_b ? 26 : is_tbz ? 14 : 19, steps = distance / INSTRUCTION_SIZE + 1;
  instruction |= low_bits(steps, bits) << (is_b ? 0 : 5);
  memcpy(end_of_reference - INSTRUCTION_SIZE, &instruction, INSTRUCTION_SIZE);
  return fits(steps, bits);
}

void cpu_align(Emitter *e) {
  while ((e->next - e->bytes) % LOOP_ALIGNMENT)
    put_32(e, NOP);
}

// Places

static int nonzero_quarters(uint64_t bits) {
  return !!(uint16_t)bits + !!(uint16_t)(bits >> 16) + !!(uint16_t)(bits >> 32) + !!(bits >> 48);
}

// MOVZ sets 16 bits and clears the rest, MOVN sets the rest, and each MOVK fills in 16 more.
static void set_integer(Emitter *e, Place reg, uint64_t bits) {
  bool starts_with_ones = nonzero_quarters(~bits) < nonzero_quarters(bits);
  uint64_t wrong = starts_with_ones ? ~bits : bits;
  if (nonzero_quarters(wrong) > 1 && mask_fields(bits) >= 0)
    return apply_mask(e, ORR, reg, ZERO, (int64_t)bits);
  Opcode opcode = starts_with_ones ? MOVN : MOVZ;
  do {
    uint32_t quarter = wrong ? __builtin_ctzll(wrong) / 16 : 0;
    uint32_t part = (uint16_t)((opcode == MOVN ? ~bits : bits) >> 16 * quarter);
    encode(e, opcode | quarter << 21 | part << 5, reg, 0, 0);
    wrong &= ~(0xffffUL << 16 * quarter);
    opcode = MOVK;
  } while (wrong);
}

// FMOV holds a sign, three bits of exponent and four of fraction: floats such as 0.5, 2 and 10.
static void set_float(Emitter *e, Place reg, uint64_t bits) {
  uint64_t exponent_top = bits >> 54 & 0x1ff;
  if (!bits) {
    encode(e, BITS_TO_FLOAT, reg, ZERO, 0);
  } else if (!(bits << 16) && (exponent_top == 0x100 || exponent_top == 0xff)) {
    encode(e, FMOV_NUMBER | ((bits >> 56 & 0x80) | (bits >> 48 & 0x7f)) << 13, reg, 0, 0);
  } else if (e->code_size != LARGE_CODE) {
    put_with_label(e, LDR_POOLED | low_bits(reg, 5), pooled(e, (int64_t)bits));
  } else {
    set_integer(e, OVERSIZED, bits);
    encode(e, BITS_TO_FLOAT, reg, OVERSIZED, 0);
  }
}

static Memory address_of(const Emitter *e, Place slot) {
  return (Memory){SP, slot_offset(e, slot)};
}

void cpu_set(Emitter *e, Place to, int64_t number) {
  if (is_float_register(to)) return set_float(e, to, (uint64_t)number);
  if (is_register(to)) return set_integer(e, to, (uint64_t)number);
  if (number) set_integer(e, SECOND, (uint64_t)number);
  transfer(e, STR, number ? SECOND : ZERO, address_of(e, to));
}

// A register that holds what is at the place: the place itself, or else the temporary.
static Place loaded(Emitter *e, Place place, Place temporary) {
  if (is_register(place)) return place;
  cpu_move(e, temporary, place);
  return temporary;
}

static Place loaded_or_zero(Emitter *e, Place place, Place temporary) {
  return place < 0 && !number_at(e, place) ? ZERO : loaded(e, place, temporary);
}

void cpu_move(Emitter *e, Place to, Place from) {
  if (to == from || to == NOWHERE) return;
  if (from < 0) return cpu_set(e, to, number_at(e, from));
  if (!is_register(to)) return transfer(e, STR, loaded(e, from, SECOND), address_of(e, to));
  if (!is_register(from)) return transfer(e, LDR, to, address_of(e, from));
  if (is_float_register(to))
    encode(e, is_float_register(from) ? FMOV : BITS_TO_FLOAT, to, from, 0);
  else if (is_float_register(from))
    encode(e, BITS_FROM_FLOAT, to, from, 0);
  else
    encode(e, ORR, to, ZERO, from);
}

// Operands

static bool is_number(const Quick *q, Ref ref) {
  return instruction_of(q, ref)->op == OP_CONSTANT;
}

static bool is_zero(const Quick *q, Ref ref) {
  return is_number(q, ref) && !instruction_of(q, ref)->number;
}

static bool is_one_bit(int64_t number) {
  return __builtin_popcountll((uint64_t)number) == 1;
}

static Place first_operand(Emitter *e, Ref ref) {
  return loaded(e, place_of(e, ref), at(e, ref)->representation == FLOAT ? D31 : FIRST);
}

static Place second_operand(Emitter *e, Ref ref) {
  return loaded(e, place_of(e, ref), at(e, ref)->representation == FLOAT ? D30 : SECOND);
}

// It may be an operand's register too, so it is written only once they have all been read.
static Place result_register(const Emitter *e, Ref ref) {
  if (is_register(place_of(e, ref))) return place_of(e, ref);
  return at(e, ref)->representation == FLOAT ? D31 : FIRST;
}

// Leaves to the offset what a word's load can hold, which may save a MOVK.
static Memory absolute(Emitter *e, int64_t address) {
  int64_t offset = address & 0x8000 ? 0 : address & 0x7ff8;
  cpu_set(e, THIRD, address - offset);
  return (Memory){THIRD, offset};
}

// What a load or a store refers to. It leaves the first temporary alone.
static Memory accessed(Emitter *e, const Instruction *access) {
  bool has_index = access->b != NONE && !is_number(e->q, access->b);
  uint64_t offset = (uint64_t)access->number;
  if (access->b != NONE && !has_index) offset += 4 * (uint64_t)at(e, access->b)->number;
  if (!has_index && is_number(e->q, access->a))
    return absolute(e, (int64_t)((uint64_t)at(e, access->a)->number + offset));
  Place base = loaded(e, place_of(e, access->a), THIRD);
  if (has_index) encode_shifted(e, ADD, THIRD, base, second_operand(e, access->b), LSL, 2);
  return (Memory){has_index ? THIRD : base, (int64_t)offset};
}

// Folding

static Shift shift_of(Operation op) {
  return op == OP_SHIFT_RIGHT ? ASR : op == OP_SHIFT_RIGHT_UNSIGNED ? LSR : LSL;
}

// The count of a shift by a constant, or of a multiplication that amounts to one. Otherwise -1.
static int shift_count(const Quick *q, const Instruction *value) {
  if (!is_number(q, value->b)) return -1;
  int64_t number = instruction_of(q, value->b)->number;
  switch (value->op) {
  case OP_MULTIPLY: return is_one_bit(number) ? __builtin_ctzll((uint64_t)number) : -1;
  case OP_SHIFT_LEFT:
  case OP_SHIFT_RIGHT:
  case OP_SHIFT_RIGHT_UNSIGNED: return (int)(number & 63);
  default: return -1;
  }
}

// Any of ADD to EOR can shift its second operand, and ADD and SUB can multiply it.
static bool suits_second_operand(const Quick *q, Operation user, Ref ref) {
  const Instruction *value = instruction_of(q, ref);
  return shift_count(q, value) >= 0 ||
         (value->op == OP_MULTIPLY && (user == OP_ADD || user == OP_SUBTRACT));
}

bool cpu_can_fold(const Quick *q, Ref user_ref, Ref ref) {
  const Instruction *user = instruction_of(q, user_ref), *value = instruction_of(q, ref);
  switch (user->op) {
  case OP_EQUAL: return value->op == OP_AND && is_number(q, value->b) && is_zero(q, user->b);
  case OP_ADD:
  case OP_SUBTRACT:
  case OP_AND:
  case OP_OR:
  case OP_XOR: {
    bool can_swap = user->op != OP_SUBTRACT && !is_number(q, user->b) &&
                    !suits_second_operand(q, user->op, user->b);
    return (ref == user->b || can_swap) && suits_second_operand(q, user->op, ref);
  }
  default: return false;
  }
}

Registers cpu_clobbers(const Instruction *instruction) {
  (void)instruction;
  return 0;
}

// Conditions

// Leaves the value, less its tag, in the second temporary, unless the tag is 0.
static Condition test_tag(Emitter *e, Place reg, int64_t tag, int64_t mask) {
  if (tag) add_number(e, SUB, SECOND, reg, tag);
  apply_mask(e, ANDS, ZERO, tag ? SECOND : reg, mask);
  return EQUAL;
}

static Jump if_bit_is_clear(Emitter *e, Place reg, int bit) {
  if (e->code_size != SMALL_CODE) return B_IF | test_tag(e, reg, 0, (int64_t)(1UL << bit));
  return TBZ | low_bits(bit >> 5, 1) << 31 | low_bits(bit, 5) << 19 | reg;
}

static void take_slow_path_if(Emitter *e, Jump jump, Ref ref) {
  CodeLabel *resume;
  jump_on(e, jump, slow_path(e, ref, &resume));
  bind_label(e, resume);
}

// FCMP sets the flags for NaN so that none of these conditions holds.
static Condition compare_floats(Emitter *e, const Instruction *comparison, Condition condition) {
  enum { WITH_ZERO = 8 };
  Place left = first_operand(e, comparison->a);
  if (is_zero(e->q, comparison->b))
    encode(e, FCMP | WITH_ZERO, 0, left, 0);
  else
    encode(e, FCMP, 0, left, second_operand(e, comparison->b));
  return condition;
}

// `turned` is the condition for when the operands have changed places.
static Condition compare_words(Emitter *e, Ref left, Ref right, Condition plain, Condition turned) {
  if (is_number(e->q, left) && !is_number(e->q, right))
    return compare_words(e, right, left, turned, plain);
  Place reg = first_operand(e, left);
  if (is_number(e->q, right))
    add_number(e, SUBS, ZERO, reg, at(e, right)->number);
  else
    encode(e, SUBS, ZERO, reg, second_operand(e, right));
  return plain;
}

static Condition test(Emitter *e, Ref ref);

// Sets the flags, and returns the condition that then stands for true.
static Condition compare(Emitter *e, Ref ref) {
  const Instruction *comparison = at(e, ref);
  Ref a = comparison->a, b = comparison->b;
  switch (comparison->op) {
  case OP_OVERFLOWED: return at(e, a)->op == OP_CHECKED_MULTIPLY ? NOT_EQUAL : OVERFLOW;
  case OP_NOT: return test(e, a) ^ 1;
  case OP_HAS_TAG:
    return test_tag(e, first_operand(e, a), at(e, b)->number, at(e, comparison->c)->number);
  case OP_IS_FLOAT:
    take_slow_path_if(e, negated(B_IF | test_tag(e, first_operand(e, a), TAG_FLOAT, 3)), ref);
    return EQUAL;
  case OP_FLOAT_EQUAL: return compare_floats(e, comparison, EQUAL);
  case OP_FLOAT_LESS: return compare_floats(e, comparison, NEGATIVE);
  case OP_FLOAT_LESS_EQUAL: return compare_floats(e, comparison, BELOW_OR_EQUAL);
  case OP_LESS: return compare_words(e, a, b, LESS, GREATER);
  case OP_BELOW: return compare_words(e, a, b, BELOW, ABOVE);
  default:
    if (!is_folded(e, a)) return compare_words(e, a, b, EQUAL, EQUAL);
    return test_tag(e, first_operand(e, at(e, a)->a), 0, at(e, at(e, a)->b)->number);
  }
}

static Condition test(Emitter *e, Ref ref) {
  if (is_folded(e, ref)) return compare(e, ref);
  add_number(e, SUBS, ZERO, first_operand(e, ref), 0);
  return NOT_EQUAL;
}

static Jump if_bits_are_clear(Emitter *e, Ref ref, Ref mask) {
  Place reg = first_operand(e, ref);
  int64_t bits = at(e, mask)->number;
  if (is_one_bit(bits)) return if_bit_is_clear(e, reg, __builtin_ctzll((uint64_t)bits));
  return B_IF | test_tag(e, reg, 0, bits);
}

// A jump can test by itself for zero, or for one bit, such as a small integer's tag or a sign.
static Jump if_true(Emitter *e, Ref ref) {
  if (!is_folded(e, ref)) return negated(CBZ | first_operand(e, ref));
  const Instruction *condition = at(e, ref);
  Ref a = condition->a;
  if (condition->op == OP_NOT) return negated(if_true(e, a));
  if (is_zero(e->q, condition->b)) {
    switch (condition->op) {
    case OP_HAS_TAG: return if_bits_are_clear(e, a, condition->c);
    case OP_LESS: return negated(if_bit_is_clear(e, first_operand(e, a), 63));
    case OP_EQUAL:
      if (is_folded(e, a)) return if_bits_are_clear(e, at(e, a)->a, at(e, a)->b);
      return CBZ | first_operand(e, a);
    default: break;
    }
  }
  return B_IF | compare(e, ref);
}

void cpu_jump_if(Emitter *e, Ref condition, bool truth, CodeLabel *label) {
  Jump jump = if_true(e, condition);
  jump_on(e, truth ? jump : negated(jump), label);
}

void cpu_jump_if_zero(Emitter *e, Place reg, CodeLabel *label) {
  jump_on(e, CBZ | reg, label);
}

void cpu_jump_unless_cell(Emitter *e, Place place, CodeLabel *label) {
  jump_on(e, negated(B_IF | test_tag(e, loaded(e, place, FIRST), TAG_CELL, 7)), label);
}

// Instructions. Each leaves its result in `to`.

static void unary(Emitter *e, Opcode opcode, Place to, Ref operand) {
  encode(e, opcode, to, first_operand(e, operand), 0);
}

static void binary(Emitter *e, uint32_t opcode, Place to, Ref left, Ref right) {
  Place reg = first_operand(e, left);
  encode(e, opcode, to, reg, second_operand(e, right));
}

static void operate_on_folded(Emitter *e, Opcode opcode, Place to, Place left, Ref right) {
  const Instruction *folded = at(e, right);
  Place operand = second_operand(e, folded->a);
  int count = shift_count(e->q, folded);
  if (count >= 0) return encode_shifted(e, opcode, to, left, operand, shift_of(folded->op), count);
  Place factor = loaded(e, place_of(e, folded->b), THIRD);
  encode(e, (opcode == ADD ? MADD : MSUB) | left << 10, to, operand, factor);
}

// ADD to EOR. Only the second operand can be a number or be folded.
static void operate(Emitter *e, Opcode opcode, Place to, Ref left, Ref right) {
  bool subtracts = opcode == SUB || opcode == SUBS, adds = opcode == ADD || opcode == ADDS;
  bool is_right_plain = !is_folded(e, right) && !is_number(e->q, right);
  if (!subtracts && is_right_plain && (is_folded(e, left) || is_number(e->q, left)))
    return operate(e, opcode, to, right, left);
  if (is_right_plain) return binary(e, opcode, to, left, right);
  Place reg = first_operand(e, left);
  if (is_folded(e, right)) return operate_on_folded(e, opcode, to, reg, right);
  (adds || subtracts ? add_number : apply_mask)(e, opcode, to, reg, at(e, right)->number);
}

static void shift(Emitter *e, Place to, const Instruction *instruction) {
  Shift kind = shift_of(instruction->op);
  int count = shift_count(e->q, instruction);
  if (count < 0) return binary(e, LSLV | kind >> 22 << 10, to, instruction->a, instruction->b);
  encode_shifted(e, ORR, to, ZERO, first_operand(e, instruction->a), kind, count);
}

static void multiply(Emitter *e, Place to, const Instruction *product) {
  if (shift_count(e->q, product) >= 0) return shift(e, to, product);
  int64_t factor = is_number(e->q, product->b) ? at(e, product->b)->number : 0;
  if (factor <= 0 || !is_one_bit(factor - 1)) return binary(e, MUL, to, product->a, product->b);
  Place reg = first_operand(e, product->a);
  encode_shifted(e, ADD, to, reg, reg, LSL, __builtin_ctzll((uint64_t)factor - 1));
}

// MUL sets no flags. The product fits if its upper half is only copies of the lower half's sign.
static void multiply_checked(Emitter *e, Place to, const Instruction *product) {
  Place left = first_operand(e, product->a), right = second_operand(e, product->b);
  encode(e, SMULH, THIRD, left, right);
  encode(e, MUL, to, left, right);
  encode_shifted(e, SUBS, ZERO, THIRD, to, ASR, 63);
}

static void choose(Emitter *e, Place to, const Instruction *select) {
  Condition condition = test(e, select->a);
  Place chosen = loaded_or_zero(e, place_of(e, select->b), FIRST);
  encode(e, CSEL | condition << 12, to, chosen, loaded_or_zero(e, place_of(e, select->c), SECOND));
}

static void tag_bool(Emitter *e, Place to, Ref truth) {
  cpu_set(e, SECOND, VALUE_FALSE);
  encode_shifted(e, ADD, to, SECOND, first_operand(e, truth), LSL, 3);
}

static Place tag_float(Emitter *e, Ref ref) {
  cpu_move(e, X0, place_of(e, at(e, ref)->a));
  add_number(e, ADD, X0, X0, FLOAT_BIAS);
  encode(e, EXTR | (64 - FLOAT_ROTATION) << 10, X0, X0, X0);
  take_slow_path_if(e, negated(B_IF | test_tag(e, X0, TAG_FLOAT, 3)), ref);
  return X0;
}

static Place untag_float_value(Emitter *e, Ref ref) {
  CodeLabel *resume;
  cpu_move(e, X0, place_of(e, at(e, ref)->a));
  Jump if_boxed = negated(if_bit_is_clear(e, X0, __builtin_ctz(TAG_CELL ^ TAG_FLOAT)));
  jump_on(e, if_boxed, slow_path(e, ref, &resume));
  encode(e, EXTR | FLOAT_ROTATION << 10, X0, X0, X0);
  add_number(e, SUB, X0, X0, FLOAT_BIAS);
  bind_label(e, resume);
  return X0;
}

void cpu_look_in_box(Emitter *e, Operation op, CodeLabel *resume) {
  if (op == OP_UNTAG_FLOAT) {
    transfer(e, LDR, X0, (Memory){X0, offsetof(BoxedFloat, number) - TAG_CELL});
  } else {
    jump_on(e, negated(B_IF | test_tag(e, SECOND, TAG_CELL - TAG_FLOAT, 7)), resume);
    transfer(e, LDR_32, SECOND, (Memory){SECOND, 0});
    add_number(e, SUBS, ZERO, SECOND, SHAPE_BOXED_FLOAT);
  }
  cpu_jump(e, resume);
}

// Bumps the pointer of a FreeRun. The slow path destroys the temporary with the run's address.
static void allocate_cell(Emitter *e, Place to, Ref ref) {
  _Static_assert(offsetof(FreeRun, next) == 0, "a run starts with its pointer");
  int64_t address = at(e, at(e, ref)->a)->number;
  Memory run = absolute(e, address);
  transfer(e, LDR, X0, run);
  transfer(e, LDR, SECOND, (Memory){run.base, run.offset + (int64_t)offsetof(FreeRun, limit)});
  encode(e, SUBS, ZERO, X0, SECOND);
  take_slow_path_if(e, B_IF | EQUAL, ref);
  add_number(e, ADD, SECOND, X0, at(e, ref)->number);
  transfer(e, STR, SECOND, absolute(e, address));
  add_number(e, ADD, to, X0, TAG_CELL);
}

Place cpu_compute(Emitter *e, Ref ref) {
  const Instruction *instruction = at(e, ref);
  Ref a = instruction->a, b = instruction->b;
  Place to = result_register(e, ref);
  switch (instruction->op) {
  case OP_ADD: operate(e, ADD, to, a, b); break;
  case OP_SUBTRACT: operate(e, SUB, to, a, b); break;
  case OP_MULTIPLY: multiply(e, to, instruction); break;
  case OP_CHECKED_ADD: operate(e, ADDS, to, a, b); break;
  case OP_CHECKED_SUBTRACT: operate(e, SUBS, to, a, b); break;
  case OP_CHECKED_MULTIPLY: multiply_checked(e, to, instruction); break;
  case OP_DIVIDE: binary(e, SDIV, to, a, b); break;
  case OP_DIVIDE_UNSIGNED: binary(e, UDIV, to, a, b); break;
  case OP_DIVIDE_32: binary(e, UDIV_32, to, a, b); break;
  case OP_AND: operate(e, AND, to, a, b); break;
  case OP_OR:
  case OP_EITHER: operate(e, ORR, to, a, b); break;
  case OP_XOR: operate(e, EOR, to, a, b); break;
  case OP_SHIFT_LEFT:
  case OP_SHIFT_RIGHT:
  case OP_SHIFT_RIGHT_UNSIGNED: shift(e, to, instruction); break;
  case OP_SELECT: choose(e, to, instruction); break;
  case OP_FLOAT_ADD: binary(e, FADD, to, a, b); break;
  case OP_FLOAT_SUBTRACT: binary(e, FSUB, to, a, b); break;
  case OP_FLOAT_MULTIPLY: binary(e, FMUL, to, a, b); break;
  case OP_FLOAT_DIVIDE: binary(e, FDIV, to, a, b); break;
  case OP_FLOAT_NEGATE: unary(e, FNEG, to, a); break;
  case OP_FLOAT_ABS: unary(e, FABS, to, a); break;
  case OP_FLOAT_SQRT: unary(e, FSQRT, to, a); break;
  case OP_TO_FLOAT: unary(e, SCVTF, to, a); break;
  case OP_TRUNCATE: unary(e, FCVTZS, to, a); break;
  case OP_TAG_BOOL: tag_bool(e, to, a); break;
  case OP_TAG_FLOAT: return tag_float(e, ref);
  case OP_UNTAG_FLOAT: return untag_float_value(e, ref);
  case OP_LOAD:
  case OP_LOAD_FLOAT: transfer(e, LDR, to, accessed(e, instruction)); break;
  case OP_LOAD_32: transfer(e, LDR_32, to, accessed(e, instruction)); break;
  case OP_LOAD_8: transfer(e, LDR_8, to, accessed(e, instruction)); break;
  case OP_ALLOCATE: allocate_cell(e, to, ref); break;
  case OP_SCRATCH:
  case OP_STACK_POINTER: add_number(e, ADD, to, SP, 0); break;
  default:
    encode(e, CSINC | (compare(e, ref) ^ 1) << 12, to, ZERO, ZERO); // A condition, as 0 or 1.
  }
  return to;
}

void cpu_store(Emitter *e, const Instruction *access) {
  Memory address = accessed(e, access);
  Place stored = X0;
  if (access->op == OP_COUNT_UP) {
    transfer(e, LDR, X0, address);
    if (is_number(e->q, access->c))
      add_number(e, ADD, X0, X0, at(e, access->c)->number);
    else
      encode(e, ADD, X0, X0, second_operand(e, access->c));
  } else {
    stored = loaded_or_zero(e, place_of(e, access->c), FIRST);
  }
  transfer(e, access->op == OP_STORE_32 ? STR_32 : STR, stored, address);
}

void cpu_barrier(Emitter *e, Ref ref) {
  transfer(e, LDR, X0, (Memory){first_operand(e, at(e, ref)->a), -TAG_CELL});
  take_slow_path_if(e, negated(if_bit_is_clear(e, X0, __builtin_ctzll(NEEDS_BARRIER))), ref);
}

// Frames and calls

static void move_stack_pointer(Emitter *e, int bytes) {
  if (bytes) add_number(e, ADD, SP, SP, bytes);
}

static void transfer_pair(Emitter *e, Opcode opcode, Place lower, Place upper) {
  encode(e, opcode | low_bits(upper, 5) << 10, lower, SP, 0);
}

// Registers go on the stack in pairs of one kind, so a filler joins an odd number of them. Returns
// the length of the list.
static int list_in_pairs(Registers registers, Place *list) {
  if (__builtin_parityll(registers & ~cpu.floats)) registers |= register_bit(ZERO);
  if (__builtin_parityll(registers & cpu.floats)) registers |= register_bit(D31);
  int count = 0;
  for (; registers; registers &= registers - 1)
    list[count++] = __builtin_ctzll(registers);
  return count;
}

// Returns the bytes that they take.
static int push_registers(Emitter *e, Registers registers) {
  Place list[FIRST_SLOT];
  int count = list_in_pairs(registers, list);
  for (int i = 0; i + 1 < count; i += 2)
    transfer_pair(e, is_float_register(list[i]) ? PUSH_FLOATS : PUSH_PAIR, list[i], list[i + 1]);
  return count * WORD_SIZE;
}

static void pop_registers(Emitter *e, Registers registers) {
  Place list[FIRST_SLOT];
  for (int i = list_in_pairs(registers, list) - 2; i >= 0; i -= 2)
    transfer_pair(e, is_float_register(list[i]) ? POP_FLOATS : POP_PAIR, list[i], list[i + 1]);
}

void cpu_enter(Emitter *e) {
  transfer_pair(e, PUSH_PAIR, X29, X30);
  add_number(e, ADD, X29, SP, 0);
  push_registers(e, e->q->used & cpu.preserved);
  e->frame_size = roundup(locals_size(e), STACK_ALIGNMENT);
  move_stack_pointer(e, -e->frame_size);
}

void cpu_leave(Emitter *e, Place destination) {
  move_stack_pointer(e, e->frame_size);
  pop_registers(e, e->q->used & cpu.preserved);
  transfer_pair(e, POP_PAIR, X29, X30);
  destination == NOWHERE ? put_32(e, RET) : encode(e, BR, 0, destination, 0);
}

void cpu_save(Emitter *e, Registers registers) {
  e->pushed = push_registers(e, registers);
}

void cpu_restore(Emitter *e, Registers registers) {
  pop_registers(e, registers);
  e->pushed = 0;
}

void cpu_call(Emitter *e, CodeLabel *label) {
  label ? put_with_label(e, BL, label) : encode(e, BLR, 0, cpu.callee, 0);
}

// Each word takes up a pair, which keeps the stack aligned.
void cpu_push(Emitter *e, Place place) {
  Place reg = loaded_or_zero(e, place, SECOND);
  transfer_pair(e, is_float_register(reg) ? PUSH_FLOATS : PUSH_PAIR, reg, reg);
  e->pushed += STACK_ALIGNMENT;
}

void cpu_jump_with_pushed(Emitter *e, CodeLabel *label) {
  cpu_set(e, THIRD, e->pushed / STACK_ALIGNMENT);
  cpu_jump(e, label);
  e->pushed = 0;
}

void cpu_copy_pushed(Emitter *e) {
  cpu_move(e, SECOND, X0);
  put_32(e, CBZ | 5 << 5 | THIRD); // Over the loop.
  transfer_and_advance(e, LDR, X30, (Memory){SP, STACK_ALIGNMENT});
  transfer_and_advance(e, STR, X30, (Memory){SECOND, WORD_SIZE});
  add_number(e, SUB, THIRD, THIRD, 1);
  put_32(e, negated(CBZ) | low_bits(-3, 19) << 5 | THIRD); // Back to its load.
}

// Counting

void cpu_count_call(Emitter *e, CodeLabel *label) {
  Memory countdown = absolute(e, (int64_t)&e->q->heat->countdown);
  transfer(e, LDR, SECOND, countdown);
  add_number(e, SUBS, SECOND, SECOND, 1);
  transfer(e, STR, SECOND, countdown);
  jump_on(e, B_IF | NEGATIVE, label);
}

void cpu_count_iteration(Emitter *e, CodeLabel *label) {
  Place fuel = loaded(e, e->q->fuel, SECOND);
  add_number(e, SUBS, fuel, fuel, 1);
  cpu_move(e, e->q->fuel, fuel);
  if (label) jump_on(e, B_IF | NEGATIVE, label);
}

void cpu_report_fuel(Emitter *e, int32_t full) {
  Memory countdown = absolute(e, (int64_t)&e->q->heat->countdown);
  transfer(e, LDR, X1, countdown);
  encode(e, ADD, X1, X1, loaded(e, e->q->fuel, SECOND));
  add_number(e, SUB, X1, X1, full);
  transfer(e, STR, X1, countdown);
}
