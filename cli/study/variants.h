// The settings that compare and sweep set side by side: each --inline, and each --variant of it.
#pragma once

#include "cli/options/options.h"
#include "profile/inlining_options.h"

typedef struct Variant {
  const char *name;
  const char *flags; // What a plain run needs, beyond the command's own options, to be like it.
  const Options *options;
  const Inlining *inlining;
  json_t *labels; // Further members for its results, or NULL.
} Variant;

typedef LIST(Variant) Variants;

// Each policy as it is, and then with each --variant. One that has its own --inline comes once.
Variants variants_of(const Options *options, Words policies);
