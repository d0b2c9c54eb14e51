// Progress is measured in calls and loop iterations, which are the same in every tier. The
// interpreter counts them anyway, and compiled code is made to. Hot code may never come back to the
// engine, so a timer's signal reads the counters.
#include "cli/report/warmup.h"

#include "profile/events.h"

#include <errno.h>
#include <signal.h>
#include <sys/param.h>
#include <time.h>

// The time between samples is a part of the time so far, since warming up is over early. That
// leaves room for years.
enum { FIRST_INTERVAL_NS = 50000, INTERVAL_DIVISOR = 12, MAX_SAMPLES = 400 };

typedef struct Sample {
  int64_t time;
  uint64_t progress[TIER_COUNT];
} Sample;

// Both tiers' code adds to one counter. What comes after the promotion is put down to GCC's.
typedef struct Counted {
  struct Counted *older;
  const Compilation *compilation;
  _Atomic uint64_t promoted_at;
} Counted;

typedef struct WarmUp {
  Listener listener;
  Profile *profile;
  Counted *_Atomic newest;
  timer_t timer;
  Sample samples[MAX_SAMPLES + 1]; // The last is for the end.
  int sample_count;
  json_t *result;
} WarmUp;

// A signal handler takes no argument of ours. NULL once the run is over.
static WarmUp *_Atomic sampled;

static void take_sample(WarmUp *warm_up, int64_t time) {
  Sample *sample = &warm_up->samples[warm_up->sample_count++];
  sample->time = time;
  for (const Unit *unit = warm_up->profile->instruments.newest_function; unit; unit = unit->older)
    sample->progress[TIER_INTERPRETER] +=
        unit->target->tally.interpreted + unit->target->iterations;
  for (const Counted *code = warm_up->newest; code; code = code->older) {
    uint64_t all = code->compilation->details.progress, promoted_at = code->promoted_at;
    sample->progress[TIER_QUICK] += MIN(all, promoted_at);
    sample->progress[TIER_GCC] += all - MIN(all, promoted_at);
  }
}

static void wake_later(const WarmUp *warm_up, int64_t now) {
  int64_t wait = MAX(FIRST_INTERVAL_NS, now / INTERVAL_DIVISOR);
  struct itimerspec once = {.it_value = {wait / 1000000000, wait % 1000000000}};
  timer_settime(warm_up->timer, 0, &once, NULL);
}

static void on_timer(int number) {
  (void)number;
  WarmUp *warm_up = sampled;
  if (!warm_up || warm_up->sample_count == MAX_SAMPLES) return;
  int error = errno;
  if (!warm_up->profile->instruments.is_off_clock)
    take_sample(warm_up, profile_now(warm_up->profile));
  wake_later(warm_up, warm_up->samples[warm_up->sample_count - 1].time);
  errno = error;
}

static void finish(WarmUp *warm_up, int64_t time) {
  if (sampled) timer_delete(warm_up->timer);
  sampled = NULL;
  // Other listeners have had the shutdown first, and the timer may have gone off meanwhile.
  while (warm_up->sample_count > 1 && warm_up->samples[warm_up->sample_count - 1].time >= time)
    warm_up->samples[--warm_up->sample_count] = (Sample){0};
  take_sample(warm_up, time);
  for (const Sample *at = warm_up->samples; at < warm_up->samples + warm_up->sample_count; at++)
    json_array_append_new(warm_up->result,
                          json_pack("{sI sI sI sI}", "time_ns", (json_int_t)at->time, "interpreted",
                                    (json_int_t)at->progress[TIER_INTERPRETER], "quick",
                                    (json_int_t)at->progress[TIER_QUICK], "gcc",
                                    (json_int_t)at->progress[TIER_GCC]));
}

static void hear(Listener *listener, Profile *profile, const Event *event) {
  (void)profile;
  WarmUp *warm_up = (WarmUp *)listener;
  if (event->kind == EVENT_SHUTDOWN) finish(warm_up, event->time);
  if (event->kind == EVENT_DONE) {
    Counted *code = NEW(Counted);
    *code = (Counted){warm_up->newest, event->compilation, UINT64_MAX};
    warm_up->newest = code;
  }
  if (event->kind != EVENT_PROMOTED) return;
  for (Counted *code = warm_up->newest; code; code = code->older)
    if (code->compilation == event->compilation)
      code->promoted_at = code->compilation->details.progress;
}

// Without a timer, the curve has only its two ends.
static void start_timer(WarmUp *warm_up) {
  struct sigevent expiry = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGPROF};
  if (timer_create(CLOCK_MONOTONIC, &expiry, &warm_up->timer) != 0) return;
  struct sigaction action = {.sa_handler = on_timer, .sa_flags = SA_RESTART};
  sigfillset(&action.sa_mask);
  sigaction(SIGPROF, &action, NULL);
  sampled = warm_up;
  wake_later(warm_up, 0);
}

json_t *watch_warm_up(Profile *profile) {
  WarmUp *warm_up = NEW(WarmUp);
  *warm_up = (WarmUp){.listener.notify = hear, .profile = profile, .result = json_array()};
  profile_listen(profile, &warm_up->listener);
  profile_count_calls(profile);
  profile->instruments.counts_progress = true;
  take_sample(warm_up, profile_now(profile));
  start_timer(warm_up);
  return warm_up->result;
}
