// The verifiers pass a sound graph, and name each fault that is planted in it.
#include "tests/unit/graph_support.h"

// if (x < 10) { y = x + x, checked } else { y = x * 3 }; return y;
typedef struct Sample {
  Builder *b;
  Ref x, test, sum, overflowed, product, phi;
} Sample;

enum { ENTRY, IF_TRUE, IF_FALSE, MERGE };

static Sample new_sample(void) {
  Builder *b = new_builder();
  Sample s = {.b = b, .x = add_parameter(b, type_of_kinds(KIND_INT))};
  Label otherwise = {0}, done = {0};
  branch_unless(b, s.test = emit_with_int(b, OP_LESS, s.x, 10), &otherwise, CERTAIN / 2);
  push(b, s.sum = emit(b, OP_CHECKED_ADD, s.x, s.x));
  s.overflowed = emit(b, OP_OVERFLOWED, s.sum, NONE);
  jump_to(b, &done);
  arrive_at(b, &otherwise);
  push(b, s.product = emit_with(b, OP_MULTIPLY, s.x, 3));
  arrive_at(b, &done);
  return_value(b, s.phi = pop(b));
  assert_null(verify_graph(b->graph));
  assert_null(verify_types(b));
  return s;
}

static Instruction *at(Sample s, Ref ref) {
  return &s.b->graph->instructions.items[ref];
}

static Block *block(Sample s, int index) {
  return &s.b->graph->blocks.items[index];
}

static void assert_names(const char *fault, const char *words) {
  assert_non_null(fault);
  if (!strstr(fault, words)) assert_string_equal(fault, words);
}

// `s` is a new sample for the statement that plants the fault.
#define ASSERT_CAUGHT(verifier, words, ...) \
  do {                                      \
    Sample s = new_sample();                \
    __VA_ARGS__;                            \
    assert_names(verifier, words);          \
  } while (0)
#define GRAPH_FAULT(...) ASSERT_CAUGHT(verify_graph(s.b->graph), __VA_ARGS__)
#define TYPE_FAULT(...) ASSERT_CAUGHT(verify_types(s.b), __VA_ARGS__)

TEST(definitions_dominate_their_uses) {
  GRAPH_FAULT("does not dominate", at(s, s.product)->a = s.sum);
  GRAPH_FAULT("does not dominate", at(s, block(s, MERGE)->last)->a = s.product);
  GRAPH_FAULT("does not dominate", at(s, s.product)->a = s.product);
  GRAPH_FAULT("does not dominate", Ref object = new_virtual(s.b, SHAPE_ARRAY)->ref;
              at(s, s.product)->a = object);
}

TEST(operands_have_their_representations) {
  GRAPH_FAULT("operand of the wrong representation", at(s, s.product)->a = s.test);
  GRAPH_FAULT("operand of the wrong representation", at(s, s.phi)->representation = FLOAT);
  GRAPH_FAULT("has the wrong representation", at(s, s.test)->representation = WORD);
  GRAPH_FAULT("lacks an operand", at(s, s.product)->b = NONE);
  GRAPH_FAULT("an operand too many", at(s, s.product)->c = s.x);
  GRAPH_FAULT("list that does not fit", at(s, s.product)->list_size = 1);
}

TEST(phis_are_fed_on_every_edge) {
  GRAPH_FAULT("not fed on every edge", at(s, s.product)->next = block(s, IF_FALSE)->last);
  GRAPH_FAULT("not to a phi", at(s, at(s, s.product)->next)->a = s.x);
  GRAPH_FAULT("straight to a block with phis", block(s, ENTRY)->successors[1] = MERGE;
              *block(s, IF_FALSE) = (Block){0});
}

TEST(blocks_are_well_formed) {
  GRAPH_FAULT("its only terminator", at(s, s.product)->op = OP_RETURN);
  GRAPH_FAULT("its only terminator", at(s, s.phi)->next = NONE);
  GRAPH_FAULT("linked in twice", at(s, s.product)->next = s.product);
  GRAPH_FAULT("leads to no block", block(s, IF_TRUE)->successors[0] = MERGE + 1);
  GRAPH_FAULT("nothing reaches", block(s, ENTRY)->successors[1] = IF_TRUE);
  GRAPH_FAULT("not to a loop's header", Instruction *last = at(s, block(s, MERGE)->last);
              *last = (Instruction){.op = OP_JUMP, .representation = VOID};
              block(s, MERGE)->successors[0] = IF_TRUE);
}

TEST(an_overflow_is_read_at_once) {
  GRAPH_FAULT("does not directly follow", at(s, s.sum)->op = OP_ADD);
  GRAPH_FAULT("does not directly follow", at(s, s.overflowed)->a = s.x);
}

TEST(integers_raw_numbers_and_addresses_stay_apart) {
  TYPE_FAULT("wrong type", Ref raw = constant_raw(s.b, 3); at(s, block(s, MERGE)->last)->a = raw);
  TYPE_FAULT("wrong type", Ref address = constant_address(s.b, engine); at(s, s.sum)->b = address);
  TYPE_FAULT("wrong type", at(s, s.product)->op = OP_LOAD; at(s, s.product)->b = NONE);
  TYPE_FAULT("wrong type", Ref odd = constant_number(s.b, KIND_INT, 3); at(s, s.sum)->b = odd);
  TYPE_FAULT("impossible type", info_of(s.b, s.product)->type.low = 21);
  TYPE_FAULT("impossible type", info_of(s.b, s.x)->type.kinds |= KIND_ADDRESS);
}

RUN_TESTS(WITH_ENGINE(definitions_dominate_their_uses),
          WITH_ENGINE(operands_have_their_representations), WITH_ENGINE(phis_are_fed_on_every_edge),
          WITH_ENGINE(blocks_are_well_formed), WITH_ENGINE(an_overflow_is_read_at_once),
          WITH_ENGINE(integers_raw_numbers_and_addresses_stay_apart))
