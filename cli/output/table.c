#include "cli/output/table.h"

#include <stdarg.h>
#include <unistr.h>

void table_row(Table *table) {
  LIST_ADD(table->rows, (Row){0});
}

void table_cell(Table *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  LIST_ADD(table->rows.items[table->rows.count - 1], format_text_list(format, arguments));
  va_end(arguments);
}

void table_heading(Table *table, const char *cells) {
  table_row(table);
  for (char *rest = format_text("%s", cells); rest;)
    table_cell(table, "%s", strsep(&rest, "|"));
}

static int width_of(const char *text) {
  return (int)u8_mbsnlen((const uint8_t *)text, strlen(text));
}

void table_print(const Table *table) {
  int columns = 1;
  FOR_EACH (row, table->rows)
    if (row->count > columns) columns = row->count;
  int *widths = NEW_ARRAY(int, columns);
  FOR_EACH (row, table->rows)
    for (int i = 0; i < row->count; i++)
      if (width_of(row->items[i]) > widths[i]) widths[i] = width_of(row->items[i]);
  FOR_EACH (row, table->rows) {
    const char *alignment = table->alignment;
    int owed = 0; // Spaces, printed only once text follows them.
    for (int i = 0; i < row->count; i++, alignment += alignment[1] != '\0') {
      const char *cell = row->items[i];
      int slack = widths[i] - width_of(cell);
      owed += 2 + (*alignment == 'r' ? slack : 0);
      if (*cell) owed -= printf("%*s", owed, "");
      fputs(cell, stdout);
      owed += *alignment == 'r' ? 0 : slack;
    }
    putchar('\n');
  }
}
