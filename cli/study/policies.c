// trifle policies: each policy, with its parameters.
#include "cli/commands.h"
#include "cli/inlining.h"
#include "cli/output/screen.h"

static void print_policy(const Inlining *inlining) {
  const Policy *policy = inlining->policy;
  say("%s: %s", policy->name, policy->summary);
  Table table = {.alignment = "lrl"};
  for (int i = 0; i < policy->parameter_count; i++) {
    table_row(&table);
    table_cell(&table, "%s", policy->parameters[i].name);
    table_cell(&table, "%.15g", inlining->values[i]);
    table_cell(&table, "%s", policy->parameters[i].meaning);
  }
  table_print(&table);
  putchar('\n');
}

int command_policies(const Options *options) {
  LIST(const Inlining *) chosen = {0};
  FOR_EACH (name, options->operands)
    LIST_ADD(chosen, inlining_with_policy(options, *name));
  FOR_EACH (name, options->policies)
    LIST_ADD(chosen, inlining_with_policy(options, *name));
  bool lists_all = chosen.count == 0;
  for (const Policy *const *policy = builtin_policies; lists_all && *policy; policy++)
    LIST_ADD(chosen, inlining_with_policy(options, (*policy)->name));
  FOR_EACH (inlining, chosen)
    print_policy(*inlining);
  say("Choose with --inline=POLICY[:KEY=VALUE,...], or write your own as --inline=NAME.sl.");
  say("Inlining stops at %d nodes or %d times the root, whichever is more, and at %d levels.",
      MAX_PLAN_SIZE, MAX_PLAN_GROWTH, MAX_PLAN_DEPTH);
  return 0;
}
