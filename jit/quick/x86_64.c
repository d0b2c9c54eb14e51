// The instructions of x86-64, with the System V calling convention. It needs nothing past SSE2.
//
// No value lives in rax, rcx or xmm15. An operand or a result that is on the stack passes through
// rax or xmm15, and an address or a shift's count through rcx. The frame, from the top down:
//
//   return address | preserved registers | padding | slots | scratch words | <- rsp
#include "jit/quick/cpu.h"

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };
enum { XMM0 = FIRST_FLOAT_REGISTER, XMM1, XMM15 = XMM0 + 15 };
enum { LOOP_ALIGNMENT = 32 };

const Cpu cpu = {
    .integers = 0xffff & ~(1 << RAX | 1 << RCX | 1 << RSP),
    .floats = (Registers)0x7fff << XMM0,
    .preserved = 1 << RBX | 1 << RBP | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15,
    .arguments = {RDI, RSI, RDX, RCX, R8, R9},
    .float_arguments = {XMM0, XMM1},
    .result = RAX,
    .float_result = XMM0,
    .callee = R11,
    .spare = RAX,
};

// Encoding

// An opcode's last byte is at the bottom, then any 0x0f, then any prefix. A digit is what stands in
// the register field of an instruction that has only one operand.
#define DIGIT(digit) ((digit) << 25)
enum { WIDE = 1 << 24 };
// clang-format off
typedef enum Opcode {
  ADD = WIDE | 0x03, OR = WIDE | 0x0b, AND = WIDE | 0x23, SUB = WIDE | 0x2b, XOR = WIDE | 0x33,
  CMP = WIDE | 0x3b, ADD_TO = WIDE | 0x01, CMP_TO = WIDE | 0x39, TEST_8 = 0x84,
  TEST_BYTE = 0xf6, TEST_NUMBER = WIDE | 0xf7,
  XOR_32 = 0x33, WITH_BYTE = WIDE | 0x83, WITH_NUMBER = WIDE | 0x81,
  LOAD = WIDE | 0x8b, LOAD_32 = 0x8b, LOAD_8 = 0x0fb6, LEA = WIDE | 0x8d,
  STORE = WIDE | 0x89, STORE_NUMBER = WIDE | 0xc7,
  IMUL = WIDE | 0x0faf, IMUL_NUMBER = WIDE | 0x69,
  MUL_WIDE = WIDE | 0xf7 | DIGIT(4), IMUL_WIDE = WIDE | 0xf7 | DIGIT(5),
  DIV = WIDE | 0xf7 | DIGIT(6), IDIV = WIDE | 0xf7 | DIGIT(7),
  ROL = WIDE | 0xc1, ROR = ROL | DIGIT(1), SHL = ROL | DIGIT(4), SHR = ROL | DIGIT(5),
  SAR = ROL | DIGIT(7), BY_CL = 0xd3 - 0xc1,
  SET = 0x0f90, CMOV = WIDE | 0x0f40,
  CALL = 0xff | DIGIT(2), JUMP = 0xff | DIGIT(4), PUSH = 0xff | DIGIT(6),
  MOVAPS = 0x0f28, ANDPS = 0x0f54, XORPS = 0x0f57, LOAD_SD = 0xf20f10, STORE_SD = 0xf20f11,
  ADDSD = 0xf20f58, MULSD = 0xf20f59, SUBSD = 0xf20f5c, DIVSD = 0xf20f5e, SQRTSD = 0xf20f51,
  UCOMISD = 0x660f2e, CVTSI2SD = WIDE | 0xf20f2a, CVTTSD2SI = WIDE | 0xf20f2c,
  BITS_TO_FLOAT = WIDE | 0x660f6e, BITS_FROM_FLOAT = WIDE | 0x660f7e,
} Opcode;

// Flipping the lowest bit negates one.
typedef enum Condition {
  OVERFLOW = 0, BELOW = 2, ABOVE_OR_EQUAL = 3, EQUAL = 4, NOT_EQUAL = 5, ABOVE = 7, NEGATIVE = 8,
  NO_PARITY = 11, LESS = 12, GREATER = 15,
} Condition;
// clang-format on

enum { NO_REGISTER = -1 };

// A register, the memory at base + (index << scale) + offset, or a word in the pool.
typedef struct Operand {
  bool is_memory;
  int8_t base, index, scale;
  int32_t offset;
  CodeLabel *label;
} Operand;

static Operand direct(Place reg) {
  return (Operand){false, (int8_t)reg, NO_REGISTER, 0, 0, NULL};
}

static Operand memory(Place base, int32_t offset) {
  return (Operand){true, (int8_t)base, NO_REGISTER, 0, offset, NULL};
}

static Operand indexed(Place base, Place index, int scale, int32_t offset) {
  return (Operand){true, (int8_t)base, (int8_t)index, (int8_t)scale, offset, NULL};
}

