#include "profile/log/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

// Fifteen digits show a double as people wrote it.
enum { JSON_STYLE = JSON_COMPACT | JSON_REAL_PRECISION(15) };

static void note_failure(const Log *log, int *error) {
  if (*error) return;
  *error = errno;
  if (errno == EPIPE && log->on_closed_pipe) log->on_closed_pipe();
}

// One write for each record, after what the program has printed, so that lines stay whole and in
// order when both go to one place.
PRINTF_LIKE(2, 3) static void log_write(Log *log, const char *format, ...) {
  if (fflush(log->profile->engine->output) != 0) note_failure(log, &log->output_error);
  log->has_shown = true;
  char *text;
  va_list arguments;
  va_start(arguments, format);
  if (vasprintf(&text, format, arguments) < 0) text = NULL;
  va_end(arguments);
  if (!text || fputs(text, log->stream) == EOF || fflush(log->stream) != 0)
    note_failure(log, &log->error);
  free(text);
}

static void write_json(Log *log, const char *before, json_t *json, const char *after) {
  char *text = json_dumps(json, JSON_STYLE);
  json_decref(json);
  log_write(log, "%s%s%s", before, text, after);
  free(text);
}

Log *log_new(Profile *profile, LogFormat format, FILE *stream) {
  if (format == LOG_BY_STREAM) format = isatty(fileno(stream)) ? LOG_COMPACT : LOG_TEXT;
  Log *log = NEW(Log);
  *log = (Log){.profile = profile, .format = format, .stream = stream};
  if (format == LOG_JSON)
    write_json(
        log, "",
        json_pack("{ss si ss}", "event", "log", "version", LOG_VERSION, "trifle", TRIFLE_VERSION),
        "\n");
  if (format == LOG_TIMELINE)
    write_json(log, format_text("{\"version\":%d,\"traceEvents\":[\n", LOG_VERSION),
               json_pack("{ss ss si s{ss}}", "name", "process_name", "ph", "M", "pid", 1, "args",
                         "name", "trifle"),
               "\n");
  return log;
}

void log_finish(Log *log) {
  if (log->format == LOG_TIMELINE) log_write(log, "]}\n");
}

void log_timeline_event(Log *log, json_t *event) {
  json_object_set_new(event, "pid", json_integer(1));
  write_json(log, ",", event, "\n");
}

// Finding the locale reads files, which a run with nothing to show is spared.
Terminal log_terminal(Log *log) {
  if (!log->terminal.width) log->terminal = terminal_behind(log->stream);
  return log->terminal;
}

// Lines in malloc memory, which go to the log in one write.
typedef struct Draft {
  FILE *stream;
  char *text;
  size_t size;
} Draft;

static bool open_draft(Log *log, Draft *draft) {
  draft->stream = open_memstream(&draft->text, &draft->size);
  if (!draft->stream) note_failure(log, &log->error);
  return draft->stream != NULL;
}

static void write_draft(Log *log, Draft *draft) {
  if (fclose(draft->stream) != 0 || !draft->text) return note_failure(log, &log->error);
  log_write(log, "%s", draft->text);
  free(draft->text);
}

void log_flush(Log *log) {
  const CompactRow *rows = log->pending.items;
  int count = log->pending.count;
  memset(&log->pending, 0, sizeof log->pending);
  Draft draft;
  if (!count || !open_draft(log, &draft)) return;
  Terminal terminal = log_terminal(log);
  terminal.stream = draft.stream;
  print_compactly(terminal, rows, count);
  write_draft(log, &draft);
}

void log_text(Log *log, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *line = format_text_list(format, arguments);
  va_end(arguments);
  log_truffle_text(log, "%s", line);
  if (log->format == LOG_COMPACT) LIST_ADD(log->pending, (CompactRow){.words = line});
}

void log_truffle_text(Log *log, const char *format, ...) {
  if (log->format != LOG_TEXT) return;
  va_list arguments;
  va_start(arguments, format);
  char *line;
  int size = vasprintf(&line, format, arguments);
  va_end(arguments);
  if (size < 0) return note_failure(log, &log->error);
  log_write(log, "%s\n", line);
  free(line);
}

void log_compact_text(Log *log, const char *verb, const char *words) {
  Draft draft;
  if (log->format != LOG_COMPACT || !open_draft(log, &draft)) return;
  char line[2 * DEFAULT_WIDTH];
  snprintf(line, sizeof line, "%-*s%s", VERB_WIDTH, verb, words);
  print_wrapped(draft.stream, log_terminal(log).width, VERB_WIDTH, line);
  write_draft(log, &draft);
}

void record_write(Record *record) {
  Log *log = record->log;
  const char *text = record->text.items;
  int size = record->text.count;
  while (size && text[size - 1] == ' ')
    size--;
  switch (log->format) {
  case LOG_BY_STREAM:
  case LOG_TEXT: log_write(log, "%.*s\n", size, text); break;
  case LOG_COMPACT:
    if (!record->compact.words && size) record->compact.words = format_text("%.*s", size, text);
    LIST_ADD(log->pending, record->compact);
    break;
  case LOG_JSON: write_json(log, "", record->json, "\n"); break;
  case LOG_TIMELINE:
    log_timeline_event(log, json_pack("{ss ss ss sf si so}", "name", record->event, "ph", "i", "s",
                                      "t", "ts", to_microseconds(log->event->time), "tid",
                                      EVENTS_TRACK, "args", record->json));
    break;
  }
}
