// The owner of every file that a command writes: logs, decisions, pages and cost models.
//
// It has one rule: nothing is replaced until there is something to put in its place. An input or a
// program is never replaced at all. A name may be "-", for standard output.
#pragma once

#include "cli/options/options.h"

// Before any work is done: ends with a usage error if an output cannot or must not be written.
void check_output_files(const Options *options);
// The folder of --keep-code, which this makes, or NULL.
const char *code_folder(const Options *options);
// Whether the decisions are to be saved to the file that they come from.
bool updates_decisions(const Options *options);

// Whether writing there would replace something.
bool has_earlier_content(const char *name);
// For a command with nothing worth that. If there is such content, says why it stays.
bool keep_earlier(const char *name, const char *reason);

// What `print` writes, in malloc memory, since the program may have used up the heap.
char *printed(void (*print)(const void *content, FILE *stream), const void *content);
// Writes a whole output. Reports a failure and returns false.
bool write_output(const char *name, const char *text);

// For an output that is written as the run goes. An earlier file stays until the first write. May
// return a standard stream.
FILE *open_output(const char *name);
// Returns an errno, or 0.
int close_output(FILE *stream);
