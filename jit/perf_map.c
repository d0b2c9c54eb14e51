// perf looks for a process's generated code in /tmp/perf-PID.map, and nowhere else. Each line has
// an address, a size and a name.
#include "jit/perf_map.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

// Anyone can write in /tmp, so the file must be a new one, and never a link that leads elsewhere.
static FILE *create_map(void) {
  const char *path = format_text("/tmp/perf-%d.map", getpid());
  unlink(path); // An earlier process with the same number may have left it.
  FILE *map = fopen(path, "wxe");
  if (!map) fprintf(stderr, "trifle: cannot write '%s': %s\n", path, strerror(errno));
  return map;
}

void add_to_perf_map(QuickCode code, const char *name) {
  static FILE *map; // Belongs to the process, as its name does.
  static pid_t owner;
  if (owner != getpid()) map = create_map();
  owner = getpid();
  if (!map) return;
  fprintf(map, "%zx %zx %s [quick]\n", (size_t)code.entry, code.size, name);
  fflush(map);
}
