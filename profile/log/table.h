// Aligned columns that fit a terminal, for the commands' results and the compact layout of traces.
//
// A table that is too wide loses nothing. Its headings go on two lines, then its longest texts
// wrap, and then its columns go on in a further panel, which starts with the keys again.
#pragma once

#include "profile/log/terminal.h"
#include "profile/log/text.h"

typedef struct TableCell {
  const char *text; // NULL for a bar, which is as long as there is room for.
  Colour colour;
  double share; // Of a bar, from 0 to 1.
} TableCell;

typedef LIST(TableCell) TableRow;

typedef struct Table {
  // 'l' or 'r' for each column; the last serves all that follow. A '+' joins two columns, which
  // then stay in one panel if they can.
  const char *alignment;
  int keys; // The columns that name a row, if more than the first.
  bool has_heading;
  bool is_flush_left; // Else it is indented.
  LIST(TableRow) rows;
} Table;

void table_row(Table *table);
// Both add a cell to the last row.
void table_add(Table *table, TableCell cell);
void table_cell(Table *table, const char *format, ...) PRINTF_LIKE(2, 3);
// The first row, from cells that are separated by '|'.
void table_heading(Table *table, const char *cells);
// The width that it has if nothing wraps.
int table_width(const Table *table, Terminal terminal);
void table_write(const Table *table, Terminal terminal);
