// The temporary folders that workers run in.
#pragma once

#include <stdbool.h>

// Makes a folder in `base`, and fills in `path`, of PATH_MAX bytes. It counts as in use while the
// returned descriptor is open. On failure, returns -1 with errno set.
int folder_make(const char *base, char *path);
// Whether the path has the name of such a folder.
bool folder_is_named(const char *path);
// With everything in it.
void folder_remove(const char *path);
// Removes this user's folders in `base` that nobody is using.
void folder_remove_abandoned(const char *base);
