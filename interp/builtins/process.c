// Builtins that reach outside the program: its streams, its clock, its arguments and its end.
#include "interp/builtins/builtins.h"
#include "interp/engine.h"
#include "interp/values/array.h"
#include "interp/values/integer.h"
#include "interp/values/operations.h"

#include <errno.h>
#include <stdio_ext.h>
#include <time.h>
#include <unistd.h>

enum {
  CLOSED_PIPE_STATUS = 128 + SIGPIPE,
  SHORT_LINE = 256,
  LONGEST_WRITE = 64 << 20,
  MAX_LINE_SIZE = 1 << 28, // Repairing invalid UTF-8 may triple it.
};

// Drops what could not be written, so that the failure is reported only once.
static Value fail_to_write(Engine *engine) {
  __fpurge(engine->output);
  clearerr(engine->output);
  if (engine->interrupted) return fail_interrupted(engine);
  if (errno == EPIPE) return fail_by_exiting(engine, CLOSED_PIPE_STATUS);
  return fail(engine, "Cannot write the output: %s", strerror(errno));
}

// No signal ends a write to a file, so a huge line goes out in pieces.
static bool write_text(Engine *engine, const char *bytes, size_t size) {
  for (; size > LONGEST_WRITE; bytes += LONGEST_WRITE, size -= LONGEST_WRITE)
    if (!fwrite_unlocked(bytes, LONGEST_WRITE, 1, engine->output) || engine->interrupted)
      return false;
  return fwrite_unlocked(bytes, 1, size, engine->output) == size;
}

DEFINE_BUILTIN(println) {
  Value text = display(engine, arguments[0]);
  if (text == VALUE_FAILED) return text;
  String *line = as_string(text);
  if (!write_text(engine, string_bytes(line), line->size) ||
      putc_unlocked('\n', engine->output) == EOF)
    return fail_to_write(engine);
  return arguments[0];
}

// Whoever supplies the input may be waiting for the output, so that goes out before each read that
// could block. Only the stream knows when its buffer is empty, so it is given this function.
static ssize_t read_after_output(void *cookie, char *bytes, size_t size) {
  Engine *engine = cookie;
  if (fflush(engine->output) != 0 || engine->interrupted) return -1;
  return read(STDIN_FILENO, bytes, size);
}

// At exit, this gives back what was read ahead, for the next program that shares the file.
static int seek_input(void *cookie, off64_t *offset, int whence) {
  (void)cookie;
  *offset = lseek(STDIN_FILENO, *offset, whence);
  return *offset < 0 ? -1 : 0;
}

enum { READ_FAILED = EOF - 1 };

static int fail_to_read(Engine *engine) {
  if (ferror(engine->output))
    fail_to_write(engine);
  else if (engine->interrupted)
    fail_interrupted(engine);
  else
    fail(engine, "Cannot read the input: %s", strerror(errno));
  return READ_FAILED;
}

// After getc() has given EOF, which may also stand for an error or a harmless signal.
static int read_again(Engine *engine) {
  int byte = EOF;
  while (byte == EOF && ferror(engine->input)) {
    clearerr(engine->input);
    if (errno != EINTR || engine->interrupted || ferror(engine->output))
      return fail_to_read(engine);
    byte = getc_unlocked(engine->input);
  }
  return byte;
}

static inline int read_byte(Engine *engine) {
  int byte = getc_unlocked(engine->input);
  return LIKELY(byte != EOF) ? byte : read_again(engine);
}

static Value line_to_string(Engine *engine, const char *line, size_t size) {
  static const char byte_order_mark[] = "\uFEFF";
  size_t mark = sizeof byte_order_mark - 1;
  bool has_mark =
      !engine->has_read_input && size >= mark && memcmp(line, byte_order_mark, mark) == 0;
  engine->has_read_input = true;
  return from_cell(has_mark ? string_new(line + mark, size - mark) : string_new(line, size));
}

DEFINE_BUILTIN(readln) {
  // The standard input is at its end already if the program's source came from there.
  if (engine->input == stdin && !feof(stdin)) {
    cookie_io_functions_t functions = {.read = read_after_output, .seek = seek_input};
    FILE *input = fopencookie(engine, "r", functions);
    if (!input) return fail(engine, "Cannot read the input: %s", strerror(errno));
    engine->input = input;
  }
  char short_line[SHORT_LINE], *line = short_line;
  size_t size = 0, capacity = SHORT_LINE;
  int byte = read_byte(engine);
  // Looking for the LF right after a CR could have blocked, so it is skipped here.
  if (byte == '\n' && engine->has_read_carriage_return) byte = read_byte(engine);
  for (; byte >= 0 && byte != '\n' && byte != '\r'; byte = read_byte(engine)) {
    if (size == MAX_LINE_SIZE)
      return fail(engine, "Resource exhausted: A line of input may have at most %d bytes",
                  MAX_LINE_SIZE);
    if (size == capacity) line = memcpy(allocate_plain(capacity *= 2), line, size);
    line[size++] = (char)byte;
  }
  engine->has_read_carriage_return = byte == '\r';
  return byte == READ_FAILED ? VALUE_FAILED : line_to_string(engine, line, size);
}

DEFINE_BUILTIN(nano_time) {
  if (engine->hooks.clock) return from_int(engine->hooks.clock(engine));
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return from_int(now.tv_sec * 1000000000 + now.tv_nsec);
}

DEFINE_BUILTIN(arguments) {
  Array *words = array_new((size_t)engine->word_count);
  for (int i = 0; i < engine->word_count; i++)
    array_set(words, i, string_value(engine->words[i]));
  return from_cell(words);
}

DEFINE_BUILTIN(register_shutdown_hook) {
  if (!is_function(arguments[0]))
    return refuse_arguments(engine, BUILTIN_register_shutdown_hook, arguments);
  LIST_ADD(engine->shutdown_hooks, as_function(keep_value(arguments[0])));
  return VALUE_NULL;
}

DEFINE_BUILTIN(exit) {
  int64_t status;
  if (!is_integer(arguments[0]) || !integer_to_int64(arguments[0], &status))
    return refuse_arguments(engine, BUILTIN_exit, arguments);
  return fail_by_exiting(engine, (uint8_t)status);
}
