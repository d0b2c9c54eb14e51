#include "jit/gcc/backend.h"

Backend *gcc_backend_new(Profile *profile, const char *keep_code) {
  (void)profile, (void)keep_code;
  return NULL;
}
