// The warm-up curve of a real run: how far the program had got at each moment, and in which tier.
#pragma once

#include "profile/profile.h"

#include <jansson.h>

// Starts counting and sampling; one profile at a time. After EVENT_SHUTDOWN, the array holds the
// samples, as Sample in web/data.d.ts describes them.
json_t *watch_warm_up(Profile *profile);
