// Any bytes must either be refused with a message, or give costs that print and read back the same.
#include "interp/engine.h"
#include "jit/sim/costs.h"

#include <stdlib.h>
#include <sys/uio.h>

static int read_costs(void *context) {
  const struct iovec *input = context;
  const char *error = NULL;
  const Costs *costs = costs_parse(source_new("fuzz", input->iov_base, input->iov_len), &error);
  if (!costs && !error) abort();
  if (!costs) return 0;
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  costs_print(costs, stream);
  fclose(stream);
  const Costs *again = costs_parse(source_new("printed", text, size), &error);
  free(text);
  if (!again || memcmp(again, costs, sizeof *costs) != 0) abort();
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return with_guest_stack(0, read_costs, &(struct iovec){(void *)data, size});
}
