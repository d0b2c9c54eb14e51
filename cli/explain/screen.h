// Prints lines that fit the terminal. A file or a pipe gets each line whole.
#pragma once

#include "interp/syntax/source.h"

// INT_MAX if there is no terminal.
int screen_width(void);
// A line. If it is too long, it goes on after `indent` spaces.
void show(int indent, const char *format, ...) PRINTF_LIKE(2, 3);
// A flag after `head`. One that is too long is continued as a shell would, so it can be pasted.
void show_flag(const char *head, const char *flag);
// A line of source after `head`, which is cut short if need be.
void show_source_line(const char *head, Source *source, int line);
// A position, then the part of its line that fits, and a caret.
void show_excerpt(Source *source, uint32_t offset);
