// Prints results for people: aligned columns, and counts that are easy to read.
#pragma once

#include "interp/values/heap.h"
#include "profile/listeners/log/text.h"

#include <stdio.h>

typedef LIST(const char *) Row;

typedef struct Table {
  const char *alignment; // 'l' or 'r' for each column; the last serves all that follow.
  LIST(Row) rows;
} Table;

void table_row(Table *table);
// Adds a cell to the last row.
void table_cell(Table *table, const char *format, ...) PRINTF_LIKE(2, 3);
// A row from cells that are separated by '|'.
void table_heading(Table *table, const char *cells);
void table_print(const Table *table);
