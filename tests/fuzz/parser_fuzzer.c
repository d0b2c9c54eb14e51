// Any bytes must either load, or be rejected as a parse error.
#include "interp/engine.h"

#include <stdlib.h>
#include <sys/uio.h>

static int load(void *context) {
  const struct iovec *input = context;
  Engine *engine = engine_new(DEFAULT_MAX_DEPTH);
  Source *source = source_new("fuzz.sl", input->iov_base, input->iov_len);
  if (!engine_load(engine, source, NULL)) {
    const char *header = "Error(s) parsing script:\n-- line ";
    if (strncmp(engine->error.message, header, strlen(header)) != 0) abort();
  }
  engine_free(engine);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return with_guest_stack(0, load, &(struct iovec){(void *)data, size});
}
