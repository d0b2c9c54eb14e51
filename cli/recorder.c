#include "cli/recorder.h"

#include "cli/options.h"
#include "cli/output/files.h"
#include "profile/overrides/decisions.h"

struct Recorder {
  Listener listener;
  const char *path;
  Decisions decisions;
};

static void record(Listener *listener, Profile *profile, const Event *event) {
  (void)profile;
  if (event->kind == EVENT_STARTED)
    decisions_record(&((Recorder *)listener)->decisions, event->compilation->plan);
}

Recorder *recorder_new(Profile *profile, const char *path) {
  require_writable(path);
  Recorder *recorder = NEW(Recorder);
  *recorder = (Recorder){.listener = {record}, .path = path};
  profile_listen(profile, &recorder->listener);
  return recorder;
}

static void print(const void *decisions, FILE *stream) {
  decisions_print(decisions, stream);
}

bool recorder_save(const Recorder *recorder, bool has_run_failed) {
  if (!has_run_failed) return replace_file(recorder->path, print, &recorder->decisions);
  complain("the run failed, so '%s' was not written", recorder->path);
  return true;
}
