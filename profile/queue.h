// The top tier. Quick code that stays hot is promoted: GCC compiles the same graph again, in the
// background. That changes the speed and nothing else, so a first reading can skip it. A back end
// reports each step of a promotion here.
#pragma once

#include "interp/heap/heap.h"

typedef struct Profile Profile;
typedef struct Compilation Compilation;
typedef LIST(Compilation *) Compilations;

enum { DEFAULT_GCC_THRESHOLD = 100000, MAX_BATCH = 32 };
enum { DEFAULT_COMPILE_TIMEOUT = 30 }; // In seconds.

typedef enum Tier { TIER_INTERPRETER, TIER_QUICK, TIER_GCC, TIER_COUNT } Tier;
typedef enum QueueOrder { QUEUE_HOTTEST_FIRST, QUEUE_FIRST_COME } QueueOrder;

typedef enum PromotionStage {
  PROMOTION_COUNTING,
  PROMOTION_QUEUED,
  PROMOTION_SENT,
  PROMOTION_DONE,
  PROMOTION_ABANDONED,
} PromotionStage;

// How far a compilation has got on its way to GCC's code.
typedef struct Promotion {
  PromotionStage stage;
  uint64_t heat;        // The calls and iterations that its quick code has reported,
  uint64_t recent_heat; // and those since GCC last took a batch.
  int64_t queued_at, sent_at;
  double batch_share; // Its part of the instructions in its batch; 0 if it was never sent.
} Promotion;

typedef struct GccQueue {
  Compilations waiting; // In the order of their arrival.
  bool is_closed;
} GccQueue;

// Whether GCC would take this graph. If not, its quick code need count nothing.
bool can_promote(const Profile *profile, const Compilation *compilation);
// Adds calls and iterations that quick code has counted, and queues it at the threshold.
void add_heat(Profile *profile, Compilation *compilation, uint64_t heat);
// How many more it should count before it reports again, which is also when the back end looks
// whether GCC has finished.
uint64_t heat_until_report(const Profile *profile, const Compilation *compilation);

// Whether GCC has work that is worth starting it for.
bool is_gcc_needed(const Profile *profile);
// Takes up to `most` compilations off the queue, for one trip through GCC.
Compilations take_batch(Profile *profile, int most);

// The two ends of a trip. Either is ignored for a compilation that has been thrown away meanwhile.
// `entry` is NULL in the simulator.
void finish_promotion(Profile *profile, Compilation *compilation, void *entry);
void fail_promotion(Profile *profile, Compilation *compilation, const char *reason);
// Takes it out of the queue or its batch for good, unless it has GCC's code already.
void cancel_promotion(Profile *profile, Compilation *compilation, const char *reason);
// Cancels all, and closes the queue.
void cancel_promotions(Profile *profile, const char *reason);
// The same when GCC is gone for good. Reports why, once.
void give_up_gcc(Profile *profile, const char *reason);
