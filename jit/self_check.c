// Stops a test in which the compiler has found a fault of its own.
#include "jit/self_check.h"

#include <stdio.h>
#include <stdlib.h>

bool is_verifying(void) {
  return getenv("TRIFLE_VERIFY") != NULL;
}

void report_fault(const Compilation *compilation, const char *fault) {
  if (!fault) return;
  fprintf(stderr, "trifle: internal error in compilation %d, of %s: %s\n", compilation->id,
          target_name(compilation->unit->target), fault);
  abort();
}
