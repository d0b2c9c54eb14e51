// What a terminal can show, and text made to fit it.
//
// A text here is UTF-8, perhaps with the escape sequences of coloured() in it. Its width is the
// number of cells that it fills: two for most Chinese characters, none for an accent or a colour.
#pragma once

#include "interp/heap/heap.h"

#include <limits.h>
#include <stdio.h>

enum { DEFAULT_WIDTH = 80, NARROWEST_WIDTH = 20, UNLIMITED_WIDTH = INT_MAX };

typedef struct Terminal {
  FILE *stream;
  bool is_present; // False for a file or a pipe.
  int width;       // The terminal's own, or else $COLUMNS, or else the default.
  bool has_colour; // Only if it is present, $NO_COLOR is unset or empty, and $TERM is not "dumb".
  bool is_utf8;    // By the locale. If not, it should get nothing but ASCII.
} Terminal;

// Takes nothing from the collected heap.
Terminal terminal_behind(FILE *stream);
// The same, but a file or a pipe has UNLIMITED_WIDTH, and so gets each text whole and as it is.
Terminal terminal_or_plain(FILE *stream);

// The numbers are ECMA-48's.
typedef enum Colour {
  COLOUR_NONE = 0,
  COLOUR_BOLD = 1,
  COLOUR_FAINT = 2,
  COLOUR_RED = 31,
  COLOUR_GREEN = 32,
  COLOUR_YELLOW = 33,
  COLOUR_MAGENTA = 35,
  COLOUR_CYAN = 36,
} Colour;

// The text as it is, if the terminal has no colour. Colours do not nest.
const char *coloured(Terminal terminal, Colour colour, const char *text);
// Users' text, with an escape such as \n, \x1b or \u202e for whatever the terminal would obey or
// could not show. Colour it afterwards. NULL gives "".
const char *printable(Terminal terminal, const char *text);

int display_width(const char *text);
// The end of the longest start of the text that fits. That is at least one character.
const char *end_of_fit(const char *text, int width);
// The spaces that the text lacks to fill `width` cells.
const char *filling(const char *text, int width);

typedef LIST(const char *) Lines;

// At least one line. The first fills at most `first_width` cells, and the others `width`. A line
// ends at a space, or within a word that no line could hold. A colour goes on in the next line.
Lines wrap_text(const char *text, int first_width, int width);
// Prints one paragraph and a newline. Lines after the first start with `indent` spaces. Takes
// nothing from the collected heap.
void print_wrapped(FILE *stream, int width, int indent, const char *text);
// Wraps the text to the right of `start`. Further lines begin with `margin`.
void print_hanging(Terminal terminal, const char *start, const char *margin, const char *text);
// Ends the line, without the spaces at its end.
void print_line(Terminal terminal, const char *line);
