// Each collection, as it ends. The heap is in the middle of an allocation then, and a record's text
// would be built in that heap, so this trace lays out its own line.
#include "profile/listeners/listeners.h"

static void hear(Logger *logger, const Event *event) {
  if (event->kind != EVENT_COLLECTED) return;
  const Collection *collection = event->collection;
  const char *kind = collection_label(collection);
  double milliseconds = to_milliseconds(collection->finished_at - collection->started_at);
  Log *log = logger->log;
  if (log->format == LOG_COMPACT) {
    char words[DEFAULT_WIDTH];
    snprintf(words, sizeof words, "%s: %zu KB survived, %.2f ms", kind,
             (collection->survived + 1023) / 1024, milliseconds);
    return log_compact_text(log, "collected", words);
  }
  if (log->format == LOG_TEXT)
    return log_truffle_text(log, "[trifle] %-*s %-*s|Time %13.3f ms |Survived %12zu", EVENT_WIDTH,
                            "gc", SUBJECT_WIDTH, kind, milliseconds, collection->survived);
  Record record = record_new(log, "gc");
  record_add(&record, "kind total_ms survived_bytes", "%s%f%zu", kind, milliseconds,
             collection->survived);
  if (!collection->is_full) record_add(&record, "scanned_bytes", "%zu", collection->scanned);
  record_write(&record);
}

Logger *watch_collections(Log *log) {
  Logger *logger = add_logger(log, sizeof(Logger), hear);
  profile_listen_to_collections(log->profile, &logger->listener);
  return logger;
}
