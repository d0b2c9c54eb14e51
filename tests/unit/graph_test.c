// Merging paths, removing dead code, and turning branches into selects.
#include "tests/unit/graph_support.h"

// if (x < 10) { first arm } else { second arm }
typedef struct Diamond {
  Builder *b;
  Ref x;
  Label otherwise, done;
} Diamond;

static Diamond begin_diamond(void) {
  Builder *b = new_builder();
  return (Diamond){.b = b, .x = add_parameter(b, raw_type(0, 100))};
}

static void first_arm(Diamond *d, int share) {
  branch_unless(d->b, emit_with(d->b, OP_LESS, d->x, 10), &d->otherwise, share);
}

static void second_arm(Diamond *d) {
  jump_to(d->b, &d->done);
  arrive_at(d->b, &d->otherwise);
}

static Ref push_pair(Builder *b, Ref first, Ref second) {
  Virtual *pair = new_virtual(b, SHAPE_ARRAY);
  pair->count = 2;
  pair->fields[0] = first;
  pair->fields[1] = second;
  push(b, pair->ref);
  return pair->ref;
}

// Gives x + 1 below 10, and else 3 * x.
static Diamond choose_number(int share) {
  Diamond d = begin_diamond();
  first_arm(&d, share);
  push(d.b, emit_with(d.b, OP_ADD, d.x, 1));
  second_arm(&d);
  push(d.b, emit_with(d.b, OP_MULTIPLY, d.x, 3));
  arrive_at(d.b, &d.done);
  return d;
}

static void assert_chooses(const Graph *graph) {
  for (int64_t x = 0; x <= 100; x++)
    assert_int_equal(run_graph(graph, &x), x < 10 ? x + 1 : 3 * x);
}

TEST(different_values_meet_in_a_phi_that_spans_both) {
  Diamond d = choose_number(CERTAIN / 2);
  Ref phi = pop(d.b);
  assert_int_equal(known_type(d.b, phi).low, 1);
  assert_int_equal(known_type(d.b, phi).high, 300);
  return_value(d.b, phi);
  assert_chooses(d.b->graph);
}

TEST(what_one_path_knows_is_lost) {
  Diamond d = begin_diamond();
  Builder *b = d.b;
  Address kept = {ALIAS_ARRAY_HEADER, d.x, NONE, 0}, changed = {ALIAS_ELEMENT, d.x, NONE, 8};
  Ref before = emit_with(b, OP_XOR, d.x, 5), loaded = load(b, OP_LOAD, kept, raw_type(0, 9));
  load(b, OP_LOAD, changed, raw_type(0, 9));
  first_arm(&d, CERTAIN / 2);
  Ref inside = emit_with(b, OP_XOR, d.x, 6);
  second_arm(&d);
  store(b, OP_STORE, (Address){ALIAS_ELEMENT, before, NONE, 0}, d.x);
  arrive_at(b, &d.done);
  assert_false(is_constant(b, emit_with(b, OP_LESS, d.x, 10)));
  assert_int_equal(emit_with(b, OP_XOR, d.x, 5), before);
  assert_int_not_equal(emit_with(b, OP_XOR, d.x, 6), inside);
  assert_int_equal(known_contents(&b->state, kept), loaded);
  assert_int_equal(known_contents(&b->state, changed), NONE);
}

TEST(objects_that_line_up_stay_virtual_with_their_cycles) {
  Diamond d = begin_diamond();
  Builder *b = d.b;
  first_arm(&d, CERTAIN / 2);
  for (int arm = 0; arm < 2; arm++) {
    if (arm) second_arm(&d);
    Ref pair = push_pair(b, constant_raw(b, 2 * arm), NONE);
    change_virtual(b, virtual_of(b, pair))->fields[1] = pair;
  }
  arrive_at(b, &d.done);
  const Virtual *merged = virtual_of(b, pop(b));
  assert_non_null(merged);
  assert_int_equal(merged->fields[1], merged->ref);
  return_value(b, merged->fields[0]);
  assert_int_equal(run_graph(b->graph, (int64_t[]){9}), 0);
  assert_int_equal(run_graph(b->graph, (int64_t[]){10}), 2);
}

TEST(objects_that_are_one_on_only_one_path_are_allocated) {
  Diamond d = begin_diamond();
  Builder *b = d.b;
  first_arm(&d, CERTAIN / 2);
  push(b, push_pair(b, d.x, d.x));
  second_arm(&d);
  push_pair(b, d.x, d.x);
  push_pair(b, d.x, d.x);
  arrive_at(b, &d.done);
  assert_null(virtual_of(b, pop(b)));
  assert_null(virtual_of(b, pop(b)));
  assert_int_equal(count_instructions(b->graph, OP_ALLOCATE), 3);
}

TEST(dead_code_goes_with_its_phis_and_effects_stay) {
  Diamond d = choose_number(CERTAIN / 2);
  Builder *b = d.b;
  load(b, OP_LOAD, (Address){ALIAS_ELEMENT, pop(b), NONE, 0}, raw_type(0, 9));
  store(b, OP_STORE, (Address){ALIAS_ELEMENT, d.x, NONE, 0}, emit_with(b, OP_XOR, d.x, 1));
  return_value(b, d.x);
  remove_dead_code(b->graph, b->arena);
  const Operation dead[] = {OP_LOAD, OP_PHI, OP_MOVE, OP_ADD, OP_MULTIPLY};
  for (size_t i = 0; i < sizeof dead / sizeof *dead; i++)
    assert_int_equal(count_instructions(b->graph, dead[i]), 0);
  assert_int_equal(count_instructions(b->graph, OP_STORE), 1);
  assert_int_equal(count_instructions(b->graph, OP_XOR), 1);
}

