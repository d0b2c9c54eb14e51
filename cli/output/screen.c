#include "cli/output/screen.h"

#include <sys/param.h>
#include <unistr.h>

enum { HANGING = 2, LONGEST_SOURCE_LINE = 200, ELLIPSIS = sizeof "..." - 1 };

int screen_width(void) {
  return terminal_or_plain(stdout).width;
}

void table_print(const Table *table) {
  table_write(table, terminal_or_plain(stdout));
}

void say_hanging(int indent, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Terminal terminal = terminal_or_plain(stdout);
  const char *text = printable(terminal, format_text_list(format, arguments));
  va_end(arguments);
  print_wrapped(stdout, terminal.width, indent ? indent : (int)strspn(text, " "), text);
}

void say_command(const char *words) {
  Terminal terminal = terminal_or_plain(stdout);
  int width = terminal.width - (int)strlen(" \\");
  Lines lines = wrap_text(printable(terminal, words), width, width - HANGING);
  for (int i = 0; i < lines.count; i++)
    printf("%*s%s%s\n", i ? HANGING : 0, "", lines.items[i], i + 1 < lines.count ? " \\" : "");
}

void show_flag(const char *head, const char *flag) {
  int width = screen_width();
  flag = printable(terminal_or_plain(stdout), flag);
  if (display_width(head) + display_width(flag) <= width) {
    printf("%s%s\n", head, flag);
    return;
  }
  if (head[strspn(head, " ")]) say("%s", head);
  bool is_quoted = false; // Within quotes, a backslash would continue nothing.
  while (is_quoted + display_width(flag) > width) {
    const char *end = end_of_fit(flag, width - (int)strlen("''\\"));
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
  if (!*end_of_fit(text, width)) return text;
  return format_text("%.*s...", (int)(end_of_fit(text, width - ELLIPSIS) - text), text);
}

// A tab's width is the terminal's secret, so there it becomes a space.
static const char *shown_source(Terminal terminal, const char *text, const char *end) {
  char *copy = format_text("%.*s", (int)(end - text), text);
  for (char *tab = copy; terminal.is_present && (tab = strchr(tab, '\t'));)
    *tab = ' ';
  return printable(terminal, copy);
}

void show_source_line(const char *head, Source *source, int line) {
  const char *text = source_line(source, line);
  Terminal terminal = terminal_or_plain(stdout);
  int width = terminal.is_present ? terminal.width - display_width(head) - 1 : LONGEST_SOURCE_LINE;
  printf("%s%s%s\n", head, *text ? " " : "",
         cut_short(shown_source(terminal, text, text + strlen(text)), width));
}

void show_excerpt(FILE *stream, Source *source, uint32_t offset) {
  Terminal terminal = terminal_or_plain(stream);
  if (!terminal.is_present) {
    fputs(source_excerpt(source, offset), stream);
    return;
  }
  Position at = source_position(source, offset);
  const char *line = source_line(source, at.line), *site = line;
  for (int column = 1; column < at.column && *site; column++)
    site += MAX(1, u8_strmblen((const uint8_t *)site));
  const char *before = shown_source(terminal, line, site),
             *after = shown_source(terminal, site, site + strlen(site));
  int width = terminal.width, lead = display_width(before);
  if (lead > width / 2 && lead + display_width(after) > width)
    before = format_text("...%s", end_of_fit(before, lead - width / 2 + ELLIPSIS));
  const char *place = format_text("%s:%d:%d", source->path, at.line, at.column);
  print_wrapped(stream, width, HANGING, printable(terminal, place));
  fprintf(stream, "%s\n%*s^\n", cut_short(format_text("%s%s", before, after), width),
          display_width(before), "");
}
