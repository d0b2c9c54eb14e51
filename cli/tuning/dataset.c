// trifle dataset: what a policy saw at each site, and what the opposite decision would have gained.
//
// One run lists a program's sites. Then each is flipped alone, and measured against the policy.
#include "cli/commands.h"
#include "cli/inlining.h"
#include "cli/output/data.h"
#include "cli/output/destination.h"
#include "cli/output/files.h"
#include "cli/output/screen.h"
#include "cli/tuning/goal.h"
#include "profile/policies/properties.h"

#include <math.h>
#include <stdlib.h>

typedef struct Dataset {
  const Options *options;
  const Inlining *inlining;
  Goal goal;
  Runner runner;
  json_t *rows;
  Table summary;
} Dataset;

static bool was_inlined(const json_t *site) {
  return is_true_at(json_object_get(site, "example"), "inlined");
}

static Job flip_of(const Dataset *dataset, Source *source, const json_t *site) {
  const char *error, *callee = text_at(site, "callee");
  Override *override =
      override_new(format_text("%d:%d", int_at(site, "line"), int_at(site, "column")),
                   !was_inlined(site), &error);
  override->callee = callee;
  Overrides flips = {0};
  LIST_ADD(flips, override);
  return (Job){dataset->options, source, inlining_under(dataset->inlining, flips),
               .is_counted = true,
               .flags = format_text("%s for %s", override->ruling.decider, callee)};
}

static double share_of(const json_t *site, const char *fate) {
  return number_at(site, fate) / fmax(1, number_at(site, "inlined") + number_at(site, "refused"));
}

// A cap, a recursion or the user's own override may have kept it as it was.
static json_t *has_flipped(const json_t *site, const char *key, const Series *flip) {
  if (!flip->counts) return json_null();
  const char *wanted = was_inlined(site) ? "refused" : "inlined";
  const json_t *after = json_object_get(json_object_get(flip->counts, "sites"), key);
  return json_boolean(share_of(after, wanted) > share_of(site, wanted));
}

static json_t *row_of(const Dataset *dataset, const char *key, const json_t *site,
                      const Series *base, const Series *flip) {
  const json_t *example = json_object_get(site, "example");
  json_t *row = json_pack("{so}", "file", json_text(base->model.source->path));
  for (int i = 0; i < call_property_count; i++) {
    json_t *value = json_array_get(json_object_get(example, "properties"), (size_t)i);
    json_object_set(row, call_properties[i].name, value ? value : json_null());
  }
  set_members(row, "{ss ss si si sI so}", "decision", was_inlined(site) ? "inlined" : "refused",
              "reason", text_at(example, "reason"), "inlined_paths", int_at(site, "inlined"),
              "refused_paths", int_at(site, "refused"), "calls",
              (json_int_t)number_at(site, "own_calls"), "flipped", has_flipped(site, key, flip));
  json_object_update_new(row, medians_json(base, ""));
  json_object_update_new(row, medians_json(flip, "flipped_"));
  bool is_known = base->timed.count && flip->timed.count;
  Ratio score = is_known ? score_of(dataset->goal, flip, base) : (Ratio){NAN, NAN, NAN};
  set_gain(row, score);
  json_object_set_new(row, "benefit",
                      json_number_or_null(was_inlined(site) ? score.value - 1 : 1 - score.value));
  return row;
}

static void add_summary(Table *summary, const char *path, const json_t *rows) {
  int inlined = 0, gaining = 0;
  const json_t *best = NULL;
  FOR_EACH_JSON (row, rows) {
    inlined += strcmp(text_at(row, "decision"), "inlined") == 0;
    if (number_at(row, "gain_low") <= 0) continue;
    gaining++;
    if (number_at(row, "gain") > number_at(best, "gain")) best = row;
  }
  table_row(summary);
  table_cell(summary, "%s", path);
  table_cell(summary, "%zu", json_array_size(rows));
  table_cell(summary, "%d", inlined);
  table_cell(summary, "%d", gaining);
  if (!best) return;
  table_cell(summary, "%d:%d", int_at(best, "line"), int_at(best, "column"));
  table_cell(summary, "%s", gain_text(best));
}

