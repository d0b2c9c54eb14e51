#include "cli/explain/replay.h"

#include <sys/param.h>
#include <unistd.h>

static ssize_t read_kept(void *cookie, char *buffer, size_t size) {
  Replay *replay = cookie;
  ssize_t count = MIN((ssize_t)size, replay->bytes.count - replay->position);
  if (count > 0) {
    memcpy(buffer, replay->bytes.items + replay->position, (size_t)count);
  } else {
    count = read(STDIN_FILENO, buffer, size);
    for (ssize_t i = 0; i < count; i++)
      LIST_ADD(replay->bytes, buffer[i]);
  }
  replay->position += (int)MAX(count, 0);
  return count;
}

// NOLINTNEXTLINE(readability-non-const-parameter): fopencookie() gives the type
static int seek_kept(void *cookie, off64_t *offset, int whence) {
  if (whence != SEEK_SET || *offset != 0) return -1;
  ((Replay *)cookie)->position = 0;
  return 0;
}

Replay *replay_new(void) {
  Replay *replay = NEW(Replay);
  replay->stream =
      fopencookie(replay, "r", (cookie_io_functions_t){.read = read_kept, .seek = seek_kept});
  return replay;
}

Source *replay_text(const Replay *replay) {
  Source *source = NEW(Source);
  *source = (Source){.path = "-", .text = replay->bytes.items, .size = (size_t)replay->bytes.count};
  return source;
}
