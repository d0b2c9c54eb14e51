// A library is loaded from an anonymous file in memory. No other user can write there, it works
// where the temporary folder forbids execution, and it leaves nothing to clean up.
#include "jit/gcc/library.h"

#include "interp/stack.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

// dlopen() would take a path that it has seen for the library that it has loaded. So each library
// spells the way to its descriptor differently, with its serial number in binary.
static const char *unique_path(int descriptor, int serial) {
  const char *path = format_text("/proc/%d/fd/", getpid());
  for (; serial; serial /= 2)
    path = format_text("%s%s", path, serial % 2 ? "./" : ".//");
  return format_text("%s%d", path, descriptor);
}

Library *library_load(const void *bytes, size_t size, int serial, const char *path,
                      const char **error) {
  int descriptor = memfd_create("trifle-code", MFD_CLOEXEC);
  if (path) {
    close(descriptor);
    unlink(path);
    descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0755);
  }
  void *handle = NULL;
  if (descriptor < 0 || write(descriptor, bytes, size) != (ssize_t)size) {
    *error = format_text("cannot write %s: %s", path ? path : "the code", strerror(errno));
  } else {
    handle = dlopen(path ? path : unique_path(descriptor, serial), RTLD_NOW | RTLD_LOCAL);
    if (!handle) *error = format_text("cannot load the code: %s", dlerror());
  }
  if (descriptor >= 0) close(descriptor);
  if (!handle) return NULL;
  Library *library = NEW(Library);
  *library = (Library){.handle = handle, .start = UINTPTR_MAX};
  return library;
}

void *library_function(Library *library, const char *name, int *size) {
  void *function = dlsym(library->handle, name);
  Dl_info info;
  const ElfW(Sym) *symbol = NULL;
  if (!function || !dladdr1(function, &info, (void **)&symbol, RTLD_DL_SYMENT) || !symbol)
    return NULL;
  *size = (int)symbol->st_size;
  uintptr_t start = (uintptr_t)function;
  if (start < library->start) library->start = start;
  if (start + symbol->st_size > library->end) library->end = start + symbol->st_size;
  return function;
}

// Looks for a return address as the collector looks for pointers: any word that could be one is.
__attribute__((no_sanitize_address)) bool library_is_running(const Library *library) {
  const uintptr_t *top = guest_stack_top();
  for (const uintptr_t *word = __builtin_frame_address(0); word < top; word++)
    if (*word > library->start && *word <= library->end) return true;
  return false;
}

void library_unload(Library *library) {
  dlclose(library->handle);
}
