#include "cli/output/files.h"

#include "cli/options.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_output(const char *path) {
  return strcmp(path, "-") == 0;
}

// A device or a pipe, such as /dev/stdout, is written in place.
static bool is_special(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

// Renaming must replace the file that a link points at, not the link.
static const char *follow_links(const char *path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? format_text("%s", resolved) : path;
}

void require_writable(const char *path) {
  if (is_standard_output(path)) return;
  struct stat status;
  bool exists = stat(path, &status) == 0;
  if (exists && S_ISDIR(status.st_mode)) usage_error("cannot write '%s': it is a folder", path);
  const char *folder = dirname(format_text("%s", follow_links(path)));
  if ((exists && access(path, W_OK) != 0) || (!is_special(path) && access(folder, W_OK) != 0))
    usage_error("cannot write '%s': %s", path, strerror(errno));
}

bool replace_file(const char *path, void (*print)(const void *content, FILE *stream),
                  const void *content) {
  if (is_standard_output(path)) {
    print(content, stdout);
    return true; // finish_output() reports a failure.
  }
  bool in_place = is_special(path);
  const char *final = follow_links(path);
  const char *draft = in_place ? path : format_text("%s.%d.tmp", final, getpid());
  FILE *stream = fopen(draft, in_place ? "ae" : "wxe");
  bool is_written = stream != NULL;
  if (stream) {
    print(content, stream);
    is_written = !ferror(stream);
    is_written &= fclose(stream) == 0;
  }
  if (is_written && (in_place || rename(draft, final) == 0)) return true;
  complain("cannot write '%s': %s", path, strerror(errno));
  if (stream && !in_place) unlink(draft);
  return false;
}
