// The tracks of a timeline in Trace Event JSON: the queue's length, the compilations, and the tiers
// of each function or loop that got hot. The log adds the other listeners' records as instants.
#include "profile/listeners/listeners.h"

#include <uthash.h>

typedef struct TierTrack {
  const Unit *unit;
  int id;
  Tier tier;
  int64_t since;
  UT_hash_handle hh;
} TierTrack;

// Spans on one track must not overlap, so compilations that do get a track each.
typedef struct CompilerTrack {
  int id;
  int64_t busy_until;
} CompilerTrack;

typedef struct Timeline {
  Watcher watcher;
  int track_count;
  int queue_length;
  TierTrack *tiers;
  LIST(CompilerTrack) compilers;
} Timeline;

static int add_track(Timeline *timeline, const char *name) {
  log_timeline_event(timeline->watcher.log,
                     json_pack("{ss ss si s{ss}}", "name", "thread_name", "ph", "M", "tid",
                               ++timeline->track_count, "args", "name", name));
  return timeline->track_count;
}

// A span that ends now.
static void add_span(Log *log, int track, const char *name, int64_t start, json_t *details) {
  log_timeline_event(log, json_pack("{ss ss si sf sf so*}", "name", name, "ph", "X", "tid", track,
                                    "ts", microseconds(start), "dur",
                                    microseconds(log->event->time - start), "args", details));
}

static void end_tier(Log *log, TierTrack *track) {
  static const char *const names[] = {[TIER_INTERPRETED] = "interpreted",
                                      [TIER_QUEUED] = "queued",
                                      [TIER_COMPILING] = "compiling",
                                      [TIER_COMPILED] = "compiled",
                                      [TIER_FAILED] = "failed"};
  add_span(log, track->id, names[track->tier], track->since, NULL);
  track->tier = track->unit->tier;
  track->since = log->event->time;
}

static void follow_tier(Timeline *timeline, const Unit *unit) {
  TierTrack *track;
  HASH_FIND_PTR(timeline->tiers, &unit, track);
  if (!track) {
    track = NEW(TierTrack);
    track->unit = unit;
    track->id = add_track(timeline, unit_label(unit));
    HASH_ADD_PTR(timeline->tiers, unit, track);
  }
  if (track->tier != unit->tier) end_tier(timeline->watcher.log, track);
}

static CompilerTrack *free_compiler_track(Timeline *timeline, int64_t from) {
  FOR_EACH (track, timeline->compilers)
    if (track->busy_until <= from) return track;
  int count = timeline->compilers.count;
  int id = add_track(timeline, format_text("compiler %d", count + 1));
  LIST_ADD(timeline->compilers, (CompilerTrack){.id = id});
  return &timeline->compilers.items[count];
}

static void end_compilation(Timeline *timeline, const Event *event, const char *outcome) {
  const Compilation *compilation = event->compilation;
  if (!compilation) return;
  CompilerTrack *track = free_compiler_track(timeline, compilation->started_at);
  track->busy_until = event->time;
  add_span(timeline->watcher.log, track->id, unit_label(event->unit), compilation->started_at,
           json_pack("{si ss si si}", "compilation", compilation->id, "outcome", outcome,
                     "deep_size", compilation->plan->size, "code_size", compilation->code_size));
}

static void follow_queue(Timeline *timeline, const Event *event) {
  Log *log = timeline->watcher.log;
  if (timeline->queue_length == log->profile->queue.count) return;
  timeline->queue_length = log->profile->queue.count;
  log_timeline_event(log, json_pack("{ss ss sf s{si}}", "name", "queue", "ph", "C", "ts",
                                    microseconds(event->time), "args", "waiting",
                                    timeline->queue_length));
}

static void hear(Watcher *watcher, const Event *event) {
  Timeline *timeline = (Timeline *)watcher;
  follow_queue(timeline, event);
  if (event->kind == EVENT_SHUTDOWN)
    for (TierTrack *track = timeline->tiers; track; track = track->hh.next)
      end_tier(watcher->log, track);
  if (!event->unit || !log_shows_target(watcher->log, event->unit->target)) return;
  follow_tier(timeline, event->unit);
  if (event->kind == EVENT_DONE) end_compilation(timeline, event, "done");
  if (event->kind == EVENT_FAILED) end_compilation(timeline, event, "failed");
  if (event->kind == EVENT_UNQUEUED) end_compilation(timeline, event, "cancelled");
}

void watch_timeline(Log *log) {
  Timeline *timeline = watch(log, sizeof(Timeline), hear);
  timeline->track_count = EVENTS_TRACK - 1;
  add_track(timeline, "events");
}
