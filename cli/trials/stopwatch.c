#include "cli/trials/stopwatch.h"

static double in_milliseconds(int64_t nanoseconds) {
  return (double)nanoseconds / 1e6;
}

Timing stopwatch_read(const Stopwatch *stopwatch, const Profile *profile, int64_t now) {
  const int64_t *ends = profile->instruments.main_returned_at.items;
  int count = profile->instruments.main_returned_at.count, first_steady = count - count / 2;
  Timing timing = {.first_ms = in_milliseconds(count ? ends[0] : now),
                   .compile_ms = in_milliseconds(stopwatch->build_time + stopwatch->lower_time +
                                                 stopwatch->gcc_time)};
  Samples steady = {0};
  for (int i = 0; i < count; i++) {
    LIST_ADD(timing.calls_ms, in_milliseconds(ends[i] - (i ? ends[i - 1] : 0)));
    if (i >= first_steady) LIST_ADD(steady, timing.calls_ms.items[i]);
  }
  if (steady.count == 0) return timing;
  timing.steady_ms = median(in_rising_order(steady));
  timing.is_warming_up = stopwatch->last_compiled_at > ends[first_steady - 1];
  return timing;
}

static void print_timing(Log *log, Timing timing) {
  if (timing.calls_ms.count < 2) {
    log_text(log, "--repeat: the program ended before main had returned twice");
    return;
  }
  Record record = record_new(log, "repeat");
  record_add(&record, "calls first_ms steady_ms compile_ms",
             "%d calls of main: first %.3f ms, steady %.3f ms, compiling %.3f ms",
             timing.calls_ms.count, timing.first_ms, timing.steady_ms, timing.compile_ms);
  record_json(&record, "calls_ms", samples_json(timing.calls_ms));
  record_json(&record, "warming_up", json_boolean(timing.is_warming_up));
  record_write(&record);
  if (timing.is_warming_up)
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
  if (event->kind == EVENT_SHUTDOWN && stopwatch->log) {
    stopwatch->log->event = event;
    print_timing(stopwatch->log, stopwatch_read(stopwatch, profile, event->time));
    log_flush(stopwatch->log);
  }
}

Stopwatch *stopwatch_install(Profile *profile) {
  Stopwatch *stopwatch = NEW(Stopwatch);
  stopwatch->listener.notify = hear;
  profile_listen(profile, &stopwatch->listener);
  return stopwatch;
}
