// What the files of the compact layout share.
#pragma once

#include "profile/log/compact.h"

typedef struct Page {
  Terminal terminal;
  FILE *stream;
} Page;

// The rows are in preorder.
void print_branches(Page page, const CompactRow *rows, int count);
// The rows have the same headings.
void print_cells(Page page, const CompactRow *rows, int count);

// The text as the page can show it; "" for NULL.
static inline const char *shown_on(Page page, const char *text) {
  return text ? printable(page.terminal, text) : "";
}

// The spaces that the text lacks to fill `width` cells.
const char *filling(const char *text, int width);
// Ends the line, without the spaces at its end.
void print_line(Page page, const char *line);
// Wraps the text to the right of `start`. Further lines begin with `margin`.
void print_hanging(Page page, const char *start, const char *margin, const char *text);
