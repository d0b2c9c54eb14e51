// Where listeners write. A listener describes a record once, and the log writes it in Truffle's
// layout, in the compact layout, as a line of JSON, or as an instant on the timeline.
//
// Each part of a record is a printf format with a JSON key for each of its arguments:
//
//   record_property(&record, "ASTSize", "size deep_size", "%5d/%5d", 12, 40);
//
// gives `|ASTSize    12/   40 ` in text and `"size": 12, "deep_size": 40` in JSON. Arguments may be
// integers, doubles and strings. The key "-" keeps an argument out of JSON.
//
// The compact layout shows that property as "ASTSize 12/ 40", unless the listener has something
// plainer to say with record_words().
#pragma once

#include "profile/events.h"
#include "profile/log/compact.h"
#include "profile/log/text.h"

enum { LOG_VERSION = 1, EVENTS_TRACK = 1, EVENT_WIDTH = 16, SUBJECT_WIDTH = 60 };

typedef enum LogFormat {
  LOG_TEXT,
  LOG_COMPACT,
  LOG_JSON,
  LOG_TIMELINE,
  LOG_BY_STREAM, // For log_new(): compact on a terminal, and else text.
} LogFormat;

static inline bool is_for_machines(LogFormat format) {
  return format == LOG_JSON || format == LOG_TIMELINE;
}

typedef struct Log {
  Profile *profile;
  LogFormat format;
  FILE *stream;
  LIST(const char *) only; // The functions that traces are limited to, if any.
  bool explains_silence;   // Whether a person is told why a trace shows nothing; see silence.c.
  int error, output_error; // The errno of a failed write to the log, or to the program's output.
  void (*on_closed_pipe)(void); // If set, stops the program, since nobody is reading any more.
  const Event *event; // The one being reported. Records take their time and compilation from it.
  bool has_shown;     // Whether the listener that hears it has written anything about it.

  // For the compact layout.
  Terminal terminal;        // All zero until something is shown.
  LIST(CompactRow) pending; // Until log_flush().
} Log;

typedef struct Record {
  Log *log;
  const char *event;
  // One of these is written.
  LIST(char) text;
  CompactRow compact; // If it gets no words, the text stands in for them.
  json_t *json;
} Record;

Log *log_new(Profile *profile, LogFormat format, FILE *stream);
// Completes the format.
void log_finish(Log *log);

// Ends what a listener has to say about an event.
void log_flush(Log *log);
// What a compact log is laid out for.
Terminal log_terminal(Log *log);
// A line for people, which logs for machines leave out.
void log_text(Log *log, const char *format, ...) PRINTF_LIKE(2, 3);

// These three, and records for JSON whose texts are valid UTF-8, take nothing from the collected
// heap.

// A line that only Truffle's layout has, such as a table's heading.
void log_truffle_text(Log *log, const char *format, ...) PRINTF_LIKE(2, 3);
// A sentence that only the compact layout has. It must hold none of the user's text.
void log_compact_text(Log *log, const char *verb, const char *words);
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

// These are for the compact layout alone, and a listener may do without them.

// What stands for the event's name.
void record_verb(Record *record, Colour colour, const char *verb);
// Adds to the words that stand for all the properties.
void record_words(Record *record, const char *format, ...) PRINTF_LIKE(2, 3);
// Adds to what follows them if there is room.
void record_details(Record *record, const char *format, ...) PRINTF_LIKE(2, 3);
// Makes the line so far the subject of a branch in a tree.
void record_branch(Record *record, int depth);
// Makes the record a row of a table, and adds a cell. The first is a name, and the rest figures.
void record_cell(Record *record, Colour colour, const char *heading, const char *text);
// Adds a cell with a bar, for a share from 0 to 1.
void record_bar(Record *record, double share);

static inline double microseconds(int64_t nanoseconds) {
  return (double)nanoseconds / 1e3;
}
