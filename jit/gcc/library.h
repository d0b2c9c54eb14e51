// Loading the worker's libraries, and unloading those that nothing runs any more.
#pragma once

#include "interp/values/heap.h"

typedef struct Library {
  void *handle;
  uintptr_t start, end; // Of its machine code.
  int users;            // Installed compilations.
  LIST(struct Code *) codes;
} Library;

// Loads from memory or, given a path, from a file that it writes there. On failure, returns NULL
// and a message in `error`.
Library *library_load(const void *bytes, size_t size, int serial, const char *path,
                      const char **error);
// Also gives the function's size in bytes.
void *library_function(Library *library, const char *name, int *size);
// Whether a call into it has yet to return.
bool library_is_running(const Library *library);
void library_unload(Library *library);
