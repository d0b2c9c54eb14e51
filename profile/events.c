// Hands each event to every listener.
#include "profile/events.h"

void profile_listen(Profile *profile, Listener *listener) {
  LIST_ADD(profile->instruments.listeners, listener);
}

static void emit_collection(void *profile, const Collection *collection) {
  profile_emit(profile, (Event){.kind = EVENT_COLLECTED, .collection = collection});
}

void profile_listen_to_collections(Profile *profile, Listener *listener) {
  listener->hears_collections = true;
  heap_observe(emit_collection, profile);
}

void profile_emit(Profile *profile, Event event) {
  if (event.kind == EVENT_SHUTDOWN) heap_observe(NULL, NULL);
  event.time = profile_now(profile);
  if (event.compilation) event.unit = event.compilation->unit;
  FOR_EACH (listener, profile->instruments.listeners)
    if (event.kind != EVENT_COLLECTED || (*listener)->hears_collections)
      (*listener)->notify(*listener, profile, &event);
}

void announce(Profile *profile, EventKind kind, Compilation *compilation, Tier tier,
              const char *reason) {
  profile_emit(profile,
               (Event){.kind = kind, .compilation = compilation, .tier = tier, .reason = reason});
}

void announce_invalidation(Profile *profile, Compilation *compilation, const char *reason,
                           const Rewrite *cause) {
  compilation->details.discard_reason = reason;
  if (cause) compilation->details.changed = (NodeInTarget){cause->target, cause->node};
  profile_emit(profile, (Event){.kind = EVENT_INVALIDATED,
                                .compilation = compilation,
                                .tier = compilation_tier(compilation),
                                .reason = reason,
                                .rewrite = cause});
}
