// Calls are counted by callee, not by site. So the summary ranks callees by their exact counts, and
// shows for each the sites that still call it from installed code.
#include "cli/output/data.h"
#include "cli/output/table.h"
#include "cli/study/explain/views.h"

enum { MAX_CALLEES = 8, MAX_SITES = 3 };

static double total_calls(const json_t *explanation, const char *kind) {
  double total = 0;
  const char *name;
  json_t *counts;
  json_object_foreach(json_object_get(explanation, "functions"), name, counts) {
    total += number_at(counts, kind);
  }
  return total;
}

static double calls_left(const json_t *explanation, const char *callee) {
  if (strcmp(callee, INDIRECT_CALLEE) == 0) return total_calls(explanation, "indirect");
  return number_at(json_object_get(json_object_get(explanation, "functions"), callee), "direct");
}

json_t *callees_left(const json_t *explanation) {
  json_t *by_name = json_object(), *callees = json_array();
  FOR_EACH_JSON (compilation, json_object_get(explanation, "compilations")) {
    if (strcmp(text_at(compilation, "outcome"), "installed") != 0) continue;
    FOR_EACH_JSON (call, json_object_get(compilation, "calls")) {
      if (strcmp(text_at(call, "fate"), "inlined") == 0) continue;
      const char *name = text_at(call, "callee");
      if (!json_object_get(by_name, name)) {
        json_t *callee = json_pack("{sf s[]}", "calls", calls_left(explanation, name), "sites");
        json_object_set_new(by_name, name, callee);
        json_array_append(callees, callee);
      }
      json_array_append(json_object_get(json_object_get(by_name, name), "sites"), call);
    }
  }
  return largest_first(callees, "calls");
}

static void add_callee(Table *table, json_t *callee) {
  json_t *shown = json_object(),
         *sites = largest_first(json_object_get(callee, "sites"), "frequency");
  FOR_EACH_JSON (call, sites) {
    const char *site = format_text("%s %d:%d", text_at(call, "caller"), int_at(call, "line"),
                                   int_at(call, "column"));
    if (json_object_get(shown, site) || json_object_size(shown) == MAX_SITES) continue;
    bool is_first = json_object_size(shown) == 0;
    json_object_set(shown, site, call);
    table_row(table);
    table_cell(table, "%s", is_first ? with_commas(number_at(callee, "calls")) : "");
    table_cell(table, "%s", is_first ? text_at(call, "callee") : "");
    table_cell(table, "%s", site);
    table_cell(table, "%s", text_at(call, "reason"));
    table_cell(table, "%s", text_at(call, *text_at(call, "flag") ? "flag" : "force_flag"));
  }
}

void print_summary(const json_t *explanation, const Source *source) {
  size_t compilations = json_array_size(json_object_get(explanation, "compilations"));
  double inlined = total_calls(explanation, "inlined");
  double all = inlined + total_calls(explanation, "direct") + total_calls(explanation, "indirect");
  printf("%s under --inline=%s: %s; %s of %s ran inlined.\n", source->path,
         text_at(explanation, "policy"), counted((double)compilations, "compilation"),
         with_commas(inlined), counted(all, "call"));
  json_t *callees = callees_left(explanation);
  if (json_array_size(callees) == 0) {
    puts(compilations ? "\nThe compiled code has no calls left."
                      : "\nNothing got hot enough to compile; try a lower --compile-threshold.");
    return;
  }
  puts("\nThe hottest calls that were not inlined:");
  Table table = {.alignment = "rl"};
  table_heading(&table, "calls|callee|site|reason|to inline it");
  FOR_EACH_JSON (callee, callees)
    if (callee_index < MAX_CALLEES) add_callee(&table, callee);
  table_print(&table);
}
