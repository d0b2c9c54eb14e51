// Writes a result file so that a failure never destroys an earlier one. "-" is standard output.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Ends with a usage error if the file could not be written, before any long work is done.
void require_writable(const char *path);
// Has `print` write under a temporary name, then renames. Reports a failure and returns false.
bool replace_file(const char *path, void (*print)(const void *content, FILE *stream),
                  const void *content);
