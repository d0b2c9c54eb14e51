// The back end that makes machine code: quick code at once, and GCC's for what stays hot.
#pragma once

#include "jit/gcc/top_tier.h"

// With no top tier, quick code stays. With `keeps_code`, none is ever freed, and perf is told the
// names of quick code.
Backend *backend_new(Profile *profile, TopTier *top_tier, bool keeps_code);
