// Gathers the parts of a record, in the form that its log will write.
#include "profile/log/log.h"

#include <printf.h>
#include <stdarg.h>

enum { PROPERTY_WIDTH = 20, MAX_ARGUMENTS = 12 };
enum { BAR_SHARE = 5 }; // The part of a compact log's width that a bar may fill.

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

static json_t *json_argument(int type, va_list *arguments) {
  if (type == PA_STRING) return json_text(va_arg(*arguments, const char *));
  if (type == PA_INT) return json_integer(va_arg(*arguments, int));
  if (type != PA_DOUBLE) return json_integer(va_arg(*arguments, int64_t));
  return json_number_or_null(va_arg(*arguments, double));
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
  if (!is_for_machines(log->format)) return record;
  record.json = json_pack("{ss sI}", "event", event, "time_ns", (json_int_t)log->event->time);
  if (log->event->compilation)
    record_json(&record, "compilation", json_integer(log->event->compilation->id));
  return record;
}

Record record_trace(Log *log, const char *event, int depth, const char *subject) {
  Record record = record_new(log, event);
  record.compact = (CompactRow){
      .verb = depth ? NULL : event, .colour = COLOUR_BOLD, .depth = depth, .subject = subject};
  if (log->format == LOG_COMPACT) return record;
  record_add(&record, "", "[trifle] %-*s %*s%s%s", EVENT_WIDTH, event, 2 * depth, "", subject,
             padding(subject, SUBJECT_WIDTH - 2 * depth));
  if (record.json) record_json(&record, "subject", json_text(subject));
  record_json(&record, "depth", json_integer(depth));
  return record;
}

static void start_line(Record *record) {
  while (record->text.count && record->text.items[record->text.count - 1] == ' ')
    record->text.count--;
  if (record->text.count) LIST_ADD(record->text, '\n');
}

static void add_compact_part(Record *record, PartKind kind, const char *label, const char *text) {
  CompactRow *row = &record->compact;
  if (kind == PART_OWN_LINE) {
    LIST_ADD(row->remarks, (Remark){label, text});
  } else if (kind == PART_PROPERTY) {
    append_line(record, format_text("%s%s %s", record->text.count ? ", " : "", label,
                                    text + strspn(text, " ")));
  } else if (row->remarks.count) {
    Remark *last = &row->remarks.items[row->remarks.count - 1];
    last->text = format_text("%s%s", last->text, text);
  } else {
    append_line(record, text);
  }
}

static void add_text_part(Record *record, PartKind kind, const char *label, const char *text) {
  if (kind == PART_PROPERTY)
    text =
        format_text("|%s %s%s ", label, padding(text, PROPERTY_WIDTH - (int)strlen(label)), text);
  if (kind == PART_OWN_LINE) {
    start_line(record);
    text = format_text("[trifle]   %-14s %s", label, text);
  }
  append_line(record, text);
}

void record_part(Record *record, PartKind kind, const char *label, const char *keys,
                 const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (record->json)
    add_fields(record->json, keys, format, &arguments);
  else if (record->log->format == LOG_COMPACT)
    add_compact_part(record, kind, label, format_text_list(format, arguments));
  else
    add_text_part(record, kind, label, format_text_list(format, arguments));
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
  if (record->log->format == LOG_COMPACT) {
    record->compact.block = format_text("%s", text); // The caller's may be gone when it is shown.
    return;
  }
  start_line(record);
  for (; *text; text++)
    if (*text != '\n' || text[1]) LIST_ADD(record->text, *text);
}

void record_verb(Record *record, Colour colour, const char *verb) {
  record->compact.verb = verb;
  record->compact.colour = colour;
}

void record_phrase(const Log *log, const char **text, const char *format, ...) {
  if (log->format != LOG_COMPACT) return;
  va_list arguments;
  va_start(arguments, format);
  *text = format_text("%s%s", *text ? *text : "", format_text_list(format, arguments));
  va_end(arguments);
}

void record_branch(Record *record, int depth) {
  if (record->log->format != LOG_COMPACT) return;
  record->compact.depth = depth;
  record->compact.subject = format_text("%.*s", record->text.count, record->text.items);
  record->text.count = 0;
}

void record_cell(Record *record, Colour colour, const char *heading, const char *text) {
  LIST_ADD(record->compact.cells, (CompactCell){heading, text, .colour = colour});
}

void record_bar(Record *record, double share) {
  if (record->log->format != LOG_COMPACT) return;
  int width = log_terminal(record->log).width / BAR_SHARE;
  record_cell(record, COLOUR_NONE, "", repeated('=', (int)(share * width)));
}
