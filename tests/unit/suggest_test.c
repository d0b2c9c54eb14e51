#include "interp/suggest.h"
#include "tests/unit/runtime_support.h"

static const char *nearest(const char *wanted) {
  static const char *const names[] = {"x", "print", "println", "length", "newArray"};
  return nearest_name(wanted, names, sizeof names / sizeof *names);
}

TEST(the_fewest_edits_win) {
  assert_string_equal(nearest("printlnn"), "println");
  assert_string_equal(nearest("prin"), "print");
  assert_string_equal(nearest("lenght"), "length");
  assert_string_equal(nearest("NEWARRAY"), "newArray");
}

TEST(distant_names_are_not_offered) {
  assert_null(nearest("y"));
  assert_null(nearest(""));
  assert_null(nearest("height"));
  assert_null(nearest(format_text("%01000d", 0)));
}

RUN_TESTS(WITH_ENGINE(the_fewest_edits_win), WITH_ENGINE(distant_names_are_not_offered))
