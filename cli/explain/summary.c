// Calls are counted by callee, not by site. So the summary ranks callees by their exact counts, and
// shows for each the sites that still call it from installed code, and a flag for them all.
#include "cli/explain/views.h"
#include "cli/output/data.h"
#include "cli/output/screen.h"
#include "cli/runner/meter.h"

enum { MAX_SITES = 3 };
static const double notable_share = 0.1; // Of the calls that a flag covers.

static const char *coverage(const json_t *callee) {
  if (!json_object_get(callee, "flag")) return "";
  if (!json_object_get(callee, "covers")) return "not measured";
  double covers = number_at(callee, "covers"), added = number_at(callee, "other_calls_added");
  if (covers <= 0) return "none";
  if (added < notable_share * covers) return with_commas(covers);
  return format_text("%s, but adds %s", with_commas(covers), counted(added, "other call"));
}

static const char *reason_of(const json_t *call) {
  const json_t *limit = json_object_get(json_object_get(call, "figures"), "minFrequency");
  if (!limit) return text_at(call, "reason");
  return format_text("%s: %s", text_at(call, "reason"),
                     told_apart(number_at(call, "frequency"), " < ", json_number_value(limit), 3));
}

static void add_callee(Table *table, const json_t *callee, bool has_flag) {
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
    table_cell(table, "%s", reason_of(call));
    if (!has_flag || !is_first) continue;
    table_cell(table, "%s", text_at(callee, "flag"));
    table_cell(table, "%s", coverage(callee));
  }
}

static Table table_of(const json_t *callees, bool has_flags) {
  Table table = {.alignment = "rl", .keys = 2};
  table_heading(&table, "calls|callee|site|reason|to inline it|covers");
  FOR_EACH_JSON (callee, callees)
    add_callee(&table, callee, has_flags);
  return table;
}

// For a screen on which the table has no room for them.
static void print_flags(const json_t *callees) {
  FOR_EACH_JSON (callee, callees) {
    if (!json_object_get(callee, "flag")) continue;
    putchar('\n');
    say_hanging(2, "To inline %s (%s%s):", text_at(callee, "callee"),
                json_object_get(callee, "covers") ? "covers " : "", coverage(callee));
    show_flag("  ", text_at(callee, "flag"));
  }
}

void print_summary(const json_t *explanation, const json_t *callees, const Source *source) {
  size_t compilations = json_array_size(json_object_get(explanation, "compilations"));
  double inlined = total_calls(explanation, "inlined");
  double all = inlined + total_calls(explanation, "direct") + total_calls(explanation, "indirect");
  say("%s under --inline=%s: %s; %s of %s ran inlined.", source->path,
      text_at(explanation, "policy"), counted((double)compilations, "compilation"),
      with_commas(inlined), counted(all, "call"));
  putchar('\n');
  if (json_array_size(callees) == 0) {
    say(compilations ? "The compiled code has no calls left."
                     : "Nothing got hot enough to compile; try a lower --compile-threshold.");
    return;
  }
  say("The hottest calls that were not inlined:");
  Table table = table_of(callees, true);
  bool has_room = table_width(&table, terminal_or_plain(stdout)) <= screen_width();
  if (!has_room) table = table_of(callees, false);
  table_print(&table);
  if (!has_room) print_flags(callees);
}
