// Each compilation's graph and machine code, with the place in the source of each instruction.
#pragma once

#include "profile/profile.h"

#include <jansson.h>

// For compilations with listings; see Code in web/data.d.ts. If there is too much for one page, the
// result leaves out some that ran little.
json_t *describe_code(Compilations compilations, Source *source);