static Operand in_pool(Emitter *e, int64_t number) {
  return (Operand){true, NO_REGISTER, NO_REGISTER, 0, 0, pooled(e, number)};
}

static bool fits_8(int64_t number) {
  return number == (int8_t)number;
}

static bool fits_32(int64_t number) {
  return number == (int32_t)number;
}

static void put(Emitter *e, int byte) {
  *e->next++ = (uint8_t)byte;
}

static void put_reference(Emitter *e, CodeLabel *label) {
  put_32(e, 0);
  refer_to(e, label);
}

bool cpu_link(uint8_t *end_of_reference, int distance) {
  memcpy(end_of_reference - sizeof(int32_t), &(int32_t){distance}, sizeof(int32_t));
  return true;
}

// The ModRM byte, and any SIB byte and displacement. No number may follow a word in the pool.
static void put_operand(Emitter *e, int reg, Operand operand) {
  int field = (reg & 7) << 3, base = operand.base & 7;
  if (!operand.is_memory) return put(e, 0xc0 | field | base);
  if (operand.label) {
    put(e, field | RBP);
    return put_reference(e, operand.label);
  }
  bool has_base = operand.base != NO_REGISTER, has_index = operand.index != NO_REGISTER;
  int mode = !has_base || (!operand.offset && base != RBP) ? 0 : fits_8(operand.offset) ? 1 : 2;
  bool has_sib = !has_base || has_index || base == RSP;
  put(e, mode << 6 | field | (has_sib ? RSP : base));
  if (has_sib)
    put(e,
        operand.scale << 6 | (has_index ? operand.index & 7 : RSP) << 3 | (has_base ? base : RBP));
  if (mode == 1) put(e, operand.offset);
  if (mode == 2 || !has_base) put_32(e, operand.offset);
}

static int upper_half(int reg) {
  return reg != NO_REGISTER && reg & 8;
}

static void encode(Emitter *e, unsigned opcode, Place reg, Operand operand) {
  int rex = (opcode & WIDE ? 8 : 0) | upper_half(reg) << 2 | upper_half(operand.index) << 1 |
            upper_half(operand.base);
  if (opcode & 0xff0000) put(e, (int)(opcode >> 16));
  if (rex) put(e, 0x40 | rex);
  if (opcode & 0xff00) put(e, 0x0f);
  put(e, (int)opcode);
  put_operand(e, reg, operand);
}

static void encode_one(Emitter *e, unsigned opcode, Operand operand) {
  encode(e, opcode, (Place)(opcode / DIGIT(1)), operand);
}

// ADD to CMP, with a number for the second operand.
static void with_number(Emitter *e, unsigned opcode, Operand operand, int64_t number) {
  unsigned form = (fits_8(number) ? WITH_BYTE : WITH_NUMBER) & (opcode | ~WIDE);
  encode(e, form, (Place)(opcode >> 3 & 7), operand);
  fits_8(number) ? put(e, (int)number) : put_32(e, number);
}

static void shift_by(Emitter *e, Opcode opcode, Place reg, int64_t count) {
  encode_one(e, opcode, direct(reg));
  put(e, (int)(count & 63));
}

// An opcode that has the register in its last three bits.
static void put_with_register(Emitter *e, int opcode, Place reg, bool is_wide) {
  if (is_wide || reg & 8) put(e, 0x40 | is_wide << 3 | upper_half(reg));
  put(e, opcode | (reg & 7));
}

static void jump_on(Emitter *e, unsigned condition, CodeLabel *label) {
  put(e, 0x0f);
  put(e, (int)(0x80 | condition));
  put_reference(e, label);
}

void cpu_jump(Emitter *e, CodeLabel *label) {
  put(e, 0xe9);
  put_reference(e, label);
}

void cpu_align(Emitter *e) {
  static const char *const nops[] = {"\x90",
                                     "\x66\x90",
                                     "\x0f\x1f\x00",
                                     "\x0f\x1f\x40\x00",
                                     "\x0f\x1f\x44\x00\x00",
                                     "\x66\x0f\x1f\x44\x00\x00",
                                     "\x0f\x1f\x80\x00\x00\x00\x00",
                                     "\x0f\x1f\x84\x00\x00\x00\x00\x00"};
  for (size_t left = (size_t)(e->bytes - e->next) % LOOP_ALIGNMENT, size; left; left -= size) {
    size = left < 8 ? left : 8;
    e->next = mempcpy(e->next, nops[size - 1], size);
  }
}

// Places

static Operand operand_at(Emitter *e, Place place) {
  if (place < 0) return in_pool(e, number_at(e, place));
  if (is_register(place)) return direct(place);
  return memory(RSP, slot_offset(e, place));
}

