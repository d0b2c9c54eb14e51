#include "cli/runner/stopwatch.h"

#include "cli/output/data.h"
#include "cli/runner/ratios.h"

typedef struct Stopwatch {
  Listener listener;
  Log *log;
  int64_t build_time, lower_time, queue_time, gcc_time;
  int64_t last_compiled_at;
  json_t *times;
} Stopwatch;

static void finish(const Stopwatch *stopwatch, const Profile *profile, int64_t now) {
  const int64_t *ends = profile->instruments.main_returned_at.items;
  int count = profile->instruments.main_returned_at.count, first_steady = count - count / 2;
  Samples steady = {0};
  json_t *calls = json_array();
  for (int i = 0; i < count; i++) {
    double time = to_milliseconds(ends[i] - (i ? ends[i - 1] : 0));
    json_array_append_new(calls, json_real(time));
    if (i >= first_steady) LIST_ADD(steady, time);
  }
  int64_t compiling = stopwatch->build_time + stopwatch->lower_time + stopwatch->gcc_time;
  set_members(stopwatch->times, "{sf sf sf sf sf sf sf so}", "time_ms", to_milliseconds(now),
              "first_ms", to_milliseconds(count ? ends[0] : now), "compile_ms",
              to_milliseconds(compiling), "queue_ms", to_milliseconds(stopwatch->queue_time),
              "build_ms", to_milliseconds(stopwatch->build_time), "lower_ms",
              to_milliseconds(stopwatch->lower_time), "gcc_ms",
              to_milliseconds(stopwatch->gcc_time), "calls_ms", calls);
  if (steady.count)
    set_members(stopwatch->times, "{sf sb}", "steady_ms", median(in_rising_order(steady)),
                "warming_up", stopwatch->last_compiled_at > ends[first_steady - 1]);
}

static void print_times(Log *log, const json_t *times) {
  json_t *calls = json_object_get(times, "calls_ms");
  if (json_array_size(calls) < 2)
    return log_text(log, "--repeat: the program ended before main had returned twice");
  Record record = record_new(log, "repeat");
  record_add(&record, "calls first_ms steady_ms compile_ms",
             "%zu calls of main: first %.3f ms, steady %.3f ms, compiling %.3f ms",
             json_array_size(calls), number_at(times, "first_ms"), number_at(times, "steady_ms"),
             number_at(times, "compile_ms"));
  record_json(&record, "calls_ms", json_incref(calls));
  record_json(&record, "warming_up", json_object_get(times, "warming_up"));
  record_write(&record);
  if (is_true_at(times, "warming_up"))
    log_text(log, "Code was still being made in the last half of the calls; raise --repeat.");
}

static void hear(Listener *listener, Profile *profile, const Event *event) {
  Stopwatch *stopwatch = (Stopwatch *)listener;
  const Compilation *compilation = event->compilation;
  if (event->kind == EVENT_DONE) {
    stopwatch->build_time += compilation->details.built_at - compilation->details.started_at;
    stopwatch->lower_time += compilation->details.made_by[TIER_QUICK].time;
  }
  if (event->kind == EVENT_PROMOTED) {
    stopwatch->queue_time += compilation->promotion.sent_at - compilation->promotion.queued_at;
    stopwatch->gcc_time += compilation->details.made_by[TIER_GCC].time;
  }
  // What leaves the queue at the program's end was still waiting for GCC's code.
  if (event->kind == EVENT_DONE || event->kind == EVENT_PROMOTED || event->kind == EVENT_UNQUEUED)
    stopwatch->last_compiled_at = event->time;
  if (event->kind != EVENT_SHUTDOWN) return;
  finish(stopwatch, profile, event->time);
  if (!stopwatch->log) return;
  stopwatch->log->event = event;
  print_times(stopwatch->log, stopwatch->times);
  log_flush(stopwatch->log);
}

json_t *stopwatch_install(Profile *profile, Log *log) {
  Stopwatch *stopwatch = NEW(Stopwatch);
  *stopwatch = (Stopwatch){{.notify = hear}, log, .times = json_object()};
  profile_listen(profile, &stopwatch->listener);
  return stopwatch->times;
}
