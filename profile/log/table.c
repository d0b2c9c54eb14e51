#include "profile/log/table.h"

#include <math.h>
#include <stdarg.h>
#include <sys/param.h>

enum { GAP = 2, HANGING = 2, SHORTEST_BAR = 10, USUAL_BAR = 30, LONGEST_BAR = 60 };

void table_row(Table *table) {
  LIST_ADD(table->rows, (TableRow){0});
}

void table_add(Table *table, TableCell cell) {
  LIST_ADD(table->rows.items[table->rows.count - 1], cell);
}

void table_cell(Table *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  table_add(table, (TableCell){.text = format_text_list(format, arguments)});
  va_end(arguments);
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

typedef struct TableLayout {
  const Table *table;
  Terminal terminal;
  int room;
} TableLayout;

// As the terminal shows it, or NULL for a bar.
static const char *cell_text(const TableLayout *layout, const TableRow *row, int index) {
  if (index >= row->count) return "";
  TableCell cell = row->items[index];
  if (!cell.text) return NULL;
  return coloured(layout->terminal, cell.colour, printable(layout->terminal, cell.text));
}

static bool is_heading(const Table *table, const TableRow *row) {
  return table->has_heading && row == table->rows.items;
}

// With its last word on a second line.
static int stacked_width(const char *heading) {
  const char *space = strrchr(heading, ' ');
  int whole = display_width(heading), last = space ? display_width(space + 1) : whole;
  return MAX(last, whole - last - 1);
}

// Those that have anything below their heading.
static Columns measure_columns(const TableLayout *layout, bool stacks_headings) {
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
      const char *text = cell_text(layout, row, i);
      int width = !text                                       ? SHORTEST_BAR
                  : is_heading(table, row) && stacks_headings ? stacked_width(text)
                                                              : display_width(text);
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
static Lines lines_of(const TableLayout *layout, const TableRow *row, Column column) {
  int width = column.width, indent = is_heading(layout->table, row) ? 0 : HANGING;
  const char *text = cell_text(layout, row, column.index);
  if (!text) text = repeated('=', (int)ceil(width * row->items[column.index].share));
  Lines lines = wrap_text(text, width, width - indent);
  for (int i = 1; i < lines.count; i++)
    lines.items[i] = format_text("%*s%s", indent, "", lines.items[i]);
  return lines;
}

static int width_when_wrapped(const TableLayout *layout, Column column) {
  int width = 0;
  FOR_EACH (row, layout->table->rows) {
    Lines lines = lines_of(layout, row, column);
    FOR_EACH (line, lines)
      width = MAX(width, display_width(*line));
  }
  return width;
}

// The least width at which the column wraps only at spaces.
static int width_for_words(const TableLayout *layout, Column column) {
  int width = 0;
  FOR_EACH (row, layout->table->rows) {
    char *rest = format_text("%s", cell_text(layout, row, column.index));
    for (int indent = 0; rest; indent = HANGING) {
      int word = indent + display_width(strsep(&rest, " "));
      width = MAX(width, word);
    }
  }
  return width;
}

// With those that are joined to it further on.
static int width_from(Columns columns, int first) {
  int width = 0;
  for (int i = first; i < columns.count && columns.items[i].group == columns.items[first].group;
       i++)
    width += GAP + columns.items[i].width;
  return width;
}

static int key_count(const TableLayout *layout, Columns columns) {
  return MIN(MAX(1, layout->table->keys), columns.count);
}

// The keys, and the widest of the groups that may follow them.
static int widest_panel(const TableLayout *layout, Columns columns) {
  int keys = key_count(layout, columns), widest = 0;
  for (int i = keys; i < columns.count; i++)
    widest = MAX(widest, width_from(columns, i));
  columns.count = keys;
  return total_width(columns) + widest;
}

// The texts give way, down to a third of the line. A word is broken only if panels are not enough.
static void narrow_texts(const TableLayout *layout, Columns columns, bool breaks_words) {
  for (int limit = layout->room; limit >= layout->room / 3; limit--) {
    if ((breaks_words ? widest_panel(layout, columns) : total_width(columns)) <= layout->room)
      return;
    FOR_EACH (column, columns) {
      if (column->is_right || column->has_bars || column->width <= limit) continue;
      column->width =
          breaks_words ? limit : MIN(column->width, MAX(limit, width_for_words(layout, *column)));
    }
  }
}

static void tighten(const TableLayout *layout, Columns columns) {
  FOR_EACH (column, columns)
    if (!column->has_bars) column->width = width_when_wrapped(layout, *column);
}

static void print_row(const TableLayout *layout, Columns columns, const TableRow *row) {
  Lines *cells = NEW_ARRAY(Lines, columns.count);
  int height = 0;
  for (int i = 0; i < columns.count; i++) {
    cells[i] = lines_of(layout, row, columns.items[i]);
    height = MAX(height, cells[i].count);
  }
  for (int line = 0; line < height; line++) {
    const char *whole = "";
    for (int i = 0; i < columns.count; i++) {
      int own = is_heading(layout->table, row) ? line - (height - cells[i].count) : line;
      const char *text = own >= 0 && own < cells[i].count ? cells[i].items[own] : "";
      const char *slack = filling(text, columns.items[i].width);
      bool is_right = columns.items[i].is_right;
      whole = format_text("%s%*s%s%s", whole, GAP, "", is_right ? slack : text,
                          is_right ? text : slack);
    }
    print_line(layout->terminal, whole + (layout->table->is_flush_left ? GAP : 0));
  }
}

static void print_panel(const TableLayout *layout, Columns columns) {
  int longest_bar = layout->terminal.is_present ? LONGEST_BAR : USUAL_BAR;
  FOR_EACH (column, columns)
    if (column->has_bars)
      column->width +=
          MAX(0, MIN(longest_bar - column->width, layout->room - total_width(columns)));
  FOR_EACH (row, layout->table->rows)
    print_row(layout, columns, row);
}

// The keys, and as many columns from `*next` on as may follow them.
static Columns take_panel(const TableLayout *layout, Columns columns, int *next) {
  int keys = key_count(layout, columns);
  Columns panel = {0};
  for (int i = 0; i < keys; i++)
    LIST_ADD(panel, columns.items[i]);
  for (*next = MAX(*next, keys); *next < columns.count; ++*next) {
    Column column = columns.items[*next];
    bool is_joined = column.group == columns.items[*next - 1].group;
    int needed = is_joined ? GAP + column.width : width_from(columns, *next);
    if (panel.count > keys && total_width(panel) + needed > layout->room) break;
    LIST_ADD(panel, column);
  }
  return panel;
}

int table_width(const Table *table, Terminal terminal) {
  return total_width(measure_columns(&(TableLayout){table, terminal, INT_MAX}, false));
}

void table_write(const Table *table, Terminal terminal) {
  // Each column's width counts the gap before it, which a table that is flush left starts without.
  TableLayout layout = {table, terminal, terminal.width + (table->is_flush_left ? GAP : 0)};
  Columns columns = measure_columns(&layout, false);
  if (total_width(columns) > layout.room) columns = measure_columns(&layout, true);
  narrow_texts(&layout, columns, false);
  tighten(&layout, columns);
  narrow_texts(&layout, columns, true);
  for (int next = 0; next < columns.count;) {
    if (next) print_line(terminal, "");
    print_panel(&layout, take_panel(&layout, columns, &next));
  }
}