// Leaves rax alone, unless that is the destination.
void cpu_set(Emitter *e, Place to, int64_t number) {
  if (is_float_register(to)) {
    number ? encode(e, LOAD_SD, to, in_pool(e, number)) : encode(e, XORPS, to, direct(to));
  } else if (is_register(to) && (number >= 0 || !fits_32(number))) {
    bool is_wide = number != (uint32_t)number;
    put_with_register(e, 0xb8, to, is_wide);
    put_32(e, number);
    if (is_wide) put_32(e, number >> 32);
  } else if (fits_32(number)) {
    encode_one(e, STORE_NUMBER, operand_at(e, to));
    put_32(e, number);
  } else {
    cpu_set(e, RCX, number);
    cpu_move(e, to, RCX);
  }
}

static void load_into(Emitter *e, Place to, Operand from) {
  bool is_from_float = !from.is_memory && is_float_register(from.base);
  if (!from.is_memory && from.base == to) return;
  if (is_float_register(to))
    encode(e, from.is_memory ? LOAD_SD : is_from_float ? MOVAPS : BITS_TO_FLOAT, to, from);
  else if (is_from_float)
    encode(e, BITS_FROM_FLOAT, from.base, direct(to));
  else
    encode(e, LOAD, to, from);
}

void cpu_move(Emitter *e, Place to, Place from) {
  if (to == from || to == NOWHERE) return;
  if (from < 0) return cpu_set(e, to, number_at(e, from));
  if (is_register(to)) return load_into(e, to, operand_at(e, from));
  if (!is_register(from)) {
    cpu_move(e, RCX, from);
    from = RCX;
  }
  encode(e, is_float_register(from) ? STORE_SD : STORE, from, operand_at(e, to));
}

// Operands

static bool is_small_constant(const Quick *q, Ref ref) {
  const Instruction *value = instruction_of(q, ref);
  return ref != NONE && value->op == OP_CONSTANT && value->representation != FLOAT &&
         fits_32(value->number);
}

// What a load or a store refers to. It may use rcx, and change the flags.
static Operand accessed(Emitter *e, const Instruction *access) {
  Place base = place_of(e, access->a), index = access->b ? place_of(e, access->b) : NO_REGISTER;
  int64_t offset = access->number;
  bool has_index = access->b != NONE;
  if (is_small_constant(e->q, access->b) && fits_32(offset + 4 * at(e, access->b)->number)) {
    offset += 4 * at(e, access->b)->number;
    has_index = false;
    index = NO_REGISTER;
  }
  bool has_base = !is_small_constant(e->q, access->a) || !fits_32(offset + number_at(e, base));
  if (!has_base) offset += number_at(e, base);
  bool loads_base = has_base && !is_register(base), loads_index = has_index && !is_register(index);
  if (loads_base || loads_index) cpu_move(e, RCX, loads_index ? index : base);
  if (loads_base && loads_index) {
    shift_by(e, SHL, RCX, 2);
    encode(e, ADD, RCX, operand_at(e, base));
    return memory(RCX, (int32_t)offset);
  }
  if (!has_base) base = NO_REGISTER;
  return indexed(loads_base ? RCX : base, loads_index ? RCX : index, has_index ? 2 : 0,
                 (int32_t)offset);
}

// The value wherever it is, which for a folded load is the memory that it reads.
static Operand anywhere(Emitter *e, Ref ref) {
  return is_folded(e, ref) ? accessed(e, at(e, ref)) : operand_at(e, place_of(e, ref));
}

static void fetch(Emitter *e, Place reg, Ref ref) {
  if (is_folded(e, ref))
    load_into(e, reg, anywhere(e, ref));
  else
    cpu_move(e, reg, place_of(e, ref));
}

static Place temporary_for(const Emitter *e, Ref ref) {
  return at(e, ref)->representation == FLOAT ? XMM15 : RAX;
}

static Place in_register(Emitter *e, Ref ref) {
  if (is_register(place_of(e, ref))) return place_of(e, ref);
  fetch(e, temporary_for(e, ref), ref);
  return temporary_for(e, ref);
}

// For an instruction that also has a number, which cannot follow a word in the pool.
static Operand not_in_pool(Emitter *e, Ref ref) {
  return at(e, ref)->op == OP_CONSTANT ? direct(in_register(e, ref)) : anywhere(e, ref);
}

static bool reads_register(const Emitter *e, Ref ref, Place reg) {
  if (ref == NONE || !is_folded(e, ref)) return place_of(e, ref) == reg;
  return reads_register(e, at(e, ref)->a, reg) || reads_register(e, at(e, ref)->b, reg);
}

// The register to compute a result in: its own, unless an operand that is read later is there.
static Place work_register(const Emitter *e, Ref ref, Ref later) {
  Place own = place_of(e, ref);
  return is_register(own) && !reads_register(e, later, own) ? own : temporary_for(e, ref);
}

// Folding

