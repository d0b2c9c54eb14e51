// Any bytes must either be refused with a message, or give decisions that can be written, read
// again, and checked against a program.
#include "profile/decisions.h"

#include <stdlib.h>
#include <sys/uio.h>

static const char program[] = "function f() { while (g()) { f(); } } function g() {}";

static Source *printed(const Decisions *decisions) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  decisions_print(decisions, stream);
  fclose(stream);
  Source *source = source_new("printed", text, size);
  free(text);
  return source;
}

static void check_against_program(const Decisions *decisions) {
  Engine *engine = engine_new(DEFAULT_MAX_DEPTH);
  engine_load(engine, source_new("fuzz.sl", program, strlen(program)), NULL);
  FILE *nowhere = fopen("/dev/null", "w");
  decisions_report_stale(decisions, engine, nowhere);
  fclose(nowhere);
  engine_free(engine);
}

static int read_decisions(void *context) {
  const struct iovec *input = context;
  const char *error = NULL;
  Decisions *decisions =
      decisions_parse(source_new("fuzz", input->iov_base, input->iov_len), &error);
  if (!decisions == !error) abort();
  if (!decisions) return 0;
  check_against_program(decisions);
  Source *first = printed(decisions);
  Decisions *again = decisions_parse(first, &error);
  if (!again || strcmp(printed(again)->text, first->text) != 0) abort();
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return with_guest_stack(0, read_decisions, &(struct iovec){(void *)data, size});
}
