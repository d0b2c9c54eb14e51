// Hands each event to every listener.
#include "profile/events.h"

void profile_listen(Profile *profile, Listener *listener) {
  LIST_ADD(profile->listeners, listener);
}

void profile_emit(Profile *profile, Event event) {
  event.time = profile_now(profile);
  FOR_EACH (listener, profile->listeners) {
    (*listener)->notify(*listener, profile, &event);
  }
}