bool cpu_can_fold(const Quick *q, Ref user_ref, Ref ref) {
  const Instruction *user = instruction_of(q, user_ref), *value = instruction_of(q, ref);
  bool is_first = ref == user->a, has_number = is_small_constant(q, user->b);
  switch (user->op) {
  case OP_EQUAL:
    if (value->op == OP_AND)
      return has_number && !instruction_of(q, user->b)->number && is_small_constant(q, value->b);
    if (value->op != OP_LOAD_32) return value->op == OP_LOAD;
    return has_number ? instruction_of(q, user->b)->number >= 0
                      : is_first && instruction_of(q, user->b)->op == OP_LOAD_32;
  case OP_LESS:
  case OP_BELOW: return value->op == OP_LOAD;
  case OP_FLOAT_ADD:
  case OP_FLOAT_SUBTRACT:
  case OP_FLOAT_MULTIPLY:
  case OP_FLOAT_DIVIDE: return value->op == OP_LOAD_FLOAT;
  default: return false;
  }
}

Registers cpu_clobbers(const Instruction *instruction) {
  Operation op = instruction->op;
  return op == OP_DIVIDE || op == OP_DIVIDE_UNSIGNED || op == OP_DIVIDE_32 ? 1 << RDX : 0;
}

// Conditions

// A mask in the low byte takes a shorter instruction, which for most registers needs a prefix.
static void test_bits(Emitter *e, Operand tested, int64_t mask) {
  bool is_byte = mask == (uint8_t)mask;
  if (is_byte && !tested.is_memory && tested.base >= RSP && tested.base < R8) put(e, 0x40);
  encode_one(e, is_byte ? TEST_BYTE : TEST_NUMBER, tested);
  is_byte ? put(e, (int)mask) : put_32(e, mask);
}

// Leaves the value, less its tag, in rcx.
static void test_tag(Emitter *e, Place reg, int64_t tag, int64_t mask) {
  encode(e, LEA, RCX, memory(reg, (int32_t)-tag));
  test_bits(e, direct(RCX), mask);
}

static void compare_words(Emitter *e, Ref left, Ref right) {
  const Instruction *value = at(e, left);
  bool is_half = is_folded(e, left) && value->op == OP_LOAD_32;
  if (is_folded(e, left) && value->op == OP_AND) {
    test_bits(e, not_in_pool(e, value->a), at(e, value->b)->number);
  } else if (is_small_constant(e->q, right)) {
    with_number(e, is_half ? CMP & ~WIDE : CMP, not_in_pool(e, left), at(e, right)->number);
  } else if (is_half) {
    Place reg = in_register(e, right);
    encode(e, CMP_TO & ~WIDE, reg, anywhere(e, left));
  } else if (is_folded(e, left) && is_register(place_of(e, right))) {
    encode(e, CMP_TO, place_of(e, right), anywhere(e, left));
  } else {
    Place reg = in_register(e, left);
    encode(e, CMP, reg, anywhere(e, right));
  }
}

static void take_slow_path_if(Emitter *e, Condition condition, Ref ref) {
  CodeLabel *resume;
  jump_on(e, condition, slow_path(e, ref, &resume));
  bind_label(e, resume);
}

static unsigned test(Emitter *e, Ref ref);

// Sets the flags, and returns the condition that then stands for true.
static unsigned compare(Emitter *e, Ref ref) {
  const Instruction *comparison = at(e, ref);
  Ref a = comparison->a, b = comparison->b;
  switch (comparison->op) {
  case OP_OVERFLOWED: return OVERFLOW;
  case OP_NOT: return test(e, a) ^ 1;
  case OP_HAS_TAG:
    if (at(e, b)->number)
      test_tag(e, in_register(e, a), at(e, b)->number, at(e, comparison->c)->number);
    else
      test_bits(e, not_in_pool(e, a), at(e, comparison->c)->number);
    return EQUAL;
  case OP_IS_FLOAT:
    test_tag(e, in_register(e, a), TAG_FLOAT, 3);
    take_slow_path_if(e, NOT_EQUAL, ref);
    return EQUAL;
  case OP_FLOAT_EQUAL: { // NaN sets the flags as "equal" does, but also the parity flag.
    Place reg = in_register(e, a);
    encode(e, UCOMISD, reg, anywhere(e, b));
    encode(e, SET | EQUAL, 0, direct(RAX));
    encode(e, SET | NO_PARITY, 0, direct(RCX));
    encode(e, TEST_8, RAX, direct(RCX));
    return NOT_EQUAL;
  }
  case OP_FLOAT_LESS:
  case OP_FLOAT_LESS_EQUAL: { // Turned round, since NaN sets the flags as "below" does.
    Place reg = in_register(e, b);
    encode(e, UCOMISD, reg, anywhere(e, a));
    return comparison->op == OP_FLOAT_LESS ? ABOVE : ABOVE_OR_EQUAL;
  }
  default: break;
  }
  bool is_turned = is_small_constant(e->q, a);
  compare_words(e, is_turned ? b : a, is_turned ? a : b);
  if (comparison->op == OP_EQUAL) return EQUAL;
  return comparison->op == OP_LESS ? is_turned ? GREATER : LESS : is_turned ? ABOVE : BELOW;
}

