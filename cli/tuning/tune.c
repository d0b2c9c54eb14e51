// trifle tune: how far a policy is from the best decisions that a search can find.
#include "cli/commands.h"
#include "cli/inlining.h"
#include "cli/output/data.h"
#include "cli/output/screen.h"
#include "cli/tuning/search.h"

#include <math.h>

static const char *const fate_names[] = {
    [CHOICE_POLICY] = "mixed", [CHOICE_INLINE] = "inlined", [CHOICE_REFUSE] = "refused"};

static json_t *measures_json(const Series *series) {
  json_t *measures = medians_json(series, "");
  json_object_set_new(measures, "samples", series_samples_json(series));
  return measures;
}

static json_t *site_json(const Site *site, Choice before, Choice after) {
  return json_pack("{si si ss sI ss ss sf}", "line", site->position.line, "column",
                   site->position.column, "call", site->call, "calls", (json_int_t)site->calls,
                   "policy", fate_names[before], "tuned", fate_names[after], "gain", site->effect);
}

static json_t *sites_that_mattered(const Search *search) {
  json_t *sites = json_array();
  FOR_EACH (site, search->sites) {
    Choice before = fate_in(search->start, site), after = fate_in(search->best, site);
    if (site->effect <= 0 || (before == after && before != CHOICE_POLICY)) continue;
    Choice choice = search->best->choices.items[site - search->sites.items];
    json_array_append_new(sites, site_json(site, before, choice));
  }
  return largest_first(sites, "gain");
}

static json_t *measures_with_range(const Series *series) {
  json_t *measures = measures_json(series);
  set_members(measures, "{sf sf}", "min_ms", extreme_time(series, false), "max_ms",
              extreme_time(series, true));
  return measures;
}

// Fresh real runs of both sides, in turn. The search's own times favour the lucky candidate.
static json_t *confirm(Search *search) {
  static const char *const verdicts[] = {[VERDICT_LESS] = "confirmed",
                                         [VERDICT_MORE] = "contradicted",
                                         [VERDICT_LEVEL] = "within noise",
                                         [VERDICT_UNCLEAR] = "unclear"};
  const Options *real = search->options;
  if (real->jit == JIT_SIM) real = options_with(real, HAS_GCC_TIER ? "--jit=gcc" : "--jit=quick");
  Series sides[] = {
      {.model = {real, search->source, .inlining = search->inlining}},
      {.model = {real, search->source, .inlining = inlining_of(search, search->best, NULL)}}};
  if (!real->launcher) search->runner.parallelism = 1;
  run_series(&search->runner, sides, 2, (int)real->confirmations);
  if (search->runner.status || !sides[0].timed.count || !sides[1].timed.count) return json_null();
  for (int side = 0; side < 2; side++)
    if (series_estimate(&sides[side], "code_bytes").value == 0)
      return json_pack("{ss}", "verdict", "not checked, since the real runs compiled nothing");
  Ratio score = score_of(search->goal, &sides[1], &sides[0]);
  json_t *check = json_pack("{ss si so so}", "verdict", verdicts[verdict_on(score)], "runs",
                            (int)real->confirmations, "policy", measures_with_range(&sides[0]),
                            "tuned", measures_with_range(&sides[1]));
  set_gain(check, score);
  return check;
}

// Sets how a run that follows the file does: that can differ from the best candidate, since a file
// has one entry for all of a function's compilations and clones.
static void try_saved(Search *search, const char *path, const char *text, json_t *report) {
  const char *error;
  Inlining *following = inlining_copy(search->inlining);
  following->overrides = (Overrides){0};
  following->decisions = decisions_parse(source_new(path, text, strlen(text)), &error);
  Series series = {.model = {search->options, search->source, following, .is_local = true}};
  run_series(&search->runner, &series, 1, 1);
  if (!series.timed.count) return;
  json_t *saved = measures_json(&series);
  json_object_set_new(saved, "file", json_text(path));
  json_object_set_new(report, "saved", saved);
}

// Saves the decisions of one more run of the best candidate. Returns false if writing fails.
static bool save(Search *search, const Options *options, json_t *report) {
  const char *path = options->save_decisions;
  Job job = {search->options, search->source, inlining_of(search, search->best, NULL),
             .recorder = recorder_new(options), .is_local = true};
  run_jobs(&search->runner, &job, 1);
  if (!job.measures) {
    complain("stopped early, so '%s' was not written", path);
    return true;
  }
  const char *text = text_at(job.measures, "decisions");
  Saving saving = save_decisions(path, text, is_true_at(job.measures, "has_decided"));
  if (saving == SAVING_DONE) try_saved(search, path, text, report);
  return saving != SAVING_FAILED;
}

static json_t *describe(const Search *search) {
  const Candidate *start = search->start, *best = search->best;
  const Options *options = search->options;
  json_t *flags = json_array();
  inlining_of(search, best, flags);
  const char *ending = search->runner.status   ? "stopped"
                       : search->is_exhaustive ? "optimum"
                       : search->is_settled    ? "settled"
                                               : "budget";
  return json_pack("{si ss so so sb so si si ss so so sf so so}", "version", STUDY_VERSION,
                   "command", "tune", "file", json_text(search->source->path), "inline",
                   json_text(inlining_text(search->inlining)), "simulated", options->jit == JIT_SIM,
                   "goal", goal_json(search->goal), "site_count", search->sites.count, "runs",
                   search->runs, "ending", ending, "policy", measures_json(&start->series), "tuned",
                   measures_json(&best->series), "gain", start->score - best->score, "sites",
                   sites_that_mattered(search), "flags", flags);
}

