// What the compiler's tests share: a builder with no tree behind it, and a way to run its graph.
#pragma once

#include "interp/tree/liveness.h"
#include "jit/graph/passes.h"
#include "jit/operations/operations.h"
#include "tests/unit/runtime_support.h"

// It takes the place of the last one.
static inline Builder *new_builder(void) {
  static Arena arena;
  if (arena.chunk) arena_close(&arena);
  arena_open(&arena);
  Builder *b = NEW(Builder);
  *b = (Builder){.engine = engine, .arena = &arena, .scope = NEW(Scope)};
  start_graph(b, 0);
  return b;
}

static inline Ref add_parameter(Builder *b, Type type) {
  return append(b, (Instruction){.op = OP_PARAMETER, .number = b->graph->parameter_count++}, type);
}

static inline void return_value(Builder *b, Ref ref) {
  end_block(b, (Instruction){.op = OP_RETURN, .a = ref});
}

typedef union Word {
  int64_t number;
  uint64_t bits;
  double real;
} Word;

// What the machine does, with no cleverness.
static inline Word apply(Operation op, Word x, Word y) {
  switch (op) {
  case OP_ADD: return (Word){.bits = x.bits + y.bits};
  case OP_SUBTRACT: return (Word){.bits = x.bits - y.bits};
  case OP_MULTIPLY: return (Word){.bits = x.bits * y.bits};
  case OP_DIVIDE: return (Word){x.number / y.number};
  case OP_DIVIDE_UNSIGNED: return (Word){.bits = x.bits / y.bits};
  case OP_DIVIDE_32: return (Word){.bits = (uint32_t)x.bits / (uint32_t)y.bits};
  case OP_AND: return (Word){x.number & y.number};
  case OP_OR: return (Word){x.number | y.number};
  case OP_XOR: return (Word){x.number ^ y.number};
  case OP_SHIFT_LEFT: return (Word){.bits = x.bits << y.bits};
  case OP_SHIFT_RIGHT: return (Word){x.number >> y.bits};
  case OP_SHIFT_RIGHT_UNSIGNED: return (Word){.bits = x.bits >> y.bits};
  case OP_EQUAL: return (Word){x.bits == y.bits};
  case OP_LESS: return (Word){x.number < y.number};
  case OP_BELOW: return (Word){x.bits < y.bits};
  case OP_NOT: return (Word){!x.bits};
  case OP_TO_FLOAT: return (Word){.real = (double)x.number};
  case OP_FLOAT_DIVIDE: return (Word){.real = x.real / y.real};
  case OP_TRUNCATE: return (Word){(int64_t)x.real};
  default: assert_string_equal(operations[op].name, "an operation that the tests know"); return x;
  }
}

// Runs a graph that has no loops, memory or exits.
static inline int64_t run_graph(const Graph *graph, const int64_t *arguments) {
  assert_null(verify_graph(graph));
  const Instruction *instructions = graph->instructions.items;
  Word *values = NEW_ARRAY(Word, graph->instructions.count);
  for (Ref ref = 0; ref < graph->instructions.count; ref++)
    if (instructions[ref].op == OP_CONSTANT) values[ref].number = instructions[ref].number;
  for (int next = 0;;) {
    const Block *block = &graph->blocks.items[next];
    assert_int_not_equal(block->first, NONE);
    FOR_INSTRUCTIONS (ref, graph, block) {
      const Instruction *step = &instructions[ref];
      switch (step->op) {
      case OP_PHI: break;
      case OP_PARAMETER: values[ref].number = arguments[step->number]; break;
      case OP_MOVE: values[step->a] = values[step->b]; break;
      case OP_SELECT: values[ref] = values[values[step->a].bits ? step->b : step->c]; break;
      case OP_JUMP: next = block->successors[0]; break;
      case OP_BRANCH: next = block->successors[!values[step->a].bits]; break;
      case OP_RETURN: return values[step->a].number;
      default: values[ref] = apply(step->op, values[step->a], values[step->b]);
      }
    }
  }
}

static inline Target *load_main(const char *text) {
  Target *main;
  assert_true(engine_load(engine, source_new("test.sl", text, strlen(text)), &main));
  return main;
}

// The first in preorder that is the given constant.
static inline Node *find_number(Node *node, int number) {
  if (node->kind == NODE_CONSTANT && node->constant == from_int(number)) return node;
  Node *found = NULL;
  for (uint32_t i = 0; !found && i < node->child_count; i++)
    found = find_number(node->children[i], number);
  return found;
}
