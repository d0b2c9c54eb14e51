// A library is loaded from an anonymous file in memory. No other user can write there, it works
// where the temporary folder forbids execution, and it leaves nothing to clean up.
#include "jit/gcc/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Where each user has a group of their own, it has the user's number.
static bool is_open_to_others(const struct stat *status) {
  bool is_own_group = status->st_gid == getegid() && getegid() == geteuid();
  return status->st_mode & (is_own_group ? S_IWOTH : S_IWOTH | S_IWGRP);
}

// Whoever can write to a folder above could swap this one, unless the sticky bit forbids it.
static const char *unsafe_part(const char *folder) {
  for (char *path = format_text("%s", folder);; path = dirname(path)) {
    struct stat status;
    if (stat(path, &status) != 0 || (status.st_uid != 0 && status.st_uid != geteuid())) return path;
    bool is_protected = status.st_mode & S_ISVTX && strcmp(path, folder) != 0;
    if (is_open_to_others(&status) && !is_protected) return path;
    if (strcmp(path, "/") == 0) return NULL;
  }
}

const char *library_folder(const char *path, const char **error) {
  char *folder = allocate_plain(PATH_MAX);
  if ((mkdir(path, S_IRWXU) != 0 && errno != EEXIST) ||
      !realpath(format_text("%s/", path), folder) || access(folder, W_OK) != 0) {
    *error = format_text("cannot write in '%s': %s", path, strerror(errno));
    return NULL;
  }
  const char *unsafe = unsafe_part(folder);
  if (unsafe)
    *error = format_text("other users can write in '%s', so code is not loaded from there", unsafe);
  return unsafe ? NULL : folder;
}

// Given a path that it has seen, dlopen() returns the library that it loaded then, and descriptors
// are reused. So each path spells a serial number in "/." and "//.", as in /proc/99/fd//././5. A
// debugger opens the path too, so it cannot say "self".
static char *unique_path(int descriptor, int serial) {
  char folder[PATH_MAX];
  const char *path = realpath("/proc/self/fd", folder) ? folder : "/proc/self/fd";
  for (; serial; serial /= 2)
    path = format_text("%s%s", path, serial % 2 ? "/." : "//.");
  return format_text("%s/%d", path, descriptor);
}

static bool write_all(int descriptor, const char *bytes, size_t size) {
  for (ssize_t count; size; bytes += count, size -= (size_t)count)
    if ((count = write(descriptor, bytes, size)) < 0) return false;
  return true;
}

Library *library_load(const void *bytes, size_t size, int serial, const char *stem,
                      const char **error) {
  // The code holds this run's addresses, so no other run may ever use the same name.
  char *path = stem ? format_text("%s.XXXXXX.so", stem) : NULL;
  int descriptor = stem ? mkostemps(path, (int)strlen(".so"), O_CLOEXEC)
                        : memfd_create("trifle-code", MFD_CLOEXEC);
  void *handle = NULL;
  if (descriptor < 0 || !write_all(descriptor, bytes, size)) {
    *error = format_text("cannot write %s: %s", stem ? path : "the code", strerror(errno));
  } else {
    handle = dlopen(stem ? path : unique_path(descriptor, serial), RTLD_NOW | RTLD_LOCAL);
    if (!handle) *error = format_text("cannot load the code: %s", dlerror());
  }
  if (descriptor >= 0 && stem && !handle) unlink(path);
  if (descriptor >= 0) close(descriptor);
  if (!handle) return NULL;
  Library *library = NEW(Library);
  *library = (Library){.handle = handle, .start = UINTPTR_MAX, .users = 1};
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

bool library_contains(const Library *library, uintptr_t address) {
  return address >= library->start && address < library->end;
}

void library_release(Library *library) {
  if (--library->users == 0) dlclose(library->handle);
}
