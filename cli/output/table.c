#include "cli/output/table.h"

#include "profile/log/terminal.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <sys/param.h>

enum { GAP = 2, HANGING = 2, SHORTEST_BAR = 10, USUAL_BAR = 30, LONGEST_BAR = 60 };

void table_row(Table *table) {
  LIST_ADD(table->rows, (Row){0});
}

void table_cell(Table *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  LIST_ADD(table->rows.items[table->rows.count - 1],
           (Cell){.text = format_text_list(format, arguments)});
  va_end(arguments);
}

void table_bar(Table *table, double share) {
  LIST_ADD(table->rows.items[table->rows.count - 1], (Cell){.share = share});
}

void table_heading(Table *table, const char *cells) {
  table->has_heading = true;
  table_row(table);
  for (char *rest = format_text("%s", cells); rest;)
    table_cell(table, "%s", strsep(&rest, "|"));
}

typedef struct Column {
  int index, width;
  bool is_right, has_bars;
  int group; // The same for joined columns.
} Column;

typedef LIST(Column) Columns;

typedef struct Layout {
  const Table *table;
  Terminal terminal;
  int room;
} Layout;

static const char *shown(Terminal terminal, const char *text) {
  return terminal.is_present ? printable(terminal, text) : text;
}

static Cell cell_at(const Row *row, int index) {
  return index < row->count ? row->items[index] : (Cell){.text = ""};
}

static bool is_heading(const Table *table, const Row *row) {
  return table->has_heading && row == table->rows.items;
}

// With its last word on a second line.
static int stacked_width(const char *heading) {
  const char *space = strrchr(heading, ' ');
  int whole = display_width(heading), last = space ? display_width(space + 1) : whole;
  return MAX(last, whole - last - 1);
}

// Those that have anything below their heading.
static Columns measure_columns(const Layout *layout, bool stacks_headings) {
  const Table *table = layout->table;
  const char *alignment = table->alignment;
  int count = 0, group = 0;
  FOR_EACH (row, table->rows)
    count = MAX(count, row->count);
  Columns columns = {0};
  for (int i = 0; i < count; i++) {
    bool is_joined = *alignment == '+';
    alignment += is_joined;
    group += !is_joined;
    Column column = {i, .is_right = *alignment == 'r', .group = group};
    alignment += alignment[1] != '\0';
    bool is_used = false;
    FOR_EACH (row, table->rows) {
      const char *text = cell_at(row, i).text;
      int width = !text ? SHORTEST_BAR
                  : is_heading(table, row) && stacks_headings
                      ? stacked_width(shown(layout->terminal, text))
                      : display_width(shown(layout->terminal, text));
      column.width = MAX(column.width, width);
      column.has_bars |= !text;
      is_used |= width && !is_heading(table, row);
    }
    if (is_used) LIST_ADD(columns, column);
  }
  return columns;
}

static int total_width(Columns columns) {
  int width = 0;
  FOR_EACH (column, columns)
    width += GAP + column->width;
  return width;
}

// A cell's further lines are indented, so that they are not taken for rows.
static Lines lines_of(const Layout *layout, const Row *row, Column column) {
  Cell cell = cell_at(row, column.index);
  int width = column.width, indent = is_heading(layout->table, row) ? 0 : HANGING;
  const char *text =
      cell.text ? shown(layout->terminal, cell.text)
                : memset(NEW_ARRAY(char, width + 1), '=', (size_t)ceil(width * cell.share));
  Lines lines = wrap_text(text, width, width - indent);
  for (int i = 1; i < lines.count; i++)
    lines.items[i] = format_text("%*s%s", indent, "", lines.items[i]);
  return lines;
}

static int width_when_wrapped(const Layout *layout, Column column) {
  int width = 0;
  FOR_EACH (row, layout->table->rows) {
    Lines lines = lines_of(layout, row, column);
    FOR_EACH (line, lines)
      width = MAX(width, display_width(*line));
  }
  return width;
}

// The least width at which the column wraps only at spaces.
static int width_for_words(const Layout *layout, Column column) {
  int width = 0;
  FOR_EACH (row, layout->table->rows) {
    char *rest = format_text("%s", shown(layout->terminal, cell_at(row, column.index).text));
    for (int indent = 0; rest; indent = HANGING) {
      int word = indent + display_width(strsep(&rest, " "));
      width = MAX(width, word);
    }
  }
  return width;
}

