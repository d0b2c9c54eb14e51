// Tells perf the names of quick code, which is in no file.
#pragma once

#include "jit/quick/quick.h"

void add_to_perf_map(QuickCode code, const char *name);
