// Hands each event to every listener.
#include "profile/events.h"

void profile_listen(Profile *profile, Listener *listener) {
  LIST_ADD(profile->listeners, listener);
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
  FOR_EACH (listener, profile->listeners)
    if (event.kind != EVENT_COLLECTED || (*listener)->hears_collections)
      (*listener)->notify(*listener, profile, &event);
}
