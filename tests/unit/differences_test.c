// No policy changes a program's output, so only made-up jobs can show that compare would notice.
#include "cli/output/data.h"
#include "cli/study/differences.h"
#include "tests/unit/runtime_support.h"

static JobGroup group(const char *name, const char *first, const char *second, int status) {
  JobGroup made = {.name = name};
  for (int i = 0; i < 2; i++) {
    const char *text = i ? second : first;
    Job *job = NEW(Job);
    *job = (Job){.status = status, .output = source_new("", text, strlen(text))};
    LIST_ADD(made.jobs, job);
  }
  return made;
}

// The first line that differs from two runs that print a time and a result, or 0.
static int difference(const char *output, int status) {
  JobGroups groups = {0};
  LIST_ADD(groups, group("a", "time 1\nresult\n", "time 2\nresult\n", 0));
  LIST_ADD(groups, group("b", output, output, status));
  json_t *check = check_outputs(groups);
  assert_int_equal(int_at(check, "varying_lines"), 1);
  assert_int_equal(is_true_at(check, "same"), int_at(check, "line") == 0);
  return int_at(check, "line");
}

TEST(only_steady_lines_are_compared) {
  assert_int_equal(difference("time 3\nresult\n", 0), 0);
  assert_int_equal(difference("time 3\nwrong\n", 0), 2);
  assert_int_equal(difference("time 3\n", 0), 2);
  assert_int_equal(difference("time 3\nresult\nmore\n", 0), 3);
  assert_int_equal(difference("time 3\nresult\n", 7), 3);
}

RUN_TESTS(WITH_ENGINE(only_steady_lines_are_compared))
