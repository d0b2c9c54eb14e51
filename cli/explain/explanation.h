// Every inlining decision of a run as data, with the margin and the cure for each refusal.
// docs/studying.md lists the keys.
#pragma once

#include "profile/events.h"

#include <jansson.h>

#define INDIRECT_CALLEE "<indirect>"

// Starts listening and counting calls. The object is complete after EVENT_SHUTDOWN.
json_t *explain_run(Profile *profile);
