#include "cli/study/variants.h"

#include "cli/inlining.h"

static void add_variant(Variants *variants, Variant variant) {
  FOR_EACH (earlier, *variants)
    if (strcmp(earlier->name, variant.name) == 0) usage_error("%s is given twice", variant.flags);
  LIST_ADD(*variants, variant);
}

static Variant under_policy(const Options *options, const char *policy, const char *flags) {
  const char *rest = flags ? format_text(" %s", flags) : "";
  return (Variant){.name = format_text("%s%s", policy, rest),
                   .flags = format_text("--inline=%s%s", shell_word(policy), rest),
                   .options = options,
                   .inlining = inlining_with_policy(options, policy)};
}

Variants variants_of(const Options *options, Words policies) {
  Variants variants = {0};
  FOR_EACH (policy, policies)
    add_variant(&variants, under_policy(options, *policy, NULL));
  FOR_EACH (flags, options->variants) {
    const Options *own = options_with(options, *flags);
    if ((own->jit == JIT_SIM) != (options->jit == JIT_SIM))
      usage_error("--variant=%s would set simulated times against real ones", shell_word(*flags));
    warn_of_futile_settings(own, options->setting_count);
    if (own->policies.count > options->policies.count) {
      add_variant(&variants,
                  (Variant){*flags, *flags, own, .inlining = inlining_from_options(own)});
      continue;
    }
    FOR_EACH (policy, policies)
      add_variant(&variants, under_policy(own, *policy, *flags));
  }
  return variants;
}