TEST(only_a_branch_that_goes_both_ways_becomes_a_select) {
  for (int is_even = 0; is_even <= 1; is_even++) {
    Diamond d = choose_number(is_even ? CERTAIN / 2 : 1);
    return_value(d.b, pop(d.b));
    remove_dead_code(d.b->graph, d.b->arena);
    convert_to_selects(d.b->graph, d.b->arena);
    assert_int_equal(count_instructions(d.b->graph, OP_SELECT), is_even);
    assert_int_equal(count_instructions(d.b->graph, OP_BRANCH), !is_even);
    assert_chooses(d.b->graph);
  }
}

TEST(a_division_does_not_leave_the_branch_that_protects_it) {
  Diamond d = begin_diamond();
  first_arm(&d, CERTAIN / 2);
  push(d.b, d.x);
  second_arm(&d);
  push(d.b, emit(d.b, OP_DIVIDE, constant_raw(d.b, 100), d.x));
  arrive_at(d.b, &d.done);
  return_value(d.b, pop(d.b));
  convert_to_selects(d.b->graph, d.b->arena);
  assert_int_equal(count_instructions(d.b->graph, OP_SELECT), 0);
}

TEST(a_compact_graph_has_only_what_is_used) {
  Diamond d = choose_number(CERTAIN / 2);
  Builder *b = d.b;
  emit_with(b, OP_XOR, d.x, 77);
  return_value(b, pop(b));
  remove_dead_code(b->graph, b->arena);
  convert_to_selects(b->graph, b->arena);
  const Graph *graph = compact_graph(b->graph, b->arena, &(Ref *){NULL});
  new_builder(); // The copy outlives the arena.
  assert_int_equal(graph->blocks.count, 2);
  // With NONE, and the constants 10, 1 and 3.
  assert_int_equal(graph->instructions.count, count_instructions(graph, OPERATION_COUNT) + 4);
  assert_chooses(graph);
}

TEST(what_every_path_knows_stays_known) {
  Builder *b = new_builder();
  Ref x = add_parameter(b, raw_type(0, 100));
  Label done = {0};
  for (int limit = 90; limit > 50; limit -= 10) {
    Label above = {0};
    branch_unless(b, emit_with(b, OP_LESS, x, limit), &above, CERTAIN / 2);
    assert_int_equal(known_type(b, x).high, limit - 1);
    if (limit < 90) forward_paths(&above, &done);
  }
  arrive_at(b, &done);
  assert_int_equal(known_type(b, x).low, 0);
  assert_int_equal(known_type(b, x).high, 89);
}

TEST(unreachable_code_adds_nothing_and_forgets_nothing) {
  Diamond d = begin_diamond();
  Builder *b = d.b;
  Address place = {ALIAS_ELEMENT, d.x, NONE, 0};
  Ref loaded = load(b, OP_LOAD, place, raw_type(0, 9)), pair = push_pair(b, d.x, d.x);
  require(b, emit_with(b, OP_LESS, d.x, 0), &d.otherwise);
  assert_false(is_reachable(b));
  int count = count_instructions(b->graph, OPERATION_COUNT);
  assert_int_equal(emit_with(b, OP_ADD, d.x, 1), UNREACHED);
  assert_int_equal(load(b, OP_LOAD, place, raw_type(0, 9)), UNREACHED);
  assert_int_equal(emit_call(b, THIS_CODE, &d.x, 1, raw_type(0, 9)), UNREACHED);
  for (int i = 0; i < 3; i++)
    assert_int_equal(pop(b), UNREACHED);
  assert_null(virtual_of(b, pair));
  store(b, OP_STORE, place, pair);
  require(b, constant_bool(b, false), OR_EXIT);
  assert_int_equal(count_instructions(b->graph, OPERATION_COUNT), count);
  assert_int_equal(b->loops.changed_aliases, 0);

  arrive_at(b, &d.otherwise);
  assert_int_equal(load(b, OP_LOAD, place, raw_type(0, 9)), loaded);
  assert_non_null(virtual_of(b, pop(b)));
}

RUN_TESTS(WITH_ENGINE(unreachable_code_adds_nothing_and_forgets_nothing),
          WITH_ENGINE(a_compact_graph_has_only_what_is_used),
          WITH_ENGINE(what_every_path_knows_stays_known),
          WITH_ENGINE(different_values_meet_in_a_phi_that_spans_both),
          WITH_ENGINE(what_one_path_knows_is_lost),
          WITH_ENGINE(objects_that_line_up_stay_virtual_with_their_cycles),
          WITH_ENGINE(objects_that_are_one_on_only_one_path_are_allocated),
          WITH_ENGINE(dead_code_goes_with_its_phis_and_effects_stay),
          WITH_ENGINE(only_a_branch_that_goes_both_ways_becomes_a_select),
          WITH_ENGINE(a_division_does_not_leave_the_branch_that_protects_it))
