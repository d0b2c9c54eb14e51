// Prints results for people: aligned columns and paragraphs, made to fit if they go to a terminal.
//
// A table that is too wide loses nothing. Its headings go on two lines, then its longest texts
// wrap, and then its columns go on in a further block, which starts with the keys again.
#pragma once

#include "interp/heap/heap.h"
#include "profile/log/text.h"

#include <stdio.h>

typedef struct Cell {
  const char *text; // NULL for a bar.
  double share;     // Of a bar, from 0 to 1.
} Cell;

typedef LIST(Cell) Row;

typedef struct Table {
  // 'l' or 'r' for each column; the last serves all that follow. A '+' joins two columns, which
  // then stay in one block if they can.
  const char *alignment;
  int keys; // The columns that name a row, if more than the first.
  bool has_heading;
  LIST(Row) rows;
} Table;

void table_row(Table *table);
// Adds a cell to the last row.
void table_cell(Table *table, const char *format, ...) PRINTF_LIKE(2, 3);
// Adds a bar, which is as long as there is room for.
void table_bar(Table *table, double share);
// The first row, from cells that are separated by '|'.
void table_heading(Table *table, const char *cells);
// The columns that it fills if nothing wraps.
int table_width(const Table *table);
void table_print(const Table *table);

// With three digits at least, such as "0.0123", "1.23" or "1234".
const char *time_text(double milliseconds);
// Prints a paragraph and a newline.
void say(const char *format, ...) PRINTF_LIKE(1, 2);
// The same for words that may be pasted into a shell: a line that goes on ends in a backslash.
void say_command(const char *words);
