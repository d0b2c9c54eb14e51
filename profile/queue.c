// The queue for GCC.
//
// There is one slow compiler, so the order matters more than the threshold. Whenever it is free, it
// gets the code that has been busiest since its last batch. Every trip has a fixed cost, so small
// graphs go together. Code that has gone cold, such as a callee that its caller has since inlined,
// waits until it runs again.
#include "profile/events.h"

enum {
  MAX_GCC_SIZE = 8000,     // Instructions. GCC's time and memory grow faster than a graph does.
  FULL_BATCH = 300,        // Instructions, past which a batch takes no more graphs.
  REPORT_INTERVAL = 10000, // Calls and iterations, for code that waits.
  // Nanoseconds. Starting GCC and getting rid of it take a few milliseconds, which a program that
  // ends sooner would not win back.
  SHORT_RUN = 100000000,
  // A graph that joins a batch delays the hottest, so it needs this part of that one's heat.
  COMPANION_SHARE = 4,
};
#define NEVER ((uint64_t)INT64_MAX)

static bool is_pending(const Compilation *compilation) {
  return compilation->promotion.stage == PROMOTION_QUEUED ||
         compilation->promotion.stage == PROMOTION_SENT;
}

bool can_promote(const Profile *profile, const Compilation *compilation) {
  return !profile->queue.is_closed && compilation->details.graph_size <= MAX_GCC_SIZE;
}

void add_heat(Profile *profile, Compilation *compilation, uint64_t heat) {
  compilation->promotion.heat += heat;
  compilation->promotion.recent_heat += heat;
  if (compilation->promotion.stage != PROMOTION_COUNTING ||
      compilation->promotion.heat < profile->tiering.gcc_threshold)
    return;
  LIST_ADD(profile->queue.waiting, compilation);
  compilation->promotion.stage = PROMOTION_QUEUED;
  compilation->promotion.queued_at = profile_now(profile);
  announce(profile, EVENT_QUEUED, compilation, TIER_GCC, NULL);
}

uint64_t heat_until_report(const Profile *profile, const Compilation *compilation) {
  if (compilation->promotion.stage == PROMOTION_COUNTING)
    return profile->tiering.gcc_threshold - compilation->promotion.heat;
  return is_pending(compilation) ? REPORT_INTERVAL : NEVER;
}

bool is_gcc_needed(const Profile *profile) {
  return profile->queue.waiting.count &&
         (profile->tiering.sync || profile_now(profile) >= SHORT_RUN);
}

// The next in the queue's order that no batch has taken yet, or NULL. Hottest first, it must have
// at least this much recent heat.
static Compilation *next_in_queue(const Profile *profile, uint64_t least_heat) {
  Compilation *hottest = NULL;
  FOR_EACH (waiting, profile->queue.waiting) {
    if ((*waiting)->promotion.stage != PROMOTION_QUEUED) continue;
    if (profile->tiering.queue_order == QUEUE_FIRST_COME) return *waiting;
    if ((*waiting)->promotion.recent_heat < least_heat) continue;
    hottest = *waiting;
    least_heat = hottest->promotion.recent_heat + 1;
  }
  return hottest;
}

Compilations take_batch(Profile *profile, int most) {
  Compilations batch = {0};
  int size = 0;
  uint64_t least_heat = 1;
  while (batch.count < most && size < FULL_BATCH) {
    Compilation *next = next_in_queue(profile, least_heat);
    if (!next) break;
    if (!batch.count) least_heat += next->promotion.recent_heat / COMPANION_SHARE;
    LIST_ADD(batch, next);
    next->promotion.stage = PROMOTION_SENT;
    size += next->details.graph_size;
  }
  FOR_EACH (waiting, profile->queue.waiting)
    (*waiting)->promotion.recent_heat = 0;
  FOR_EACH (taken, batch) {
    LIST_REMOVE(profile->queue.waiting, *taken);
    (*taken)->promotion.sent_at = profile_now(profile);
    (*taken)->promotion.batch_share = (double)(*taken)->details.graph_size / size;
    announce(profile, EVENT_SENT, *taken, TIER_GCC, NULL);
  }
  return batch;
}

static void end_promotion(Profile *profile, Compilation *compilation, PromotionStage end) {
  Promotion *promotion = &compilation->promotion;
  if (promotion->stage == PROMOTION_SENT)
    compilation->details.made_by[TIER_GCC].time =
        (int64_t)((double)(profile_now(profile) - promotion->sent_at) * promotion->batch_share);
  LIST_REMOVE(profile->queue.waiting, compilation);
  promotion->stage = end;
}

void finish_promotion(Profile *profile, Compilation *compilation, void *entry) {
  if (!is_pending(compilation)) return;
  end_promotion(profile, compilation, PROMOTION_DONE);
  compilation->entry = entry;
  route_calls(profile, compilation->unit);
  announce(profile, EVENT_PROMOTED, compilation, TIER_GCC, NULL);
}

void fail_promotion(Profile *profile, Compilation *compilation, const char *reason) {
  if (!is_pending(compilation)) return;
  end_promotion(profile, compilation, PROMOTION_ABANDONED);
  announce(profile, EVENT_FAILED, compilation, TIER_GCC, reason);
}

void cancel_promotion(Profile *profile, Compilation *compilation, const char *reason) {
  if (compilation->promotion.stage == PROMOTION_DONE) return;
  bool was_pending = is_pending(compilation);
  end_promotion(profile, compilation, PROMOTION_ABANDONED);
  if (was_pending) announce(profile, EVENT_UNQUEUED, compilation, TIER_GCC, reason);
}

void cancel_promotions(Profile *profile, const char *reason) {
  profile->queue.is_closed = true;
  FOR_EACH (compilation, profile->live)
    cancel_promotion(profile, *compilation, reason);
}

void give_up_gcc(Profile *profile, const char *reason) {
  cancel_promotions(profile, "GCC is gone");
  profile_emit(profile, (Event){.kind = EVENT_FAILED, .tier = TIER_GCC, .reason = reason});
}
