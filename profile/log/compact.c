// Sorts the rows into tables, trees and sentences, and lays out the sentences:
//
//   compiled     total: quick code, 2 of 3 calls inlined, 0.12 ms, 478 bytes
//   verb         subject: words, details
#include "profile/log/compact_page.h"

enum { NARROW_PAGE = 50, TAB_WIDTH = 8 };

const char *filling(const char *text, int width) {
  int lack = width - display_width(text);
  return format_text("%*s", lack > 0 ? lack : 0, "");
}

void print_line(Page page, const char *line) {
  size_t size = strlen(line);
  while (size && line[size - 1] == ' ')
    size--;
  fprintf(page.stream, "%.*s\n", (int)size, line);
}

void print_hanging(Page page, const char *start, const char *margin, const char *text) {
  int width = page.terminal.width;
  Lines lines = wrap_text(text, width - display_width(start), width - display_width(margin));
  for (int i = 0; i < lines.count; i++)
    print_line(page, format_text("%s%s", i ? margin : start, lines.items[i]));
}

static void print_labelled(Page page, const char *label, const char *text) {
  bool has_column = page.terminal.width >= NARROW_PAGE && display_width(label) < VERB_WIDTH;
  if (!has_column) return print_hanging(page, "", "    ", format_text("%s %s", label, text));
  print_hanging(page, format_text("%s%s", label, filling(label, VERB_WIDTH)),
                filling("", VERB_WIDTH), text);
}

// Narrows the widest gaps first, so that columns stay in line for as long as they can.
static const char *squeezed(const char *line, int excess) {
  char *text = format_text("%s", line);
  for (; excess > 0; excess--) {
    char *widest = NULL;
    size_t most = 1;
    for (char *gap = text; (gap = strchr(gap, ' ')); gap += strspn(gap, " ")) {
      if (strspn(gap, " ") <= most) continue;
      widest = gap;
      most = strspn(gap, " ");
    }
    if (!widest) break;
    memmove(widest, widest + 1, strlen(widest));
  }
  return text;
}

// A line that someone else has laid out, such as one of a listing.
static void print_fitted(Page page, char *line) {
  const char *text = shown_on(page, strsep(&line, "\t"));
  while (line) {
    int stop = (display_width(text) / TAB_WIDTH + 1) * TAB_WIDTH;
    text = format_text("%s%s%s", text, filling(text, stop), shown_on(page, strsep(&line, "\t")));
  }
  print_hanging(page, "", "    ", squeezed(text, display_width(text) - page.terminal.width));
}

// A block with no sentence above it is another program's input, which wrapping could spoil.
static void print_block(Page page, const CompactRow *row) {
  for (char *rest = format_text("%s", row->block); rest && *rest;) {
    char *line = strsep(&rest, "\n");
    if (row->verb)
      print_fitted(page, line);
    else
      print_line(page, shown_on(page, line));
  }
}

static const char *sentence_of(Page page, const CompactRow *row) {
  const char *text = format_text("%s%s%s", shown_on(page, row->subject), row->words ? ": " : "",
                                 shown_on(page, row->words));
  if (!row->details) return text;
  char *details = format_text(", %s", shown_on(page, row->details));
  int room = page.terminal.width - VERB_WIDTH - display_width(text);
  for (char *end = strchr(details, '\0'); end > details && display_width(details) > room; end--)
    if (end[-1] == ',' && *end == ' ') end[-1] = '\0';
  return format_text("%s%s", text, coloured(page.terminal, COLOUR_FAINT, details));
}

static void print_sentence(Page page, const CompactRow *row) {
  if (row->verb)
    print_labelled(page, coloured(page.terminal, row->colour, row->verb), sentence_of(page, row));
  else if (row->words)
    print_fitted(page, format_text("%s", row->words));
  FOR_EACH (remark, row->remarks)
    print_labelled(page, coloured(page.terminal, COLOUR_FAINT, format_text("  %s", remark->label)),
                   shown_on(page, remark->text));
  if (row->block) print_block(page, row);
}

static bool go_together(const CompactRow *first, const CompactRow *other) {
  if (!first->cells.count) return first->depth && other->depth;
  return first->cells.count == other->cells.count &&
         strcmp(first->cells.items[0].heading, other->cells.items[0].heading) == 0;
}

void print_compactly(FILE *stream, Terminal terminal, const CompactRow *rows, int count) {
  Page page = {terminal, stream};
  for (int start = 0, size; start < count; start += size) {
    const CompactRow *first = &rows[start];
    for (size = 1; start + size < count && go_together(first, first + size);)
      size++;
    if (first->cells.count)
      print_cells(page, first, size);
    else if (first->depth)
      print_branches(page, first, size);
    else
      print_sentence(page, first);
  }
}
