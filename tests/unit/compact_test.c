// A listener that knows nothing of the compact layout still gets one.
#include "profile/listeners/listeners.h"
#include "tests/unit/runtime_support.h"

#include <stdlib.h>

static void hear(Logger *logger, const Event *event) {
  (void)event;
  Record record = record_trace(logger->log, "guards", 0, "fib");
  record_property(&record, "Count", "count", "%6d", 31);
  record_property(&record, "Kind", "kind", "%s", "shape");
  record_line(&record, "first", "first", "%s", "n < 2");
  record_write(&record);
  record = record_trace(logger->log, "guard", 1, "Less");
  record_property(&record, "Count", "count", "%6d", 2);
  record_write(&record);
}

static const char *written_as(LogFormat format) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  Profile *profile = profile_new(engine_new(100), &(Tiering){0});
  Log *log = log_new(profile, format, stream);
  log->terminal = (Terminal){.width = DEFAULT_WIDTH, .is_utf8 = true};
  add_logger(log, sizeof(Logger), hear);
  profile_finish(profile);
  fclose(stream);
  const char *copy = format_text("%s", text);
  free(text);
  return copy;
}

TEST(one_description_serves_every_format) {
  assert_string_equal(written_as(LOG_COMPACT), "guards       fib: Count 31, Kind shape\n"
                                               "  first      n < 2\n"
                                               "  └─Less    Count 2\n");
  assert_non_null(strstr(written_as(LOG_TEXT), "|Count              31 |Kind "));
  assert_non_null(strstr(written_as(LOG_JSON), "\"count\":31,\"kind\":\"shape\""));
}

RUN_TESTS(WITH_ENGINE(one_description_serves_every_format))
