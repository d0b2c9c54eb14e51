// The tracks of a timeline in Trace Event JSON: the queue's length, the compilations, the
// collections, and the tiers of each function or loop that got hot. The log adds the other
// listeners' records as instants.
#include "profile/listeners/listeners.h"

#include <uthash.h>

typedef struct TierTrack {
  const Unit *unit;
  int id;
  const char *state;
  int64_t since;
  UT_hash_handle hh;
} TierTrack;

// Spans on one track must not overlap, so compilations that do get a track each.
typedef struct CompilerTrack {
  int id;
  int64_t busy_until;
} CompilerTrack;

typedef struct Timeline {
  Logger logger;
  int track_count;
  int collector_track; // 0 until the first collection.
  int queue_length;
  TierTrack *tiers;
  LIST(CompilerTrack) compilers[TIER_COUNT];
} Timeline;

static int add_track(Timeline *timeline, const char *name) {
  log_timeline_event(timeline->logger.log,
                     json_pack("{ss ss si s{ss}}", "name", "thread_name", "ph", "M", "tid",
                               ++timeline->track_count, "args", "name", name));
  return timeline->track_count;
}

// A span that ends now.
static void add_span(Log *log, int track, const char *name, int64_t start, json_t *details) {
  log_timeline_event(log, json_pack("{ss ss si sf sf so*}", "name", name, "ph", "X", "tid", track,
                                    "ts", to_microseconds(start), "dur",
                                    to_microseconds(log->event->time - start), "args", details));
}

static const char *state_of(const Unit *unit) {
  static const char *const names[] = {[PROMOTION_COUNTING] = "quick",
                                      [PROMOTION_QUEUED] = "queued",
                                      [PROMOTION_SENT] = "compiling",
                                      [PROMOTION_DONE] = "gcc",
                                      [PROMOTION_ABANDONED] = "quick"};
  if (unit->compilation) return names[unit->compilation->promotion.stage];
  return unit->has_failed ? "failed" : "interpreted";
}

static void end_tier(Log *log, TierTrack *track) {
  add_span(log, track->id, track->state, track->since, NULL);
  track->state = state_of(track->unit);
  track->since = log->event->time;
}

static void follow_tier(Timeline *timeline, const Unit *unit) {
  TierTrack *track;
  HASH_FIND_PTR(timeline->tiers, &unit, track);
  if (!track) {
    track = NEW(TierTrack);
    *track = (TierTrack){
        .unit = unit, .id = add_track(timeline, unit_label(unit)), .state = "interpreted"};
    HASH_ADD_PTR(timeline->tiers, unit, track);
  }
  if (strcmp(track->state, state_of(unit)) != 0) end_tier(timeline->logger.log, track);
}

static int free_compiler_track(Timeline *timeline, Tier tier, int64_t from, int64_t to) {
  FOR_EACH (track, timeline->compilers[tier]) {
    if (track->busy_until > from) continue;
    track->busy_until = to;
    return track->id;
  }
  int id =
      add_track(timeline, tier == TIER_QUICK
                              ? "quick compiler"
                              : format_text("compiler %d", timeline->compilers[tier].count + 1));
  LIST_ADD(timeline->compilers[tier], (CompilerTrack){id, to});
  return id;
}

static void end_compilation(Timeline *timeline, const Event *event, const char *outcome) {
  const Compilation *compilation = event->compilation;
  bool is_quick = event->tier == TIER_QUICK;
  if (!is_quick && compilation->promotion.batch_share == 0) return;
  int64_t start = is_quick ? compilation->details.started_at : compilation->promotion.sent_at;
  add_span(timeline->logger.log, free_compiler_track(timeline, event->tier, start, event->time),
           unit_label(event->unit), start,
           json_pack("{si ss ss si si}", "compilation", compilation->id, "tier",
                     tier_styles[event->tier].label, "outcome", outcome, "deep_size",
                     compilation->plan->size, "code_size",
                     compilation->details.made_by[event->tier].size));
}

static void follow_queue(Timeline *timeline, const Event *event) {
  Log *log = timeline->logger.log;
  if (timeline->queue_length == log->profile->queue.waiting.count) return;
  timeline->queue_length = log->profile->queue.waiting.count;
  log_timeline_event(log, json_pack("{ss ss sf s{si}}", "name", "queue", "ph", "C", "ts",
                                    to_microseconds(event->time), "args", "waiting",
                                    timeline->queue_length));
}

static void end_collection(Timeline *timeline, const Collection *collection) {
  Log *log = timeline->logger.log;
  if (!timeline->collector_track) timeline->collector_track = add_track(timeline, "collector");
  int64_t started_at = collection->started_at - log->profile->instruments.started_at;
  add_span(log, timeline->collector_track, collection_label(collection), started_at,
           json_pack("{sI}", "survived_bytes", (json_int_t)collection->survived));
}

static void hear(Logger *logger, const Event *event) {
  Timeline *timeline = (Timeline *)logger;
  if (event->kind == EVENT_COLLECTED) return end_collection(timeline, event->collection);
  follow_queue(timeline, event);
  if (event->kind == EVENT_SHUTDOWN)
    for (TierTrack *track = timeline->tiers; track; track = track->hh.next)
      end_tier(logger->log, track);
  if (!event->unit || !log_shows_target(logger->log, event->unit->target)) return;
  follow_tier(timeline, event->unit);
  if (event->kind == EVENT_DONE || event->kind == EVENT_PROMOTED)
    end_compilation(timeline, event, "done");
  if (event->kind == EVENT_FAILED) end_compilation(timeline, event, "failed");
  if (event->kind == EVENT_UNQUEUED) end_compilation(timeline, event, "cancelled");
}

void watch_timeline(Log *log) {
  Timeline *timeline = add_logger(log, sizeof(Timeline), hear);
  timeline->track_count = EVENTS_TRACK - 1;
  add_track(timeline, "events");
  // Collections take real time, which has no place on the simulator's clock.
  if (!log->profile->engine->hooks.clock)
    profile_listen_to_collections(log->profile, &timeline->logger.listener);
}
