// The quick back end's code, against running the same graph an instruction at a time.
#include "jit/quick/quick.h"
#include "tests/unit/random_graphs.h"

#include <errno.h>
#include <stdio.h>
#include <sys/resource.h>

enum { GRAPHS = 3000 };

typedef int64_t (*Native)(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);

static void choose_arguments(int64_t *arguments) {
  arguments[0] = (int64_t)&world;
  for (int i = 1; i < MAX_CALL_ARGUMENTS; i++)
    arguments[i] = (int64_t)random_bits() >> random_below(64);
}

static int64_t call_native(const void *entry, const int64_t *x) {
  return ((Native)entry)(x[0], x[1], x[2], x[3], x[4], x[5]);
}

// One number for the result and all that the run did. It leaves the world as new.
static uint64_t outcome_of(int64_t result) {
  for (int i = 0; i < MEMORY_WORDS; i++)
    observe(world.words[i], plain_bits(world.floats[i]), 0, 0, 0, 0);
  uint64_t outcome = observe((Value)result, 0, 0, 0, 0, 0);
  world = (World){0};
  return outcome;
}

// Returns the size of its code.
static size_t check_graph(Graph *graph, Heat *heat) {
  QuickCode code = quick_compile(graph, heat, NULL);
  assert_non_null(code.entry);
  int64_t arguments[MAX_CALL_ARGUMENTS];
  choose_arguments(arguments);
  uint64_t expected = outcome_of(run_graph(graph, arguments));
  assert_int_equal(outcome_of(call_native(code.entry, arguments)), expected);
  quick_free(code);
  return code.size;
}

TEST(code_does_what_its_graph_says) {
  for (int i = 0; i < GRAPHS; i++)
    check_graph(random_graph(0), NULL);
}

// AArch64's shorter jumps reach 32 KB and 1 MB.
TEST(jumps_reach_across_very_large_code) {
  size_t code_size = 0;
  for (int size = 2000; code_size < 2 << 20; size *= 2)
    code_size = check_graph(random_graph(size), NULL);
}

// Stands in for the top tier.
static struct {
  const Graph *graph;
  int reports_left, takeovers;
} top;

static int64_t take_over(int64_t first, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f) {
  const Graph *graph = top.graph;
  if (first == (int64_t)&world) return run_graph(graph, (int64_t[]){first, b, c, d, e, f});
  const Block *header = &graph->blocks.items[first];
  assert_true(header->is_takeover);
  Word *values = NEW_ARRAY(Word, graph->instructions.count),
       *moved = NEW_ARRAY(Word, graph->instructions.count);
  for (int i = 0; i < header->live_count; i++) {
    Ref ref = graph->lists.items[header->live + i];
    values[ref] = moved[ref] = ((const Word *)graph->takeover_buffer)[i];
  }
  top.takeovers++;
  return run_from(graph, (int)first, values, moved, NULL);
}

static void report_until_ready(Heat *heat) {
  if (top.reports_left-- > 0)
    heat->countdown = 0;
  else
    heat->successor = take_over;
}

TEST(the_top_tier_takes_over_calls_and_running_loops) {
  for (int i = 0; i < GRAPHS; i++) {
    Graph *graph = random_graph(0);
    top.graph = graph;
    top.reports_left = (int)random_below(4);
    check_graph(graph,
                &(Heat){random_below(2), 1 + (int)random_below(2), report_until_ready, NULL});
  }
  assert_true(top.takeovers > GRAPHS / 10);
}

// Counts its first parameter down to zero.
static Graph *counting_graph(void) {
  Maker m = {.graph = NEW(Graph)};
  m.graph->parameter_count = 1;
  LIST_ADD(m.graph->instructions, (Instruction){.op = OP_PARAMETER});
  int entry = make_block(&m), header = make_block(&m), body = make_block(&m), end = make_block(&m);
  m.block = header;
  Ref counter = make_op(&m, OP_PHI, NONE, NONE);
  make_branch(&m, make_op(&m, OP_LESS, make_number(&m, 0), counter), body, end);
  m.block = entry;
  make_op(&m, OP_MOVE, counter, make(&m, (Instruction){.op = OP_PARAMETER}));
  make_jump(&m, header);
  m.block = body;
  make_op(&m, OP_MOVE, counter, make_op(&m, OP_SUBTRACT, counter, make_number(&m, 1)));
  make_jump(&m, header);
  m.block = end;
  make_op(&m, OP_RETURN, counter, NONE);
  return m.graph;
}

TEST(heat_counts_each_call_and_each_test_of_a_loop) {
  Heat heat = {.countdown = 1000, .full_fuel = 7};
  QuickCode code = quick_compile(counting_graph(), &heat, NULL);
  call_native(code.entry, (int64_t[MAX_CALL_ARGUMENTS]){3});
  assert_int_equal(heat.countdown, 1000 - 1 - 4);
  call_native(code.entry, (int64_t[MAX_CALL_ARGUMENTS]){100});
  assert_int_equal(heat.countdown, 1000 - 2 - 4 - 101);
  quick_free(code);
}

static bool has_writable_code(void) {
  FILE *maps = fopen("/proc/self/maps", "re");
  assert_non_null(maps);
  bool found = false;
  for (char line[4096]; fgets(line, sizeof line, maps);)
    found |= strstr(line, " rwx") != NULL;
  fclose(maps);
  return found;
}

TEST(code_is_never_writable_and_its_memory_goes_back) {
  enum { COUNT = 2000 };
  QuickCode *codes = NEW_ARRAY(QuickCode, COUNT);
  for (int i = 0; i < COUNT; i++) {
    codes[i] = quick_compile(counting_graph(), NULL, NULL);
    assert_true(quick_contains(codes[i].entry));
  }
  assert_false(has_writable_code());
  for (int i = 0; i < COUNT; i++)
    quick_free(codes[i]);
  for (int i = 0; i < COUNT; i++)
    assert_false(quick_contains(codes[i].entry));
}

TEST(a_compilation_that_gets_no_memory_fails_and_the_process_goes_on) {
#ifdef __SANITIZE_ADDRESS__
  skip(); // Its malloc() ends the process instead of failing.
#endif
  Graph *graph = counting_graph();
  while (graph->instructions.count < 1000000)
    LIST_ADD(graph->instructions, (Instruction){.op = OP_CONSTANT});
  struct rlimit space;
  assert_int_equal(getrlimit(RLIMIT_AS, &space), 0);
  assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){0, space.rlim_max}), 0);
  struct rlimit now;
  if (getrlimit(RLIMIT_AS, &now) == 0 && now.rlim_cur) skip(); // An emulator ignores the limit.
  QuickCode code = quick_compile(graph, NULL, NULL);
  int error = errno;
  assert_int_equal(setrlimit(RLIMIT_AS, &space), 0);
  assert_null(code.entry);
  assert_int_equal(error, ENOMEM);
}

RUN_TESTS(WITH_ENGINE(code_does_what_its_graph_says),
          WITH_ENGINE(jumps_reach_across_very_large_code),
          WITH_ENGINE(the_top_tier_takes_over_calls_and_running_loops),
          WITH_ENGINE(heat_counts_each_call_and_each_test_of_a_loop),
          WITH_ENGINE(code_is_never_writable_and_its_memory_goes_back),
          WITH_ENGINE(a_compilation_that_gets_no_memory_fails_and_the_process_goes_on))
