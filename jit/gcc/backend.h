// The back end that makes machine code, with libgccjit in a worker process.
#pragma once

#include "profile/profile.h"

// `keep_code` is NULL, or a folder that keeps each compiled library with debug information.
Backend *gcc_backend_new(Profile *profile, const char *keep_code);
