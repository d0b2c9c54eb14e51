#include "profile/listeners/log/log.h"

#include <errno.h>
#include <math.h>
#include <printf.h>
#include <stdarg.h>
#include <stdlib.h>

enum { PROPERTY_WIDTH = 20, MAX_ARGUMENTS = 12 };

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

// Control characters in a path or a string would break the line.
static void append_line(Record *record, const char *text) {
  for (; *text; text++) {
    if ((unsigned char)*text >= ' ') {
      LIST_ADD(record->text, *text);
      continue;
    }
    for (const char *c = *text == '\n' ? "\\n" : format_text("\\x%02x", *text); *c; c++)
      LIST_ADD(record->text, *c);
  }
}

void log_text(Log *log, const char *format, ...) {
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

static json_t *json_argument(int type, va_list *arguments) {
  if (type == PA_STRING) return json_text(va_arg(*arguments, const char *));
  if (type == PA_INT) return json_integer(va_arg(*arguments, int));
  if (type != PA_DOUBLE) return json_integer(va_arg(*arguments, int64_t));
  double number = va_arg(*arguments, double);
  return isfinite(number) ? json_real(number) : json_null();
}

static void add_fields(json_t *json, const char *keys, const char *format, va_list *arguments) {
  int types[MAX_ARGUMENTS];
  size_t count = parse_printf_format(format, MAX_ARGUMENTS, types);
  for (size_t i = 0; i < count && *keys; i++) {
    size_t length = strcspn(keys, " ");
    json_t *value = json_argument(types[i], arguments);
    if (*keys != '-') json_object_setn(json, keys, length, value);
    json_decref(value);
    keys += length + (keys[length] == ' ');
  }
}

Record record_new(Log *log, const char *event) {
  Record record = {.log = log, .event = event};
  if (log->format == LOG_TEXT) return record;
  record.json = json_pack("{ss sI}", "event", event, "time_ns", (json_int_t)log->event->time);
  if (log->event->compilation)
    record_json(&record, "compilation", json_integer(log->event->compilation->id));
  return record;
}

Record record_trace(Log *log, const char *event, int depth, const char *subject) {
  Record record = record_new(log, event);
  record_add(&record, "", "[trifle] %-*s %*s%s%s", EVENT_WIDTH, event, 2 * depth, "", subject,
             padding(subject, SUBJECT_WIDTH - 2 * depth));
  if (record.json) record_json(&record, "subject", json_text(subject));
  record_json(&record, "depth", json_integer(depth));
  return record;
}

static void trim_line(Record *record) {
  while (record->text.count && record->text.items[record->text.count - 1] == ' ')
    record->text.count--;
}

static void start_line(Record *record) {
  trim_line(record);
  if (record->text.count) LIST_ADD(record->text, '\n');
}

// Where a part stands in the text.
typedef enum Layout { PLAIN, PROPERTY, OWN_LINE } Layout;

PRINTF_LIKE(5, 0)
static void add_part(Record *record, Layout layout, const char *label, const char *keys,
                     const char *format, va_list *arguments) {
  if (record->json) {
    add_fields(record->json, keys, format, arguments);
    return;
  }
  const char *text = format_text_list(format, *arguments);
  if (layout == PROPERTY)
    text =
        format_text("|%s %s%s ", label, padding(text, PROPERTY_WIDTH - (int)strlen(label)), text);
  if (layout == OWN_LINE) {
    start_line(record);
    text = format_text("[trifle]   %-14s %s", label, text);
  }
  append_line(record, text);
}

void record_add(Record *record, const char *keys, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_part(record, PLAIN, NULL, keys, format, &arguments);
  va_end(arguments);
}

void record_property(Record *record, const char *label, const char *keys, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_part(record, PROPERTY, label, keys, format, &arguments);
  va_end(arguments);
}

void record_line(Record *record, const char *label, const char *keys, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_part(record, OWN_LINE, label, keys, format, &arguments);
  va_end(arguments);
}

void record_json(Record *record, const char *key, json_t *value) {
  if (record->json) json_object_set(record->json, key, value);
  json_decref(value);
}

void record_block(Record *record, const char *key, const char *text) {
  if (record->json) {
    record_json(record, key, json_text(text));
    return;
  }
  start_line(record);
  for (; *text; text++)
    if (*text != '\n' || text[1]) LIST_ADD(record->text, *text);
}

void record_write(Record *record) {
  Log *log = record->log;
  switch (log->format) {
  case LOG_TEXT:
    trim_line(record);
    log_write(log, "%.*s\n", record->text.count, record->text.items);
    break;
  case LOG_JSON: write_json(log, "", record->json, "\n"); break;
  case LOG_TIMELINE:
    log_timeline_event(log, json_pack("{ss ss ss sf si so}", "name", record->event, "ph", "i", "s",
                                      "t", "ts", microseconds(log->event->time), "tid",
                                      EVENTS_TRACK, "args", record->json));
    break;
  }
}