// Recording the properties takes time, so that run is not one of the timed ones.
static json_t *list_sites(Dataset *dataset, Source *source) {
  Inlining *recording = inlining_copy(dataset->inlining);
  recording->records_properties = true;
  Job survey = {dataset->options, source, recording, .is_counted = true};
  run_jobs(&dataset->runner, &survey, 1);
  return json_object_get(survey.measures, "sites");
}

static void add_program(Dataset *dataset, Source *source) {
  json_t *sites = list_sites(dataset, source), *rows = json_array();
  if (!sites) return;
  int count = 1;
  Series *all = NEW_ARRAY(Series, json_object_size(sites) + 1), *flip = all + 1;
  all->model = (Job){dataset->options, source, dataset->inlining, .is_counted = true};
  FOR_EACH_MEMBER (key, site, sites)
    all[count++].model = flip_of(dataset, source, site);
  if (count > 1) run_series(&dataset->runner, all, count, timed_runs_for(dataset->options));
  FOR_EACH_MEMBER (key, site, sites)
    json_array_append_new(rows, row_of(dataset, key, site, all, flip++));
  add_summary(&dataset->summary, source->path, rows);
  json_array_extend(dataset->rows, rows);
}

// The heading is that of a row about nothing, so that an empty dataset has one too.
static void print_rows(const void *content, FILE *stream) {
  const Dataset *dataset = content;
  Series nothing = {.model = {dataset->options, .source = source_new("", "", 0)}};
  print_csv(stream, row_of(dataset, "", NULL, &nothing, &nothing), dataset->rows);
}

static void print_summary(const Dataset *dataset, const char *path) {
  say("Wrote %s to %s, under --inline=%s --goal=%s.",
      counted((double)json_array_size(dataset->rows), "row"), path,
      inlining_text(dataset->inlining), goal_text(dataset->goal));
  table_print(&dataset->summary);
  if (dataset->options->jit != JIT_SIM)
    say("A flip gains if its whole 95%% interval is above 0, as one in forty is by chance.");
  if (dataset->runner.lost.count) say("Lost %s.", counted(dataset->runner.lost.count, "run"));
  if (dataset->runner.status) say("Stopped early: these are the results so far.");
}

// Returns false if it cannot be written.
static bool write_dataset(const Dataset *dataset) {
  const char *path = dataset->options->output_path ? dataset->options->output_path : "-";
  if (dataset->runner.status && keep_earlier(path, "it stopped early")) return true;
  if (!json_array_size(dataset->rows)) {
    if (runner_status(&dataset->runner)) return true;
    if (keep_earlier(path, "no compiled code has a direct call")) return true;
  }
  char *text = printed(print_rows, dataset);
  bool is_written = write_output(path, text);
  free(text);
  if (is_written && find_destination(path).standard != stdout) print_summary(dataset, path);
  return is_written;
}

int command_dataset(const Options *options) {
  if (options->jit == JIT_OFF) usage_error("--jit=off compiles nothing, so there are no decisions");
  refuse_listeners(options);
  Dataset dataset = {options,
                     inlining_from_options(options),
                     goal_of(options),
                     .runner.parallelism = parallelism_for(options),
                     .rows = json_array(),
                     .summary.alignment = "lrrrl+r"};
  table_heading(&dataset.summary, "program|sites|inlined|flips that gain|best flip|gain");
  LIST(Source *) programs = {0};
  FOR_EACH (path, options->operands) {
    LIST_ADD(programs, read_program(*path));
    require_sites(dataset.inlining, programs.items[programs.count - 1]);
  }
  FOR_EACH (program, programs)
    if (!dataset.runner.status) add_program(&dataset, *program);
  return write_dataset(&dataset) ? runner_status(&dataset.runner) : STATUS_FAILED;
}
