// Prints results for people, fitted to the terminal. A file or a pipe gets each line whole.
#pragma once

#include "interp/syntax/source.h"
#include "profile/log/table.h"

// Of standard output, where all of these print unless they take a stream.
int screen_width(void);
void table_print(const Table *table);
// A paragraph. Its further lines are indented by `indent`, or if that is 0, like its first.
void say_hanging(int indent, const char *format, ...) PRINTF_LIKE(2, 3);
#define say(...) say_hanging(0, __VA_ARGS__)
// Words that may be pasted into a shell: a line that goes on ends in a backslash.
void say_command(const char *words);
// A flag after `head`. One that is too long is continued as a shell would, so it can be pasted.
void show_flag(const char *head, const char *flag);
// A line of source after `head`, which is cut short if need be.
void show_source_line(const char *head, Source *source, int line);
// A position, then the part of its line that fits, and a caret.
void show_excerpt(FILE *stream, Source *source, uint32_t offset);
