// Policies written in SL.
#pragma once

#include "profile/policies/policy.h"

// On failure, returns NULL and a message in `error`.
const Policy *load_script_policy(const char *path, const char **error);