static unsigned test(Emitter *e, Ref ref) {
  if (is_folded(e, ref)) return compare(e, ref);
  with_number(e, CMP, not_in_pool(e, ref), 0);
  return NOT_EQUAL;
}

void cpu_jump_if(Emitter *e, Ref condition, bool truth, CodeLabel *label) {
  jump_on(e, test(e, condition) ^ !truth, label);
}

void cpu_jump_if_zero(Emitter *e, Place reg, CodeLabel *label) {
  with_number(e, CMP, direct(reg), 0);
  jump_on(e, EQUAL, label);
}

// Instructions. Each returns the register that it has left its result in.

static Place set_from_flags(Emitter *e, Ref ref) {
  encode(e, SET | compare(e, ref), 0, direct(RAX));
  Place result = work_register(e, ref, NONE);
  encode(e, LOAD_8, result, direct(RAX));
  return result;
}

static Place choose(Emitter *e, Ref ref) {
  const Instruction *select = at(e, ref);
  bool is_turned = place_of(e, select->b) == place_of(e, ref);
  Ref kept = is_turned ? select->b : select->c, other = is_turned ? select->c : select->b;
  unsigned condition = test(e, select->a) ^ is_turned;
  Place result = work_register(e, ref, other);
  fetch(e, result, kept);
  encode(e, CMOV | condition, result, anywhere(e, other));
  return result;
}

// Swaps the operands if that saves a copy or a register.
static void order_operands(const Emitter *e, Ref ref, Ref *left, Ref *right) {
  bool is_left_better = place_of(e, *left) == place_of(e, ref) && !is_folded(e, *left);
  bool is_right_better = place_of(e, *right) == place_of(e, ref) || is_folded(e, *left) ||
                         at(e, *left)->op == OP_CONSTANT;
  if (is_left_better || !is_right_better) return;
  Ref first = *left;
  *left = *right;
  *right = first;
}

static Place operate(Emitter *e, Ref ref, Opcode opcode, bool commutes) {
  Ref left = at(e, ref)->a, right = at(e, ref)->b;
  if (commutes) order_operands(e, ref, &left, &right);
  bool has_number = is_small_constant(e->q, right);
  Place result = work_register(e, ref, left == right ? NONE : right);
  if (has_number && opcode == IMUL) {
    encode(e, IMUL_NUMBER, result, not_in_pool(e, left));
    put_32(e, at(e, right)->number);
    return result;
  }
  fetch(e, result, left);
  if (has_number)
    with_number(e, opcode, direct(result), at(e, right)->number);
  else
    encode(e, opcode, result, anywhere(e, right));
  return result;
}

static Place compute_address(Emitter *e, Ref ref, Operand address) {
  Place result = work_register(e, ref, NONE);
  encode(e, LEA, result, address);
  return result;
}

// Where the flags do not matter, `lea` adds without a copy first.
static Place add_or_subtract(Emitter *e, Ref ref) {
  const Instruction *sum = at(e, ref);
  bool adds = sum->op == OP_ADD;
  Place left = place_of(e, sum->a), right = place_of(e, sum->b);
  if (is_register(left) && left != place_of(e, ref)) {
    if (is_small_constant(e->q, sum->b) && number_at(e, right) != INT32_MIN)
      return compute_address(e, ref, memory(left, (int32_t)number_at(e, right) * (adds ? 1 : -1)));
    if (adds && is_register(right)) return compute_address(e, ref, indexed(left, right, 0, 0));
  }
  return operate(e, ref, adds ? ADD : SUB, adds);
}

static Place shift(Emitter *e, Ref ref, Opcode opcode) {
  const Instruction *instruction = at(e, ref);
  bool has_number = at(e, instruction->b)->op == OP_CONSTANT;
  Place shifted = place_of(e, instruction->a);
  if (opcode == SHL && has_number && at(e, instruction->b)->number == 1 && is_register(shifted))
    return compute_address(e, ref, indexed(shifted, shifted, 0, 0));
  if (!has_number) fetch(e, RCX, instruction->b);
  Place result = work_register(e, ref, NONE);
  fetch(e, result, instruction->a);
  if (has_number)
    shift_by(e, opcode, result, at(e, instruction->b)->number);
  else
    encode_one(e, opcode + BY_CL, direct(result));
  return result;
}

