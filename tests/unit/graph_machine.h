// Runs a graph one instruction at a time, with no cleverness. It is what the compiler's tests take
// a graph to mean.
#pragma once

#include "jit/graph/passes.h"
#include "tests/unit/runtime_support.h"

#include <math.h>

typedef union Word {
  int64_t number;
  uint64_t bits;
  double real;
} Word;

static inline Word apply_to_floats(Operation op, Word x, Word y) {
  switch (op) {
  case OP_FLOAT_ADD: return (Word){.real = x.real + y.real};
  case OP_FLOAT_SUBTRACT: return (Word){.real = x.real - y.real};
  case OP_FLOAT_MULTIPLY: return (Word){.real = x.real * y.real};
  case OP_FLOAT_DIVIDE: return (Word){.real = x.real / y.real};
  case OP_FLOAT_NEGATE: return (Word){.real = -x.real};
  case OP_FLOAT_ABS: return (Word){.real = fabs(x.real)};
  case OP_FLOAT_SQRT: return (Word){.real = sqrt(x.real)};
  case OP_FLOAT_EQUAL: return (Word){x.real == y.real};
  case OP_FLOAT_LESS: return (Word){x.real < y.real};
  case OP_FLOAT_LESS_EQUAL: return (Word){x.real <= y.real};
  case OP_TO_FLOAT: return (Word){.real = (double)x.number};
  case OP_TRUNCATE: return (Word){(int64_t)x.real};
  case OP_TAG_FLOAT: return (Word){.bits = from_float(x.real)};
  case OP_IS_FLOAT: return (Word){is_float(x.bits)};
  case OP_UNTAG_FLOAT: return (Word){.real = as_float(x.bits)};
  default: assert_string_equal(operations[op].name, "an operation that the tests know"); return x;
  }
}

static inline Word apply(Operation op, Word x, Word y) {
  switch (op) {
  case OP_ADD:
  case OP_CHECKED_ADD: return (Word){.bits = x.bits + y.bits};
  case OP_SUBTRACT:
  case OP_CHECKED_SUBTRACT: return (Word){.bits = x.bits - y.bits};
  case OP_MULTIPLY:
  case OP_CHECKED_MULTIPLY: return (Word){.bits = x.bits * y.bits};
  case OP_DIVIDE: return (Word){x.number / y.number};
  case OP_DIVIDE_UNSIGNED: return (Word){.bits = x.bits / y.bits};
  case OP_DIVIDE_32: return (Word){.bits = (uint32_t)x.bits / (uint32_t)y.bits};
  case OP_AND: return (Word){x.number & y.number};
  case OP_OR:
  case OP_EITHER: return (Word){x.number | y.number};
  case OP_XOR: return (Word){x.number ^ y.number};
  case OP_SHIFT_LEFT: return (Word){.bits = x.bits << y.bits};
  case OP_SHIFT_RIGHT: return (Word){x.number >> y.bits};
  case OP_SHIFT_RIGHT_UNSIGNED: return (Word){.bits = x.bits >> y.bits};
  case OP_EQUAL: return (Word){x.bits == y.bits};
  case OP_LESS: return (Word){x.number < y.number};
  case OP_BELOW: return (Word){x.bits < y.bits};
  case OP_NOT: return (Word){!x.bits};
  case OP_TAG_BOOL: return (Word){.bits = from_bool(x.bits)};
  default: return apply_to_floats(op, x, y);
  }
}

static inline bool overflows(Operation checked, Word x, Word y) {
  __int128 a = x.number, b = y.number;
  __int128 exact = checked == OP_CHECKED_ADD        ? a + b
                   : checked == OP_CHECKED_SUBTRACT ? a - b
                                                    : a * b;
  return exact != (int64_t)exact;
}