static void print_ending(const Search *search) {
  const char *sites = counted(search->sites.count, "site"), *runs = counted(search->runs, "run");
  if (search->sites.count == 0)
    say("No compiled code has a direct call, so there is nothing to decide.");
  else if (search->is_exhaustive)
    say("Tried every combination of %s in %s: this is the optimum%s.", sites, runs,
        search->options->jit == JIT_SIM ? "" : ", within the noise");
  else if (search->runner.status && !search->is_settled)
    say("Stopped early, after %s: these are the results so far.", runs);
  else if (search->is_settled)
    say("Flipped %s one at a time in %s, until no flip helped. A combination still might.", sites,
        runs);
  else
    say("Began to flip %s one at a time, hottest first, and stopped after %s; --budget allows "
        "more.",
        sites, runs);
}

static void add_row(Table *table, const char *name, const json_t *measures) {
  if (!measures) return;
  table_row(table);
  table_cell(table, "%s", name);
  for (Aim aim = 0; aim < AIM_COUNT; aim++) {
    double value = number_at(measures, aim_keys[aim]);
    bool is_known = json_object_get(measures, aim_keys[aim]);
    table_cell(table, "%s",
               !is_known         ? ""
               : aim == AIM_SIZE ? with_commas(value)
                                 : time_text(value));
  }
}

static void print_sides(const char *title, const json_t *sides) {
  Table table = {.alignment = "lr"};
  table_heading(&table, format_text("%s|time ms|first ms|steady ms|code bytes", title));
  add_row(&table, "policy", json_object_get(sides, "policy"));
  add_row(&table, "tuned", json_object_get(sides, "tuned"));
  add_row(&table, "saved file", json_object_get(sides, "saved"));
  table_print(&table);
}

static void print_sites(const json_t *report) {
  Table table = {.alignment = "llrllr", .keys = 2};
  table_heading(&table, "site|call|calls|policy|tuned|gain");
  FOR_EACH_JSON (site, json_object_get(report, "sites")) {
    table_row(&table);
    table_cell(&table, "%d:%d", int_at(site, "line"), int_at(site, "column"));
    table_cell(&table, "%s", text_at(site, "call"));
    table_cell(&table, "%s", with_commas(number_at(site, "calls")));
    table_cell(&table, "%s", text_at(site, "policy"));
    table_cell(&table, "%s", text_at(site, "tuned"));
    table_cell(&table, "%.1f%%", 100 * number_at(site, "gain"));
  }
  say("The gain is %.1f%%. The sites that mattered:", 100 * number_at(report, "gain"));
  table_print(&table);
  const char *flags = "As flags:";
  FOR_EACH_JSON (flag, json_object_get(report, "flags"))
    flags = format_text("%s %s", flags, json_string_value(flag));
  say_command(flags);
}

static void print_tables(const Search *search, const json_t *report) {
  say("%s, starting from --inline=%s, with --goal=%s", text_at(report, "file"),
      text_at(report, "inline"), goal_text(search->goal));
  print_ending(search);
  print_sides(is_true_at(report, "simulated") ? "simulated" : "search", report);
  if (search->best == search->start)
    say("Nothing that was tried beats the policy.");
  else
    print_sites(report);
  const json_t *real = json_object_get(report, "confirmation");
  if (json_object_get(real, "gain")) {
    putchar('\n');
    say("In %s of each, the gain is %s: %s.", counted(int_at(real, "runs"), "real run"),
        gain_text(real), text_at(real, "verdict"));
    print_sides("median", real);
  } else if (json_is_object(real)) {
    say("The gain is %s.", text_at(real, "verdict"));
  }
  if (is_warming_up(&search->start->series) || is_warming_up(&search->best->series))
    say("Code was still being made in the last half of the calls; raise --repeat.");
  if (search->runner.lost.count) say("Lost %s.", counted(search->runner.lost.count, "run"));
}

int command_tune(const Options *options) {
  if (options->jit == JIT_OFF)
    usage_error("--jit=off compiles nothing, so there is nothing to tune");
  refuse_listeners(options);
  Options searching = *options;
  searching.save_decisions = NULL;
  Search search = {&searching, read_program(options->operands.items[0]),
                   inlining_from_options(options), goal_of(options), .runs = 0};
  require_sites(search.inlining, search.source);
  search_decisions(&search);
  if (!search.start) return runner_status(&search.runner);

  json_t *report = describe(&search);
  bool has_failed = options->save_decisions && !save(&search, options, report);
  bool wants_check = search.best != search.start && options->confirmations;
  json_object_set_new(report, "confirmation", wants_check ? confirm(&search) : json_null());
  json_object_set_new(report, "lost", lost_runs(&search.runner));
  if (options->format == FORMAT_JSON)
    print_json(report);
  else if (options->format == FORMAT_CSV)
    print_csv(stdout, site_json(&(Site){.call = ""}, CHOICE_POLICY, CHOICE_POLICY),
              json_object_get(report, "sites"));
  else
    print_tables(&search, report);
  return has_failed ? STATUS_FAILED : runner_status(&search.runner);
}
