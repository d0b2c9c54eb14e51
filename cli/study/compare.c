// trifle compare: policies side by side.
#include "cli/inlining.h"
#include "cli/study/commands.h"
#include "cli/study/differences.h"
#include "cli/study/experiment.h"
#include "cli/study/results.h"

enum { MAX_SHOWN_SITES = 12 };

static json_t *compare_policies(const Options *options, int *status) {
  Words names = {0};
  FOR_EACH (name, options->policies) {
    if (words_find(names, *name) >= 0) usage_error("--inline=%s is given twice", *name);
    words_add(&names, *name);
  }
  // One policy alone is set against the default.
  if (names.count == 1 && strcmp(names.items[0], "default") != 0)
    words_add(&names, strdup("default"));
  for (const Policy *const *policy = builtin_policies; !options->policies.count && *policy;
       policy++)
    words_add(&names, strdup((*policy)->name));
  Variants variants = {0};
  FOR_EACH (name, names)
    LIST_ADD(variants, (Variant){*name, options, inlining_with_policy(options, *name)});
  return run_experiment(options, variants, status);
}

static void print_results(const json_t *results, bool has_measures) {
  Table table = {.alignment = has_measures ? "lrrrrrrrl" : "lrrrl"};
  table_heading(&table,
                has_measures ? "policy|" TIME_HEADING "|" MEASURE_HEADING : "policy|" TIME_HEADING);
  FOR_EACH_JSON (result, results) {
    if (!json_object_get(result, "time_ms")) continue;
    table_row(&table);
    table_cell(&table, "%s", text_at(result, "variant"));
    add_time_cells(&table, result);
    if (has_measures) add_measure_cells(&table, result);
    table_cell(&table, "%s", standing(result));
  }
  table_print(&table);
  putchar('\n');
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
  printf("The policies%s disagree on %s:\n", is_filtered ? " that inline" : "",
         counted((double)count, "site"));
  Table table = {.alignment = "l"};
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
    printf("  and %zu with less called callees; --format=json lists all\n",
           count - MAX_SHOWN_SITES);
  putchar('\n');
}

static void print_tables(const json_t *experiment) {
  const json_t *programs = json_object_get(experiment, "programs");
  const json_t *variants = json_object_get(experiment, "variants");
  FOR_EACH_JSON (program, programs) {
    if (json_array_size(json_object_get(program, "results")) == 0) continue;
    print_output_check(program);
    print_results(json_object_get(program, "results"), true);
    print_disagreements(json_object_get(program, "disagreements"), variants);
  }
  if (json_array_size(programs) > 1 && json_object_get(json_array_get(variants, 0), "time_ms")) {
    printf("Geometric mean of %zu programs:\n", json_array_size(programs));
    print_results(variants, false);
  }
  print_method(experiment);
}

int command_compare(const Options *options) {
  int status;
  json_t *experiment = compare_policies(options, &status);
  return present_experiment(options, experiment, print_tables) ? status : STATUS_FAILED;
}
