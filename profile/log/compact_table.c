// Lays out a table: a name at the left of each row, and figures to its right.
//
// No cell is ever cut. Figures that do not fit side by side are dealt out to several panels, one
// below the other, each with the names again. A name that does not fit goes on in the next line.
#include "profile/log/compact_page.h"

#include <sys/param.h>

enum { GAP = 2, NAME_SHARE = 4 }; // Long names get at least this part of the page.

typedef struct Grid {
  Page page;
  const CompactRow *rows;
  int row_count, column_count;
  int *widths;
} Grid;

enum { HEADINGS = -1 }; // The row above the first.

static const char *text_at(const Grid *grid, int row, int column) {
  const CompactCell *cell = &grid->rows[MAX(row, 0)].cells.items[column];
  Colour colour = row == HEADINGS && !cell->colour ? COLOUR_BOLD : cell->colour;
  const char *text = shown_on(grid->page, row == HEADINGS ? cell->heading : cell->text);
  return coloured(grid->page.terminal, colour, text);
}

// What a panel that starts with this column leaves for the names.
static int room_for_names(const Grid *grid, int first, int size) {
  int room = grid->page.terminal.width;
  for (int column = first; column < MIN(first + size, grid->column_count); column++)
    room -= GAP + grid->widths[column];
  return room;
}

static bool panels_fit(const Grid *grid, int size) {
  int needed = MIN(grid->widths[0], grid->page.terminal.width / NAME_SHARE);
  for (int first = 1; first < grid->column_count; first += size)
    if (room_for_names(grid, first, size) < needed) return false;
  return true;
}

// The columns of figures in each panel, if they are dealt evenly to as few panels as will do.
static int panel_size(const Grid *grid) {
  int figures = grid->column_count - 1;
  for (int panels = 1; panels < figures; panels++)
    if (panels_fit(grid, howmany(figures, panels))) return howmany(figures, panels);
  return 1;
}

static void print_row(const Grid *grid, int row, int first, int size) {
  int width = MIN(grid->widths[0], room_for_names(grid, first, size));
  Lines name = wrap_text(text_at(grid, row, 0), width, width - GAP);
  const char *line = format_text("%s%s", name.items[0], filling(name.items[0], width));
  for (int column = first; column < MIN(first + size, grid->column_count); column++) {
    const char *text = text_at(grid, row, column);
    line = format_text("%s%s%s", line, filling(text, GAP + grid->widths[column]), text);
  }
  print_hanging(grid->page, "", "", line);
  for (int i = 1; i < name.count; i++)
    print_line(grid->page, format_text("%*s%s", GAP, "", name.items[i]));
}

void print_cells(Page page, const CompactRow *rows, int count) {
  Grid grid = {page, rows, count, rows->cells.count, NEW_ARRAY(int, rows->cells.count)};
  for (int row = HEADINGS; row < count; row++) {
    for (int column = 0; column < grid.column_count; column++) {
      int width = display_width(text_at(&grid, row, column));
      grid.widths[column] = MAX(grid.widths[column], width);
    }
  }
  int size = panel_size(&grid);
  for (int first = 1; first < MAX(grid.column_count, 2); first += size) {
    print_line(page, "");
    for (int row = HEADINGS; row < count; row++)
      print_row(&grid, row, first, size);
  }
}
