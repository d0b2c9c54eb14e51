// The back end that makes machine code, with libgccjit in a worker process.
#pragma once

#include "profile/profile.h"

// `keep_code` is NULL, or a library_folder() that keeps each library, with debug information.
// `timeout` is the seconds that GCC may take over one request.
Backend *gcc_backend_new(Profile *profile, const char *keep_code, int timeout);
