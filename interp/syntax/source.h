// A program's text, and positions in it. Nodes keep byte offsets; lines and columns are worked
// out when something is printed.
#pragma once

#include "interp/heap/heap.h"

enum { MAX_SOURCE_MEGABYTES = 256, MAX_SOURCE_SIZE = MAX_SOURCE_MEGABYTES << 20 };

typedef struct Source {
  const char *path; // As the user gave it, or "[defineFunction]" or "(eval)".
  const char *name; // The path's base name.
  const char *text; // Ends in NUL. A byte-order mark is already dropped.
  uint32_t size;
  bool is_from_string;        // For eval() or defineFunction().
  LIST(uint32_t) line_starts; // Filled in on first use.
} Source;

// Both count from 1; a column is one character.
typedef struct Position {
  int line, column;
} Position;

// Copies the text.
Source *source_new(const char *path, const char *text, size_t size);
// Reads a file, or standard input for "-". On failure, returns NULL and a message in `error`.
Source *source_read(const char *path, const char **error);

Position source_position(Source *source, uint32_t offset);
int source_line_count(Source *source);
// A line's text without its ending.
const char *source_line(Source *source, int line);
// "path:line:column", the line (shortened around the place if very long) and a caret, each
// followed by a newline.
const char *source_excerpt(Source *source, uint32_t offset);