static inline Word access_memory_for(const Instruction *step, const Word *values) {
  void *address =
      (void *)(values[step->a].bits + 4 * values[step->b].bits + (uint64_t)step->number);
  size_t size = step->op == OP_LOAD_8                               ? 1
                : step->op == OP_LOAD_32 || step->op == OP_STORE_32 ? 4
                                                                    : 8;
  Word word = {0};
  memcpy(&word, address, size);
  Word stored = {.bits = values[step->c].bits + (step->op == OP_COUNT_UP ? word.bits : 0)};
  if (step->c != NONE) memcpy(address, &stored, size);
  return word;
}

static inline Word call_for(const Graph *graph, const Instruction *step, const Word *values) {
  if (step->op == OP_FLOAT_CALL)
    return (Word){.real = ((double (*)(double, double))step->number)(values[step->a].real,
                                                                     values[step->b].real)};
  Value x[MAX_CALL_ARGUMENTS] = {0};
  for (int i = 0; i < step->list_size; i++)
    x[i] = values[graph->lists.items[step->list + i]].bits;
  return (Word){.bits = ((Value(*)(Value, Value, Value, Value, Value, Value))values[step->a].bits)(
                    x[0], x[1], x[2], x[3], x[4], x[5])};
}

static inline int64_t exit_for(const Graph *graph, const Instruction *step, const Word *values) {
  Word *buffer = (Word *)graph->exit_buffer;
  buffer[0].number = step->number;
  for (int i = 0; i < step->list_size; i++)
    buffer[i + 1] = values[graph->lists.items[step->list + i]];
  return ((int64_t(*)(Word *))graph->exit_handler)(buffer);
}

static inline Word evaluate_step(const Graph *graph, const Instruction *step, const Word *values) {
  const Instruction *operand = &graph->instructions.items[step->a];
  switch (step->op) {
  case OP_SELECT: return values[values[step->a].bits ? step->b : step->c];
  case OP_HAS_TAG:
    return (Word){(values[step->a].bits & values[step->c].bits) == values[step->b].bits};
  case OP_OVERFLOWED: return (Word){overflows(operand->op, values[operand->a], values[operand->b])};
  case OP_CALL:
  case OP_FLOAT_CALL: return call_for(graph, step, values);
  case OP_LOAD:
  case OP_LOAD_32:
  case OP_LOAD_8:
  case OP_LOAD_FLOAT:
  case OP_STORE:
  case OP_STORE_FLOAT:
  case OP_STORE_32:
  case OP_COUNT_UP: return access_memory_for(step, values);
  default: return apply(step->op, values[step->a], values[step->b]);
  }
}

// `moved` has what each phi takes next.
static inline int64_t run_from(const Graph *graph, int next, Word *values, Word *moved,
                               const int64_t *arguments) {
  const Instruction *instructions = graph->instructions.items;
  for (Ref ref = 0; ref < graph->instructions.count; ref++)
    if (instructions[ref].op == OP_CONSTANT) values[ref].number = instructions[ref].number;
  for (;;) {
    const Block *block = &graph->blocks.items[next];
    assert_int_not_equal(block->first, NONE);
    FOR_INSTRUCTIONS (ref, graph, block) {
      const Instruction *step = &instructions[ref];
      switch (step->op) {
      case OP_PHI: values[ref] = moved[ref]; break;
      case OP_PARAMETER: values[ref].number = arguments[step->number]; break;
      case OP_MOVE: moved[step->a] = values[step->b]; break;
      case OP_JUMP: next = block->successors[0]; break;
      case OP_BRANCH: next = block->successors[!values[step->a].bits]; break;
      case OP_RETURN: return values[step->a].number;
      case OP_GUARD:
      case OP_EXIT:
        if (step->op == OP_EXIT || !values[step->a].bits) return exit_for(graph, step, values);
        break;
      default: values[ref] = evaluate_step(graph, step, values);
      }
    }
  }
}

static inline int64_t run_graph(const Graph *graph, const int64_t *arguments) {
  int count = graph->instructions.count;
  return run_from(graph, 0, NEW_ARRAY(Word, count), NEW_ARRAY(Word, count), arguments);
}
