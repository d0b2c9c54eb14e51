// A file's new content goes to a draft beside it, which takes its name only once it is whole.
//
// Nothing here allocates, so a log can begin even when the heap is exhausted.
#include "cli/output/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { MAX_LINKS = 40, NEW_FILE_MODE = 0666, PRIVATE_MODE = 0600 };

#define FOLDER_OF(path) dirname(strdupa(path))

bool is_same_file(const struct stat *one, const struct stat *other) {
  return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static bool join(char path[PATH_MAX], const char *folder, const char *name) {
  if (snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX) return true;
  errno = ENAMETOOLONG;
  return false;
}

// Such as /dev/fd, whose links stand for descriptors that the shell has opened.
static bool is_in_proc(const char *folder) {
  struct statfs system;
  return statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

// realpath() alone would fail on a file that does not exist yet.
static bool follow_links(Destination *destination, const char *name, int links_left) {
  char folder[PATH_MAX], target[PATH_MAX] = {0}, next[PATH_MAX];
  const char *slash = strrchr(name, '/');
  if (!realpath(FOLDER_OF(name), folder)) return false;
  if (!join(destination->path, folder, slash ? slash + 1 : name)) return false;
  destination->is_stream |= is_in_proc(folder);
  if (destination->is_stream || readlink(destination->path, target, PATH_MAX - 1) < 0) return true;
  errno = ELOOP;
  return links_left && join(next, *target == '/' ? "" : folder, target) &&
         follow_links(destination, next, links_left - 1);
}

static bool is_open_as(const struct stat *status, FILE *stream) {
  struct stat opened;
  return fstat(fileno(stream), &opened) == 0 && is_same_file(status, &opened);
}

static bool is_writable(const Destination *destination) {
  if (destination->exists || destination->is_stream) return access(destination->path, W_OK) == 0;
  return access(FOLDER_OF(destination->path), W_OK | X_OK) == 0;
}

Destination find_destination(const char *name) {
  if (strcmp(name, "-") == 0) return (Destination){.standard = stdout, .is_stream = true};
  Destination found = {0};
  found.exists = stat(name, &found.status) == 0;
  if (!found.exists && errno != ENOENT) return (Destination){.error = errno};
  if (S_ISDIR(found.status.st_mode) || name[strlen(name) - 1] == '/')
    return (Destination){.error = EISDIR};
  // Opening a standard stream's file again would make the two write over each other.
  if (found.exists && is_open_as(&found.status, stdout)) found.standard = stdout;
  if (found.exists && is_open_as(&found.status, stderr)) found.standard = stderr;
  found.is_stream = found.standard || (found.exists && !S_ISREG(found.status.st_mode));
  if (!found.standard && !(follow_links(&found, name, MAX_LINKS) && is_writable(&found)))
    found.error = errno;
  return found;
}

bool write_fully(int descriptor, const char *bytes, size_t size) {
  for (ssize_t count; size; bytes += count, size -= (size_t)count)
    if ((count = write(descriptor, bytes, size)) < 0) return false;
  return true;
}

// Returns -1, with errno as it was.
static int give_up(int descriptor, const char *draft) {
  int error = errno;
  close(descriptor);
  if (draft) unlink(draft);
  errno = error;
  return -1;
}

static bool take_owner_and_mode(int descriptor, const struct stat *earlier) {
  return fchown(descriptor, earlier->st_uid, earlier->st_gid) == 0 &&
         fchmod(descriptor, earlier->st_mode & ALLPERMS) == 0;
}

static int replace_by_draft(const Destination *file, const char *bytes, size_t size) {
  char name[NAME_MAX], draft[PATH_MAX];
  unsigned long long unique;
  if (getrandom(&unique, sizeof unique, 0) < 0) return -1;
  snprintf(name, sizeof name, ".trifle-%llx", unique);
  if (!join(draft, FOLDER_OF(file->path), name)) return -1;
  int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                        file->exists ? PRIVATE_MODE : NEW_FILE_MODE);
  if (descriptor < 0) return -1;
  bool is_whole = write_fully(descriptor, bytes, size);
  // Some file systems find out that they are full only when they are made to write.
  if (is_whole && file->exists)
    is_whole = take_owner_and_mode(descriptor, &file->status) && fsync(descriptor) == 0;
  return is_whole && rename(draft, file->path) == 0 ? descriptor : give_up(descriptor, draft);
}

// Reserves the room first, so that a full disk fails before a byte has changed.
static int overwrite(const Destination *file, const char *bytes, size_t size) {
  int descriptor = open(file->path, O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return -1;
  errno = size ? posix_fallocate(descriptor, 0, (off_t)size) : 0;
  bool is_written =
      !errno && write_fully(descriptor, bytes, size) && ftruncate(descriptor, (off_t)size) == 0;
  return is_written ? descriptor : give_up(descriptor, NULL);
}

// A file may be writable though no other can take its place: if its folder is not writable, if it
// is another user's, or if it is mounted by itself, as in a container.
static bool forbids_only_drafts(int error) {
  return error == EACCES || error == EPERM || error == EROFS || error == EBUSY || error == EINVAL;
}

static int replace(const Destination *file, const char *bytes, size_t size) {
  // An empty file stays itself, since whoever made it may have it open to read.
  if (file->exists && file->status.st_size == 0) return overwrite(file, bytes, size);
  sigset_t all, before; // A signal must not leave a draft behind, or half a file.
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  int descriptor = replace_by_draft(file, bytes, size);
  if (descriptor < 0 && file->exists && forbids_only_drafts(errno))
    descriptor = overwrite(file, bytes, size);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return descriptor;
}

int destination_put(const Destination *destination, const char *bytes, size_t size) {
  errno = destination->error;
  if (errno) return -1;
  if (!destination->is_stream) return replace(destination, bytes, size);
  int descriptor = open(destination->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
  if (descriptor < 0) return -1;
  return write_fully(descriptor, bytes, size) ? descriptor : give_up(descriptor, NULL);
}
