#include "cli/recorder.h"

#include "cli/inlining.h"
#include "cli/output/files.h"

static void record(Listener *listener, Profile *profile, const Event *event) {
  (void)profile;
  Recorder *recorder = (Recorder *)listener;
  if (event->kind == EVENT_STARTED)
    recorder->has_decided |= decisions_record(recorder->decisions, event->compilation->plan);
}

Recorder *recorder_new(const Options *options) {
  Recorder *recorder = NEW(Recorder);
  recorder->listener.notify = record;
  // A copy of its own, since recording must not change what the run follows.
  recorder->decisions =
      updates_decisions(options) ? read_decisions(options->save_decisions) : NEW(Decisions);
  return recorder;
}

static void print(const void *decisions, FILE *stream) {
  decisions_print(decisions, stream);
}

char *recorder_text(const Recorder *recorder) {
  return printed(print, recorder->decisions);
}

Saving save_decisions(const char *name, const char *text, bool has_decided) {
  if (!has_decided && keep_earlier(name, "no call was decided on")) return SAVING_SKIPPED;
  return write_output(name, text) ? SAVING_DONE : SAVING_FAILED;
}