static Place multiply(Emitter *e, Ref ref) {
  const Instruction *product = at(e, ref);
  int64_t factor = is_small_constant(e->q, product->b) ? at(e, product->b)->number : 0;
  if (factor == 2 || factor == 3 || factor == 5 || factor == 9) {
    Place reg = in_register(e, product->a);
    return compute_address(e, ref, indexed(reg, reg, __builtin_ctzll((uint64_t)factor - 1), 0));
  }
  if (factor <= 0 || factor & (factor - 1)) return operate(e, ref, IMUL, true);
  Place result = work_register(e, ref, NONE);
  fetch(e, result, product->a);
  shift_by(e, SHL, result, __builtin_ctzll((uint64_t)factor));
  return result;
}

// Granlund and Montgomery's method, as in operations/division.c, for 63 bits.
static Place divide_by_constant(Emitter *e, const Instruction *division, int64_t divisor) {
  int bits = 64 - __builtin_clzll((uint64_t)divisor - 1);
  fetch(e, RCX, division->a);
  cpu_set(e, RAX, (int64_t)(uint64_t)(((unsigned __int128)1 << (63 + bits)) / divisor + 1));
  encode_one(e, division->op == OP_DIVIDE ? IMUL_WIDE : MUL_WIDE, direct(RCX));
  // Taken as signed, the multiplier is 2^64 too small, and a negative quotient is one too low.
  if (division->op == OP_DIVIDE) encode(e, ADD, RDX, direct(RCX));
  shift_by(e, SAR, RDX, bits - 1);
  if (division->op == OP_DIVIDE) {
    shift_by(e, SAR, RCX, 63);
    encode(e, SUB, RDX, direct(RCX));
  }
  return RDX;
}

static Place divide(Emitter *e, const Instruction *division) {
  const Instruction *divisor = at(e, division->b);
  if (division->op != OP_DIVIDE_32 && divisor->op == OP_CONSTANT && divisor->number > 1)
    return divide_by_constant(e, division, divisor->number);
  fetch(e, RCX, division->b);
  fetch(e, RAX, division->a);
  if (division->op == OP_DIVIDE)
    e->next = mempcpy(e->next, "\x48\x99", 2); // cqo
  else
    encode(e, XOR_32, RDX, direct(RDX));
  encode_one(e,
             division->op == OP_DIVIDE      ? IDIV
             : division->op == OP_DIVIDE_32 ? DIV & ~WIDE
                                            : DIV,
             direct(RCX));
  return RAX;
}

static Place mask_float(Emitter *e, Ref ref, Opcode opcode, int64_t mask) {
  Place result = work_register(e, ref, NONE);
  if (result == XMM15) { // The mask needs that register, so this takes the integer unit.
    fetch(e, RAX, at(e, ref)->a);
    encode(e, opcode == XORPS ? XOR : AND, RAX, in_pool(e, mask));
    return RAX;
  }
  fetch(e, result, at(e, ref)->a);
  cpu_set(e, XMM15, mask);
  encode(e, opcode, result, direct(XMM15));
  return result;
}

// These instructions keep the upper half of their destination, and so wait for whatever last wrote
// it, unless it has just been set.
static Place convert_to_float(Emitter *e, Ref ref, Opcode opcode) {
  Place result = work_register(e, ref, NONE);
  if (place_of(e, at(e, ref)->a) != result) cpu_set(e, result, 0);
  encode(e, opcode, result, anywhere(e, at(e, ref)->a));
  return result;
}

static Place tag_float(Emitter *e, Ref ref) {
  fetch(e, RAX, at(e, ref)->a);
  encode(e, ADD, RAX, in_pool(e, (int64_t)FLOAT_BIAS));
  shift_by(e, ROL, RAX, FLOAT_ROTATION);
  test_tag(e, RAX, TAG_FLOAT, 3);
  take_slow_path_if(e, NOT_EQUAL, ref);
  return RAX;
}

static Place untag_float_value(Emitter *e, Ref ref) {
  CodeLabel *resume;
  fetch(e, RAX, at(e, ref)->a);
  test_bits(e, direct(RAX), TAG_CELL ^ TAG_FLOAT); // The bit that tells a box from a tagged float.
  jump_on(e, NOT_EQUAL, slow_path(e, ref, &resume));
  shift_by(e, ROR, RAX, FLOAT_ROTATION);
  encode(e, SUB, RAX, in_pool(e, (int64_t)FLOAT_BIAS));
  bind_label(e, resume);
  return RAX;
}

void cpu_look_in_box(Emitter *e, Operation op, CodeLabel *resume) {
  if (op == OP_UNTAG_FLOAT) {
    encode(e, LOAD, RAX, memory(RAX, (int32_t)offsetof(BoxedFloat, number) - TAG_CELL));
  } else {
    test_tag(e, RCX, TAG_CELL - TAG_FLOAT, 7);
    jump_on(e, NOT_EQUAL, resume);
    with_number(e, CMP & ~WIDE, memory(RCX, 0), SHAPE_BOXED_FLOAT);
  }
  cpu_jump(e, resume);
}

