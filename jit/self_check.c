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

void verify_after(const char *pass, const Compilation *compilation, const Graph *graph) {
  const char *fault = is_verifying() ? verify_graph(graph) : NULL;
  if (fault) report_fault(compilation, format_text("after %s, %s", pass, fault));
}
