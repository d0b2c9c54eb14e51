// What an exit must save, and carrying on from it. The number 77 marks the place in each program.
#include "interp/tree/execute.h"
#include "tests/unit/graph_support.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MARK = 77 };

static Target *load_body(const char *body) {
  return load_main(format_text("function list(a, b, c) { return [a, b, c]; }"
                               "function main(a, b, c) { %s }",
                               body));
}

// The one-letter variables that are live after the mark.
static const char *live_in(const char *body) {
  Target *target = load_body(body);
  const char *names = "";
  for (int slot = 0; slot < target->slot_count; slot++)
    if (target->slot_names[slot]->size == 1 &&
        is_read_after(target, find_number(target->body, MARK), slot))
      names = format_text("%s%s", names, target->slot_names[slot]->bytes);
  return names;
}

TEST(liveness_follows_every_path) {
  assert_string_equal(live_in("return a + 77 + b;"), "b");
  assert_string_equal(live_in("a = 77; b = c; return a + b;"), "c");
  assert_string_equal(live_in("if (77) { a = 1; b = 1; } else { b = 2; } return a + b;"), "a");
  assert_string_equal(live_in("77 && (a = 1); return a;"), "a");
  assert_string_equal(live_in("77; return a; b;"), "a");
}

TEST(liveness_goes_round_loops) {
  assert_string_equal(live_in("while (a) { b; c = 1; c; 77; }"), "ab");
  assert_string_equal(live_in("while (a) { 77; break; b; } return c;"), "c");
  assert_string_equal(live_in("for (; 1; a) { 77; continue; b; } return c;"), "ac");
  assert_string_equal(live_in("while (1) { a; while (1) { 77; break; } b = 1; } b;"), "a");
}

TEST(liveness_is_exact_for_any_number_of_variables) {
  const char *spares = "";
  for (int i = 0; i < 70; i++)
    spares = format_text("%s spare%d = 0;", spares, i);
  assert_string_equal(live_in(format_text("%s x = 0; y = 0; 77; z = 1; return y + z;", spares)),
                      "y");
}

TEST(a_program_that_can_look_at_frames_keeps_everything) {
  assert_string_equal(live_in("77; stacktrace();"), "abc");
}

// Carries on as if the mark had given the last of the values, with a, b and c set to 1, 2 and 3.
static const char *resumed(const char *body, const Value *values, int count) {
  Target *target = load_body(body);
  Frame *frame = allocate(frame_size(target));
  *frame = (Frame){.target = target, .depth = 1, .profiling = 1};
  for (int slot = 0; slot < target->parameter_count; slot++)
    frame->slots[slot] = from_int(slot + 1);
  Value *taken = memcpy(NEW_ARRAY(Value, count), values, (size_t)count * sizeof(Value));
  return shown(resume(frame, find_number(target->body, MARK), taken, count, NULL));
}

TEST(resuming_uses_the_pending_operands_and_repeats_nothing) {
  Value values[] = {from_int(100), from_int(20), from_int(5)};
  assert_string_equal(resumed("return [(a = 9) - ((b = 9) - 77) * c, a, b];", values, 3),
                      "[55, 1, 2]");
  values[0] = from_cell(function_named(engine, intern(engine, "list", strlen("list"))));
  assert_string_equal(resumed("return missing(a, 77, c);", values, 3), "[20, 5, 3]");
}

TEST(resuming_steers_by_the_value) {
  Value yes = VALUE_TRUE, no = VALUE_FALSE;
  assert_string_equal(resumed("if (77) { a = 5; } else { a = 6; } return a;", &no, 1), "6");
  assert_string_equal(resumed("return [77 || (a = 5) > 9, a];", &yes, 1), "[true, 1]");
  assert_string_equal(resumed("return [77 || (a = 5) > 9, a];", &no, 1), "[false, 5]");
  assert_string_equal(resumed("while (77) { return a; } return b;", &yes, 1), "1");
  assert_string_equal(resumed("while (77) { return a; } return b;", &no, 1), "2");
}

TEST(resuming_finishes_the_loops_around_it) {
  const char *loops = "for (; a < 3; a = a + 1) {"
                      "  for (b = 0; true; b = b + 1) { c = c + 77; if (b >= 3) { break; } }"
                      "} return [a, b, c];";
  assert_string_equal(resumed(loops, (Value[]){from_int(1000), from_int(0)}, 2), "[3, 3, 1385]");
}

// Takes the exit of a guard on `a + 77` that fails for 1 + 2, as no right guard would. Returns the
// node's state afterwards.
static unsigned take_needless_exits(int count) {
  Target *target = load_body("return a + 77;");
  profile_new(engine, &(Tiering){0});
  Compilation compilation = {.unit = unit_of(target, NULL)};
  const uint8_t frames[] = {0, 2, FROM_CONSTANT, from_int(1), FROM_CONSTANT, from_int(2)};
  ExitBuffer *buffer = NEW(ExitBuffer);
  Exit *exit = buffer->exit = allocate(sizeof(Exit) + sizeof frames);
  *exit = (Exit){.compilation = &compilation,
                 .call = &(Call){.target = target},
                 .finished = find_number(target->body, MARK),
                 .cause = DEOPT_GUARD};
  memcpy(exit->frames, frames, sizeof frames);
  for (int i = 0; i < count; i++)
    assert_int_equal(deoptimize(buffer), from_int(3));
  return exit->finished->parent->state;
}

TEST(a_node_that_keeps_exiting_becomes_generic) {
  unsetenv("TRIFLE_VERIFY");
  assert_int_equal(take_needless_exits(15), SAW_INT);
  assert_int_equal(take_needless_exits(16), SAW_INT | SAW_GENERIC | SAW_SETTLED);
}

TEST(a_node_that_keeps_exiting_fails_a_test) {
  pid_t child = fork();
  if (child == 0) {
    setenv("TRIFLE_VERIFY", "1", true);
    close(STDERR_FILENO);
    take_needless_exits(16);
    _exit(0);
  }
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

RUN_TESTS(WITH_ENGINE(a_node_that_keeps_exiting_becomes_generic),
          WITH_ENGINE(a_node_that_keeps_exiting_fails_a_test),
          WITH_ENGINE(liveness_follows_every_path), WITH_ENGINE(liveness_goes_round_loops),
          WITH_ENGINE(liveness_is_exact_for_any_number_of_variables),
          WITH_ENGINE(a_program_that_can_look_at_frames_keeps_everything),
          WITH_ENGINE(resuming_uses_the_pending_operands_and_repeats_nothing),
          WITH_ENGINE(resuming_steers_by_the_value),
          WITH_ENGINE(resuming_finishes_the_loops_around_it))
