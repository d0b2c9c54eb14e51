// Loading the worker's libraries, and unloading those that nothing runs any more.
#pragma once

#include "interp/heap/heap.h"

typedef struct Library {
  void *handle;
  uintptr_t start, end; // Of its machine code.
  int users;            // Starts at 1, for whoever loaded it.
} Library;

// Makes a folder to keep libraries in, if need be, and returns its full path. It is refused if
// another user could change what is in it. These two return NULL and a message on failure.
const char *library_folder(const char *path, const char **error);
// Loads from memory or, given a stem, from a new file whose path starts so.
Library *library_load(const void *bytes, size_t size, int serial, const char *stem,
                      const char **error);
// Also gives the function's size in bytes.
void *library_function(Library *library, const char *name, int *size);
bool library_contains(const Library *library, uintptr_t address);
// Unloads it when its last user lets go.
void library_release(Library *library);