static Place load(Emitter *e, Ref ref, Opcode opcode) {
  Place result = work_register(e, ref, NONE);
  encode(e, opcode, result, accessed(e, at(e, ref)));
  return result;
}

void cpu_store(Emitter *e, const Instruction *access) {
  int width = access->op == OP_STORE_32 ? ~WIDE : ~0;
  bool adds = access->op == OP_COUNT_UP;
  if (!is_small_constant(e->q, access->c)) {
    Place reg = in_register(e, access->c);
    Opcode opcode = adds ? ADD_TO : is_float_register(reg) ? STORE_SD : STORE;
    encode(e, opcode & width, reg, accessed(e, access));
  } else if (adds) {
    with_number(e, ADD, accessed(e, access), at(e, access->c)->number);
  } else {
    encode_one(e, STORE_NUMBER & width, accessed(e, access));
    put_32(e, at(e, access->c)->number);
  }
}

// Bumps the pointer of a FreeRun, which like all the engine's static data has a 32-bit address.
static Place allocate_cell(Emitter *e, Ref ref) {
  int32_t run = (int32_t)at(e, at(e, ref)->a)->number;
  encode(e, LOAD, RAX, memory(NO_REGISTER, run + (int32_t)offsetof(FreeRun, next)));
  encode(e, CMP, RAX, memory(NO_REGISTER, run + (int32_t)offsetof(FreeRun, limit)));
  take_slow_path_if(e, EQUAL, ref);
  encode(e, LEA, RCX, memory(RAX, (int32_t)at(e, ref)->number));
  encode(e, STORE, RCX, memory(NO_REGISTER, run + (int32_t)offsetof(FreeRun, next)));
  return compute_address(e, ref, memory(RAX, TAG_CELL));
}

// NEEDS_BARRIER is the header's sign.
void cpu_barrier(Emitter *e, Ref ref) {
  with_number(e, CMP, memory(in_register(e, at(e, ref)->a), -TAG_CELL), 0);
  take_slow_path_if(e, LESS, ref);
}

void cpu_jump_unless_cell(Emitter *e, Place place, CodeLabel *label) {
  cpu_move(e, RAX, place);
  test_tag(e, RAX, TAG_CELL, 7);
  jump_on(e, NOT_EQUAL, label);
}

Place cpu_compute(Emitter *e, Ref ref) {
  const Instruction *instruction = at(e, ref);
  switch (instruction->op) {
  case OP_ADD:
  case OP_SUBTRACT: return add_or_subtract(e, ref);
  case OP_MULTIPLY: return multiply(e, ref);
  case OP_CHECKED_ADD: return operate(e, ref, ADD, true);
  case OP_CHECKED_SUBTRACT: return operate(e, ref, SUB, false);
  case OP_CHECKED_MULTIPLY: return operate(e, ref, IMUL, true);
  case OP_DIVIDE:
  case OP_DIVIDE_UNSIGNED:
  case OP_DIVIDE_32: return divide(e, instruction);
  case OP_AND: return operate(e, ref, AND, true);
  case OP_OR:
  case OP_EITHER: return operate(e, ref, OR, true);
  case OP_XOR: return operate(e, ref, XOR, true);
  case OP_SHIFT_LEFT: return shift(e, ref, SHL);
  case OP_SHIFT_RIGHT: return shift(e, ref, SAR);
  case OP_SHIFT_RIGHT_UNSIGNED: return shift(e, ref, SHR);
  case OP_SELECT: return choose(e, ref);
  case OP_FLOAT_ADD: return operate(e, ref, ADDSD, true);
  case OP_FLOAT_SUBTRACT: return operate(e, ref, SUBSD, false);
  case OP_FLOAT_MULTIPLY: return operate(e, ref, MULSD, true);
  case OP_FLOAT_DIVIDE: return operate(e, ref, DIVSD, false);
  case OP_FLOAT_NEGATE: return mask_float(e, ref, XORPS, INT64_MIN);
  case OP_FLOAT_ABS: return mask_float(e, ref, ANDPS, INT64_MAX);
  case OP_FLOAT_SQRT: return convert_to_float(e, ref, SQRTSD);
  case OP_TO_FLOAT: return convert_to_float(e, ref, CVTSI2SD);
  case OP_TRUNCATE: encode(e, CVTTSD2SI, RAX, anywhere(e, instruction->a)); return RAX;
  case OP_TAG_BOOL:
    return compute_address(e, ref,
                           indexed(NO_REGISTER, in_register(e, instruction->a), 3, VALUE_FALSE));
  case OP_TAG_FLOAT: return tag_float(e, ref);
  case OP_UNTAG_FLOAT: return untag_float_value(e, ref);
  case OP_LOAD: return load(e, ref, LOAD);
  case OP_LOAD_32: return load(e, ref, LOAD_32);
  case OP_LOAD_8: return load(e, ref, LOAD_8);
  case OP_LOAD_FLOAT: return load(e, ref, LOAD_SD);
  case OP_ALLOCATE: return allocate_cell(e, ref);
  case OP_SCRATCH:
  case OP_STACK_POINTER: return RSP;
  default: return set_from_flags(e, ref);
  }
}

