// Sorts the rows into tables, trees and sentences, and lays out the sentences:
//
//   compiled     total: quick code, 2 of 3 calls inlined, 0.12 ms, 478 bytes
//   verb         subject: words, details
#include "profile/log/compact.h"

#include "profile/log/table.h"

enum { NARROW_TERMINAL = 50, TAB_WIDTH = 8 };

static void print_labelled(Terminal terminal, const char *label, const char *text) {
  bool has_column = terminal.width >= NARROW_TERMINAL && display_width(label) < VERB_WIDTH;
  if (!has_column) return print_hanging(terminal, "", "    ", format_text("%s %s", label, text));
  print_hanging(terminal, format_text("%s%s", label, filling(label, VERB_WIDTH)),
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
static void print_fitted(Terminal terminal, char *line) {
  const char *text = printable(terminal, strsep(&line, "\t"));
  while (line) {
    int stop = (display_width(text) / TAB_WIDTH + 1) * TAB_WIDTH;
    text =
        format_text("%s%s%s", text, filling(text, stop), printable(terminal, strsep(&line, "\t")));
  }
  print_hanging(terminal, "", "    ", squeezed(text, display_width(text) - terminal.width));
}

// A block with no sentence above it is another program's input, which wrapping could spoil.
static void print_block(Terminal terminal, const CompactRow *row) {
  for (char *rest = format_text("%s", row->block); rest && *rest;) {
    char *line = strsep(&rest, "\n");
    if (row->verb)
      print_fitted(terminal, line);
    else
      print_line(terminal, printable(terminal, line));
  }
}

static const char *sentence_of(Terminal terminal, const CompactRow *row) {
  const char *text = format_text("%s%s%s", printable(terminal, row->subject),
                                 row->words ? ": " : "", printable(terminal, row->words));
  if (!row->details) return text;
  char *details = format_text(", %s", printable(terminal, row->details));
  int room = terminal.width - VERB_WIDTH - display_width(text);
  for (char *end = strchr(details, '\0'); end > details && display_width(details) > room; end--)
    if (end[-1] == ',' && *end == ' ') end[-1] = '\0';
  return format_text("%s%s", text, coloured(terminal, COLOUR_FAINT, details));
}

static void print_sentence(Terminal terminal, const CompactRow *row) {
  if (row->verb)
    print_labelled(terminal, coloured(terminal, row->colour, row->verb),
                   sentence_of(terminal, row));
  else if (row->words)
    print_fitted(terminal, format_text("%s", row->words));
  FOR_EACH (remark, row->remarks)
    print_labelled(terminal, coloured(terminal, COLOUR_FAINT, format_text("  %s", remark->label)),
                   printable(terminal, remark->text));
  if (row->block) print_block(terminal, row);
}

// The figures are joined, so that a table that is too wide is divided where its listener says.
static void print_cells(Terminal terminal, const CompactRow *rows, int count) {
  Table table = {.alignment = "l", .has_heading = true, .is_flush_left = true};
  table_row(&table);
  FOR_EACH (cell, rows->cells) {
    table_add(&table, (TableCell){.text = cell->heading,
                                  .colour = cell->colour ? cell->colour : COLOUR_BOLD});
    if (cell == rows->cells.items) continue;
    table.alignment = format_text("%s%s%c", table.alignment, cell->starts_panel ? "" : "+",
                                  *cell->heading ? 'r' : 'l');
  }
  for (const CompactRow *row = rows; row < rows + count; row++) {
    table_row(&table);
    FOR_EACH (cell, row->cells)
      table_add(&table, (TableCell){.text = cell->text, .colour = cell->colour});
  }
  print_line(terminal, "");
  table_write(&table, terminal);
}

static bool go_together(const CompactRow *first, const CompactRow *other) {
  if (!first->cells.count) return first->depth && other->depth;
  return first->cells.count == other->cells.count &&
         strcmp(first->cells.items[0].heading, other->cells.items[0].heading) == 0;
}

void print_compactly(Terminal terminal, const CompactRow *rows, int count) {
  for (int start = 0, size; start < count; start += size) {
    const CompactRow *first = &rows[start];
    for (size = 1; start + size < count && go_together(first, first + size);)
      size++;
    if (first->cells.count)
      print_cells(terminal, first, size);
    else if (first->depth)
      print_branches(terminal, first, size);
    else
      print_sentence(terminal, first);
  }
}
