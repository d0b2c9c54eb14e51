#include "cli/output/files.h"

#include "cli/output/destination.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

bool has_earlier_content(const char *name) {
  Destination destination = find_destination(name);
  return !destination.is_stream && destination.status.st_size > 0;
}

bool keep_earlier(const char *name, const char *reason) {
  if (!has_earlier_content(name)) return false;
  complain("%s, so the earlier '%s' was kept", reason, name);
  return true;
}

char *printed(void (*print)(const void *content, FILE *stream), const void *content) {
  char *bytes;
  size_t size;
  FILE *stream = open_memstream(&bytes, &size);
  if (stream) print(content, stream);
  if (!stream || ferror(stream) || fclose(stream) != 0) {
    complain("no memory is left for the output");
    exit(STATUS_FAILED);
  }
  return bytes;
}

bool write_output(const char *name, const char *text) {
  Destination destination = find_destination(name);
  if (destination.standard) {
    fflush(stdout); // The program's output comes first. finish_output() reports a failure.
    return fputs(text, destination.standard) != EOF || destination.standard == stdout;
  }
  int descriptor = destination_put(&destination, text, strlen(text));
  if (descriptor >= 0 && close(descriptor) == 0) return true;
  complain("cannot write '%s': %s", name, strerror(errno));
  return false;
}

// What stands behind a stream of open_output(), in malloc memory.
typedef struct Output {
  Destination destination;
  int descriptor; // -1 until the first write.
  int error;      // After one, nothing more is written, so that the file has no gap.
  char name[];
} Output;

static ssize_t write_more(void *context, const char *bytes, size_t size) {
  Output *output = context;
  if (!output->error && output->descriptor < 0) {
    output->descriptor = destination_put(&output->destination, bytes, size);
    if (output->descriptor < 0) output->error = errno;
  } else if (!output->error && !write_fully(output->descriptor, bytes, size)) {
    output->error = errno;
  }
  errno = output->error;
  return output->error ? 0 : (ssize_t)size;
}

static int finish_writing(void *context) {
  Output *output = context;
  bool is_unused = output->descriptor < 0 && !output->error;
  if (is_unused) keep_earlier(output->name, "there was nothing to write");
  if (output->descriptor >= 0 && close(output->descriptor) != 0) output->error = errno;
  errno = output->error;
  free(output);
  return errno ? EOF : 0;
}

FILE *open_output(const char *name) {
  Destination destination = find_destination(name);
  if (destination.standard) return destination.standard;
  Output *output = malloc(sizeof(Output) + strlen(name) + 1);
  *output = (Output){destination, .descriptor = -1};
  memcpy(output->name, name, strlen(name) + 1);
  // With nothing to lose, it opens now, for whoever waits to read it.
  if (!has_earlier_content(name)) write_more(output, "", 0);
  if (output->error) usage_error("cannot write '%s': %s", name, strerror(output->error));
  if (isatty(output->descriptor)) { // Its writer will want to ask it for its width.
    FILE *terminal = fdopen(output->descriptor, "w");
    free(output);
    return terminal;
  }
  return fopencookie(output, "w",
                     (cookie_io_functions_t){.write = write_more, .close = finish_writing});
}

int close_output(FILE *stream) {
  return stream == stdout || stream == stderr || fclose(stream) == 0 ? 0 : errno;
}