// Frames and calls

static void move_stack_pointer(Emitter *e, int bytes) {
  if (bytes) with_number(e, ADD, direct(RSP), bytes);
}

static void push_registers(Emitter *e, Registers registers) {
  for (registers &= cpu.integers | 1 << RCX; registers; registers &= registers - 1)
    put_with_register(e, 0x50, __builtin_ctzll(registers), false);
}

static void pop_registers(Emitter *e, Registers registers) {
  for (Place reg = R15; reg > RAX; reg--)
    if (registers & register_bit(reg)) put_with_register(e, 0x58, reg, false);
}

static int size_of(Registers registers) {
  return __builtin_popcountll(registers) * WORD_SIZE;
}

// What aligns the stack for a call, with this much more on it than the frame.
static int padding(const Emitter *e, int extra) {
  return (WORD_SIZE + size_of(e->q->used & cpu.preserved) + e->frame_size + extra) %
         STACK_ALIGNMENT;
}

void cpu_enter(Emitter *e) {
  const Quick *q = e->q;
  e->frame_size = locals_size(e);
  if (q->has_calls) e->frame_size += padding(e, 0);
  push_registers(e, q->used & cpu.preserved);
  move_stack_pointer(e, -e->frame_size);
}

void cpu_leave(Emitter *e, Place destination) {
  move_stack_pointer(e, e->frame_size);
  pop_registers(e, e->q->used & cpu.preserved);
  destination == NOWHERE ? put(e, 0xc3) : encode_one(e, JUMP, direct(destination));
}

static void transfer_floats(Emitter *e, Registers registers, Opcode opcode) {
  int offset = 0;
  for (registers &= cpu.floats; registers; registers &= registers - 1, offset += WORD_SIZE)
    encode(e, opcode, __builtin_ctzll(registers), memory(RSP, offset));
}

void cpu_save(Emitter *e, Registers registers) {
  e->pushed = size_of(registers) + padding(e, size_of(registers));
  push_registers(e, registers);
  move_stack_pointer(e, size_of(registers & ~cpu.floats) - e->pushed);
  transfer_floats(e, registers, STORE_SD);
}

void cpu_restore(Emitter *e, Registers registers) {
  transfer_floats(e, registers, LOAD_SD);
  move_stack_pointer(e, e->pushed - size_of(registers & ~cpu.floats));
  pop_registers(e, registers);
  e->pushed = 0;
}

void cpu_call(Emitter *e, CodeLabel *label) {
  if (!label) return encode_one(e, CALL, direct(cpu.callee));
  put(e, 0xe8);
  put_reference(e, label);
}

void cpu_push(Emitter *e, Place place) {
  if (is_float_register(place)) {
    cpu_move(e, RAX, place);
    place = RAX;
  }
  if (is_register(place))
    put_with_register(e, 0x50, place, false);
  else
    encode_one(e, PUSH, operand_at(e, place));
  e->pushed += WORD_SIZE;
}

void cpu_jump_with_pushed(Emitter *e, CodeLabel *label) {
  cpu_set(e, RCX, e->pushed / WORD_SIZE);
  cpu_jump(e, label);
  e->pushed = 0;
}

void cpu_copy_pushed(Emitter *e) {
  cpu_move(e, RAX, RDI);
  cpu_move(e, RSI, RSP);
  e->next = mempcpy(e->next, "\xf3\x48\xa5", 3); // rep movsq
  cpu_move(e, RSP, RSI);
  cpu_move(e, RDI, RAX);
}

// Counting

void cpu_count_call(Emitter *e, CodeLabel *label) {
  cpu_set(e, RAX, (int64_t)&e->q->heat->countdown);
  with_number(e, SUB, memory(RAX, 0), 1);
  jump_on(e, NEGATIVE, label);
}

void cpu_count_iteration(Emitter *e, CodeLabel *label) {
  with_number(e, SUB, operand_at(e, e->q->fuel), 1);
  if (label) jump_on(e, NEGATIVE, label);
}

void cpu_report_fuel(Emitter *e, int32_t full) {
  cpu_move(e, RCX, e->q->fuel);
  with_number(e, SUB, direct(RCX), full);
  cpu_set(e, RDX, (int64_t)&e->q->heat->countdown);
  encode(e, ADD_TO, RCX, memory(RDX, 0));
}
