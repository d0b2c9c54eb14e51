// The engine removes its worker's folder. If the engine is killed, the worker does, and if both
// are, the next worker to start.
//
// A lock tells a folder in use from an abandoned one, since it dies with its process. The sticky
// bit is set once the lock is held, so no folder is taken while it is being made, and no folder of
// the user's is taken for its name alone.
#include "jit/gcc/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "trifle-jit."
enum { MARKED = S_ISVTX | S_IRWXU, MAX_TRIES = 10, MAX_OPEN_FOLDERS = 4 };

static int open_folder(const char *path) {
  return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

int folder_make(const char *base, char *path) {
  snprintf(path, PATH_MAX, "%s/" PREFIX "XXXXXX", base);
  if (!mkdtemp(path)) return -1;
  int folder = open_folder(path);
  if (folder < 0)
    rmdir(path);
  else if (flock(folder, LOCK_SH) == 0)
    fchmod(folder, MARKED);
  return folder;
}

bool folder_is_named(const char *path) {
  return strncmp(basename(path), PREFIX, strlen(PREFIX)) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

// An assembler that is still dying may add a file behind the walk.
void folder_remove(const char *path) {
  for (int tries = 0; tries < MAX_TRIES && access(path, F_OK) == 0; tries++)
    nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static void remove_if_abandoned(const char *path) {
  int folder = open_folder(path);
  if (folder < 0) return;
  struct stat status;
  if (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
      (status.st_mode & ALLPERMS) == MARKED && flock(folder, LOCK_EX | LOCK_NB) == 0)
    folder_remove(path);
  close(folder);
}

void folder_remove_abandoned(const char *base) {
  DIR *entries = opendir(base);
  if (!entries) return;
  for (const struct dirent *entry; (entry = readdir(entries));) {
    if (!folder_is_named(entry->d_name)) continue;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", base, entry->d_name);
    remove_if_abandoned(path);
  }
  closedir(entries);
}
