// trifle compare: policies, and variants of them, side by side.
#include "cli/commands.h"
#include "cli/study/differences.h"
#include "cli/study/experiment.h"
#include "cli/study/results.h"

enum { MAX_SHOWN_SITES = 12 };

static Words policies_to_compare(const Options *options) {
  Words names = {0};
  FOR_EACH (name, options->policies)
    words_add(&names, *name);
  bool has_variants = options->variants.count > 0;
  // One policy alone is set against the default.
  if (has_variants ? names.count == 0 : names.count == 1 && words_find(names, "default") < 0)
    words_add(&names, strdup("default"));
  if (names.count) return names;
  for (const Policy *const *policy = builtin_policies; *policy; policy++)
    words_add(&names, strdup((*policy)->name));
  return names;
}

static void add_name(Table *table, const json_t *experiment, const json_t *result) {
  (void)experiment;
  table_cell(table, "%s", text_at(result, "variant"));
}

// `none` disagrees on every inlined site, which would hide where the others disagree.
static json_t *disagreements_without_none(const json_t *sites) {
  json_t *kept = json_array();
  FOR_EACH_JSON (site, sites) {
    json_t *fates = json_copy(json_object_get(site, "fates"));
    json_object_del(fates, "none");
    if (!all_agree(fates)) json_array_append(kept, site);
  }
  return kept;
}

static void print_disagreements(const json_t *sites, const json_t *variants) {
  bool is_filtered = false;
  FOR_EACH_JSON (variant, variants)
    is_filtered |=
        json_array_size(variants) > 2 && strcmp(text_at(variant, "variant"), "none") == 0;
  if (is_filtered) sites = disagreements_without_none(sites);
  size_t count = json_array_size(sites);
  if (count == 0) return;
  say("The policies%s disagree on %s:", is_filtered ? " that inline" : "",
      counted((double)count, "site"));
  Table table = {.alignment = "l", .keys = 2};
  table_heading(&table, "site|call");
  FOR_EACH_JSON (variant, variants)
    table_cell(&table, "%s", text_at(variant, "variant"));
  for (size_t i = 0; i < count && i < MAX_SHOWN_SITES; i++) {
    const json_t *site = json_array_get(sites, i);
    table_row(&table);
    table_cell(&table, "%d:%d", int_at(site, "line"), int_at(site, "column"));
    table_cell(&table, "%s > %s", text_at(site, "caller"), text_at(site, "callee"));
    FOR_EACH_JSON (variant, variants) {
      const char *fate = text_at(json_object_get(site, "fates"), text_at(variant, "variant"));
      table_cell(&table, "%s", *fate ? fate : "-");
    }
  }
  table_print(&table);
  if (count > MAX_SHOWN_SITES)
    say("  and %zu with less called callees; --format=json lists all", count - MAX_SHOWN_SITES);
  putchar('\n');
}

static void print_tables(const json_t *experiment) {
  const json_t *programs = json_object_get(experiment, "programs");
  const json_t *variants = json_object_get(experiment, "variants");
  FOR_EACH_JSON (program, programs) {
    if (json_array_size(json_object_get(program, "results")) == 0) continue;
    print_output_check(program);
    print_results(experiment, json_object_get(program, "results"), "policy", add_name, false);
    print_disagreements(json_object_get(program, "disagreements"), variants);
  }
  if (json_array_size(programs) > 1) {
    say("Geometric mean of %zu programs:", json_array_size(programs));
    print_results(experiment, variants, "policy", add_name, false);
  }
  print_method(experiment);
}

int command_compare(const Options *options) {
  int status;
  json_t *experiment =
      run_experiment(options, variants_of(options, policies_to_compare(options)), &status);
  return present_experiment(options, experiment, print_tables) ? status : STATUS_FAILED;
}
