// Builtins that reach outside the program: its streams, its clock, its words and its end.
#include "interp/builtins/builtins.h"
#include "interp/engine.h"
#include "interp/values/array.h"
#include "interp/values/integer.h"
#include "interp/values/operations.h"

#include <errno.h>
#include <stdio_ext.h>
#include <time.h>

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

enum { READ_FAILED = EOF - 1 };

// Whoever supplies the input may be waiting for the output, so that goes first.
static int wait_for_byte(Engine *engine) {
  if (!feof(engine->input) && fflush(engine->output) != 0) {
    fail_to_write(engine);
    return READ_FAILED;
  }
  while (!engine->interrupted) {
    int byte = getc_unlocked(engine->input);
    if (byte != EOF || !ferror(engine->input)) return byte;
    clearerr(engine->input);
    if (errno == EINTR) continue;
    fail(engine, "Cannot read the input: %s", strerror(errno));
    return READ_FAILED;
  }
  fail_interrupted(engine);
  return READ_FAILED;
}

static inline int read_byte(Engine *engine) {
  FILE *input = engine->input;
  bool is_buffered = input->_IO_read_ptr < input->_IO_read_end; // As getc_unlocked() tests it.
  return is_buffered ? getc_unlocked(input) : wait_for_byte(engine);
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
