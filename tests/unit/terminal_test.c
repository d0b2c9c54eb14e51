#include "profile/log/terminal.h"
#include "tests/unit/runtime_support.h"

static const Terminal modern = {.has_colour = true, .is_utf8 = true}, ascii = {0};

static const char *wrapped(const char *text, int first_width, int width) {
  Lines lines = wrap_text(text, first_width, width);
  const char *joined = "";
  FOR_EACH (line, lines)
    joined = format_text("%s%s|", joined, *line);
  return joined;
}

TEST(width_counts_cells) {
  assert_int_equal(display_width("日本e\u0301"), 5);
  assert_int_equal(display_width(coloured(modern, COLOUR_RED, "red")), 3);
  assert_string_equal(coloured(ascii, COLOUR_RED, "red"), "red");
}

TEST(nothing_that_a_terminal_obeys_gets_through) {
  assert_string_equal(printable(modern, "a\n\033[2J\x7f\xc2\x9b\xe2\x80\xae\xe2\x80\xac\xff日"),
                      "a\\n\\x1b[2J\\x7f\\u009b\\u202e\\u202c\\xff日");
  assert_string_equal(printable(ascii, "é😀"), "\\u00e9\\U0001f600");
}

TEST(lines_end_at_spaces_if_they_can) {
  assert_string_equal(wrapped("", 5, 5), "|");
  assert_string_equal(wrapped("  one two  three", 9, 5), "  one two|three|");
  assert_string_equal(wrapped("a bcdefghij k", 5, 5), "a bcd|efghi|j k|");
  assert_string_equal(wrapped("日本e\u0301語", 3, 3), "日|本e\u0301|語|");
  assert_string_equal(wrapped("日本", 0, 0), "日|本|");
}

TEST(each_line_ends_its_colour) {
  assert_string_equal(wrapped(coloured(modern, COLOUR_RED, "one two"), 3, 3),
                      "\033[31mone\033[0m|\033[31mtwo\033[0m|");
}

RUN_TESTS(WITH_ENGINE(width_counts_cells), WITH_ENGINE(nothing_that_a_terminal_obeys_gets_through),
          WITH_ENGINE(lines_end_at_spaces_if_they_can), WITH_ENGINE(each_line_ends_its_colour))
