// Where listeners write. A listener describes a record once, and the log writes it as a line of
// text, a line of JSON, or an instant on the timeline.
//
// Each part of a record is a printf format with a JSON key for each of its arguments:
//
//   record_property(&record, "ASTSize", "size deep_size", "%5d/%5d", 12, 40);
//
// gives `|ASTSize    12/   40 ` in text and `"size": 12, "deep_size": 40` in JSON. Arguments may be
// integers, doubles and strings. The key "-" keeps an argument out of JSON.
#pragma once

#include "profile/events.h"
#include "profile/listeners/log/text.h"

enum { LOG_VERSION = 1, EVENTS_TRACK = 1, EVENT_WIDTH = 16, SUBJECT_WIDTH = 60 };

typedef enum LogFormat { LOG_TEXT, LOG_JSON, LOG_TIMELINE } LogFormat;

typedef struct Log {
  Profile *profile;
  LogFormat format;
  FILE *stream;
  LIST(const char *) only; // The functions that traces are limited to, if any.
  int error, output_error; // The errno of a failed write to the log, or to the program's output.
  void (*on_closed_pipe)(void); // If set, stops the program, since nobody is reading any more.
  const Event *event; // The one being reported. Records take their time and compilation from it.
} Log;

typedef struct Record {
  Log *log;
  const char *event;
  LIST(char) text; // For a text log.
  json_t *json;    // For the others.
} Record;

Log *log_new(Profile *profile, LogFormat format, FILE *stream);
// Completes the format.
void log_finish(Log *log);

// These two, and records for JSON whose texts are valid UTF-8, take nothing from the collected
// heap.

// A line that only a text log has, such as a table's heading.
void log_text(Log *log, const char *format, ...) PRINTF_LIKE(2, 3);
// Adds an event to a timeline, and releases it.
void log_timeline_event(Log *log, json_t *event);

// A record whose line starts empty, such as a table's row.
Record record_new(Log *log, const char *event);
// A record whose line starts with "[trifle]", the event and an indented subject.
Record record_trace(Log *log, const char *event, int depth, const char *subject);

// Adds to the line as it is.
void record_add(Record *record, const char *keys, const char *format, ...) PRINTF_LIKE(3, 4);
// Adds "|label value ".
void record_property(Record *record, const char *label, const char *keys, const char *format, ...)
    PRINTF_LIKE(4, 5);
// Adds a further line, with a label of its own.
void record_line(Record *record, const char *label, const char *keys, const char *format, ...)
    PRINTF_LIKE(4, 5);
// Adds to JSON alone what the line shows some other way. Takes over the value.
void record_json(Record *record, const char *key, json_t *value);
// Adds a text of several lines, which a text log shows below the record's line.
void record_block(Record *record, const char *key, const char *text);
void record_write(Record *record);

static inline double microseconds(int64_t nanoseconds) {
  return (double)nanoseconds / 1e3;
}
