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

#define LOG_FORMATS(X) \
  X(LOG_TEXT, "text") X(LOG_COMPACT, "compact") X(LOG_JSON, "json") X(LOG_TIMELINE, "timeline")
// LOG_BY_STREAM is for log_new(): compact on a terminal, and else text.
typedef enum LogFormat { LOG_FORMATS(AS_CONSTANT) LOG_BY_STREAM } LogFormat;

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

typedef enum PartKind { PART_PLAIN, PART_PROPERTY, PART_OWN_LINE } PartKind;
void record_part(Record *record, PartKind kind, const char *label, const char *keys,
                 const char *format, ...) PRINTF_LIKE(5, 6);
// Adds to the line as it is.
#define record_add(record, keys, ...) record_part(record, PART_PLAIN, NULL, keys, __VA_ARGS__)
// Adds "|label value ".
#define record_property(record, label, keys, ...) \
  record_part(record, PART_PROPERTY, label, keys, __VA_ARGS__)
// Adds a further line, with a label of its own.
#define record_line(record, label, keys, ...) \
  record_part(record, PART_OWN_LINE, label, keys, __VA_ARGS__)
// Adds to JSON alone what the line shows some other way. Takes over the value.
void record_json(Record *record, const char *key, json_t *value);
// Adds a text of several lines, which a text log shows below the record's line.
void record_block(Record *record, const char *key, const char *text);
void record_write(Record *record);

// These are for the compact layout alone, and a listener may do without them.

// What stands for the event's name.
void record_verb(Record *record, Colour colour, const char *verb);
void record_phrase(const Log *log, const char **text, const char *format, ...) PRINTF_LIKE(3, 4);
// Adds to the words that stand for all the properties.
#define record_words(record, ...) \
  record_phrase((record)->log, &(record)->compact.words, __VA_ARGS__)
// Adds to what follows them if there is room.
#define record_details(record, ...) \
  record_phrase((record)->log, &(record)->compact.details, __VA_ARGS__)
// Makes the line so far the subject of a branch in a tree.
void record_branch(Record *record, int depth);
// Makes the record a row of a table, and adds a cell. The first is a name, and the rest figures.
void record_cell(Record *record, Colour colour, const char *heading, const char *text);
// Adds a cell with a bar, for a share from 0 to 1.
void record_bar(Record *record, double share);

static inline double to_microseconds(int64_t nanoseconds) {
  return (double)nanoseconds / 1e3;
}

static inline double to_milliseconds(int64_t nanoseconds) {
  return (double)nanoseconds / 1e6;
}
