#include "cli/explain/screen.h"

#include "profile/log/terminal.h"

#include <limits.h>
#include <unistr.h>

enum { LONGEST_SOURCE_LINE = 200, ELLIPSIS = sizeof "..." - 1 };

int screen_width(void) {
  Terminal terminal = terminal_behind(stdout);
  return terminal.is_present ? terminal.width : INT_MAX;
}

static const char *shown(const char *text) {
  Terminal terminal = terminal_behind(stdout);
  return terminal.is_present ? printable(terminal, text) : text;
}

void show(int indent, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_wrapped(stdout, screen_width(), indent, shown(format_text_list(format, arguments)));
  va_end(arguments);
}

static const char *next_character(const char *text) {
  int size = u8_strmblen((const uint8_t *)text);
  return text + (size > 0 ? size : 1);
}

static int width_between(const char *start, const char *end) {
  return display_width(format_text("%.*s", (int)(end - start), start));
}

// The end of the longest start of the text that fits.
static const char *end_within(const char *text, int width) {
  for (const char *next; *text; text = next) {
    next = next_character(text);
    width -= width_between(text, next);
    if (width < 0) break;
  }
  return text;
}

void show_flag(const char *head, const char *flag) {
  int width = screen_width();
  flag = shown(flag);
  if (display_width(head) + display_width(flag) <= width) {
    printf("%s%s\n", head, flag);
    return;
  }
  if (head[strspn(head, " ")]) show(0, "%s", head);
  bool is_quoted = false; // Within quotes, a backslash would continue nothing.
  while (is_quoted + display_width(flag) > width) {
    const char *end = end_within(flag, width - (int)strlen("''\\"));
    const char *comma = memrchr(flag, ',', (size_t)(end - flag));
    end = comma ? comma + 1 : end - (end[-1] == '\\');
    fputs(is_quoted ? "'" : "", stdout);
    for (; flag < end; flag++) {
      if (*flag == '\'') is_quoted = !is_quoted;
      if (*flag == '\\' && !is_quoted) putchar(*flag++);
      putchar(*flag);
    }
    puts(is_quoted ? "'\\" : "\\");
  }
  printf("%s%s\n", is_quoted ? "'" : "", flag);
}

static const char *cut_short(const char *text, int width) {
  if (!*end_within(text, width)) return text;
  return format_text("%.*s...", (int)(end_within(text, width - ELLIPSIS) - text), text);
}

// A tab's width is the terminal's secret, so there it becomes a space.
static const char *shown_source(const char *text, const char *end) {
  char *copy = format_text("%.*s", (int)(end - text), text);
  for (char *tab = copy; screen_width() < INT_MAX && (tab = strchr(tab, '\t'));)
    *tab = ' ';
  return shown(copy);
}

void show_source_line(const char *head, Source *source, int line) {
  const char *text = source_line(source, line);
  int width =
      screen_width() < INT_MAX ? screen_width() - display_width(head) - 1 : LONGEST_SOURCE_LINE;
  printf("%s%s%s\n", head, *text ? " " : "",
         cut_short(shown_source(text, text + strlen(text)), width));
}

void show_excerpt(Source *source, uint32_t offset) {
  int width = screen_width();
  if (width == INT_MAX) {
    fputs(source_excerpt(source, offset), stdout);
    return;
  }
  Position at = source_position(source, offset);
  const char *line = source_line(source, at.line), *site = line;
  for (int column = 1; column < at.column && *site; column++)
    site = next_character(site);
  const char *before = shown_source(line, site), *after = shown_source(site, site + strlen(site));
  int lead = display_width(before);
  if (lead > width / 2 && lead + display_width(after) > width)
    before = format_text("...%s", end_within(before, lead - width / 2 + ELLIPSIS));
  show(2, "%s:%d:%d", source->path, at.line, at.column);
  printf("%s\n%*s^\n", cut_short(format_text("%s%s", before, after), width), display_width(before),
         "");
}