// The texts give way, down to a third of the line.
static void narrow_texts(const Layout *layout, Columns columns, bool breaks_words) {
  for (int limit = layout->room; total_width(columns) > layout->room && limit >= layout->room / 3;
       limit--)
    FOR_EACH (column, columns) {
      if (column->is_right || column->has_bars || column->width <= limit) continue;
      column->width =
          breaks_words ? limit : MIN(column->width, MAX(limit, width_for_words(layout, *column)));
    }
}

static void tighten(const Layout *layout, Columns columns) {
  FOR_EACH (column, columns)
    if (!column->has_bars) column->width = width_when_wrapped(layout, *column);
}

static void print_row(const Layout *layout, Columns columns, const Row *row) {
  Lines *cells = NEW_ARRAY(Lines, columns.count);
  int height = 0;
  for (int i = 0; i < columns.count; i++) {
    cells[i] = lines_of(layout, row, columns.items[i]);
    height = MAX(height, cells[i].count);
  }
  for (int line = 0; line < height; line++) {
    int owed = 0; // Spaces, printed only once text follows them.
    for (int i = 0; i < columns.count; i++) {
      int own = is_heading(layout->table, row) ? line - (height - cells[i].count) : line;
      const char *text = own >= 0 && own < cells[i].count ? cells[i].items[own] : "";
      int slack = MAX(0, columns.items[i].width - display_width(text));
      owed += GAP + (columns.items[i].is_right ? slack : 0);
      if (*text) owed -= printf("%*s", owed, "");
      fputs(text, stdout);
      owed += columns.items[i].is_right ? 0 : slack;
    }
    putchar('\n');
  }
}

static void print_block(const Layout *layout, Columns columns) {
  int longest_bar = layout->terminal.is_present ? LONGEST_BAR : USUAL_BAR;
  FOR_EACH (column, columns)
    if (column->has_bars)
      column->width +=
          MAX(0, MIN(longest_bar - column->width, layout->room - total_width(columns)));
  FOR_EACH (row, layout->table->rows)
    print_row(layout, columns, row);
}

// With those that are joined to it further on.
static int width_from(Columns columns, int first) {
  int width = 0;
  for (int i = first; i < columns.count && columns.items[i].group == columns.items[first].group;
       i++)
    width += GAP + columns.items[i].width;
  return width;
}

// The keys, and as many columns from `*next` on as may follow them.
static Columns take_block(const Layout *layout, Columns columns, int *next) {
  int keys = MIN(MAX(1, layout->table->keys), columns.count);
  Columns block = {0};
  for (int i = 0; i < keys; i++)
    LIST_ADD(block, columns.items[i]);
  for (*next = MAX(*next, keys); *next < columns.count; ++*next) {
    Column column = columns.items[*next];
    bool is_joined = column.group == columns.items[*next - 1].group;
    int needed = is_joined ? GAP + column.width : width_from(columns, *next);
    if (block.count > keys && total_width(block) + needed > layout->room) break;
    LIST_ADD(block, column);
  }
  return block;
}

int table_width(const Table *table) {
  return total_width(measure_columns(&(Layout){table, terminal_behind(stdout), INT_MAX}, false));
}

void table_print(const Table *table) {
  Terminal terminal = terminal_behind(stdout);
  Layout layout = {table, terminal, terminal.is_present ? terminal.width : INT_MAX};
  Columns columns = measure_columns(&layout, false);
  if (total_width(columns) > layout.room) columns = measure_columns(&layout, true);
  narrow_texts(&layout, columns, false);
  tighten(&layout, columns);
  narrow_texts(&layout, columns, true);
  for (int next = 0; next < columns.count;) {
    if (next) putchar('\n');
    print_block(&layout, take_block(&layout, columns, &next));
  }
}

const char *time_text(double milliseconds) {
  int decimals = milliseconds > 0 ? 2 - (int)floor(log10(milliseconds)) : 0;
  return format_text("%.*f", MAX(0, MIN(decimals, 4)), milliseconds);
}

void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = format_text_list(format, arguments);
  va_end(arguments);
  Terminal terminal = terminal_behind(stdout);
  if (terminal.is_present)
    print_wrapped(stdout, terminal.width, (int)strspn(text, " "), printable(terminal, text));
  else
    puts(text);
}

void say_command(const char *words) {
  Terminal terminal = terminal_behind(stdout);
  int width = terminal.is_present ? terminal.width - (int)strlen(" \\") : INT_MAX;
  Lines lines = wrap_text(shown(terminal, words), width, width - HANGING);
  for (int i = 0; i < lines.count; i++)
    printf("%*s%s%s\n", i ? HANGING : 0, "", lines.items[i], i + 1 < lines.count ? " \\" : "");
}
