// trifle tune: how far a policy is from the best decisions that a search can find.
#include "cli/inlining.h"
#include "cli/output/data.h"
#include "cli/output/table.h"
#include "cli/study/commands.h"
#include "cli/tuning/commands.h"
#include "cli/tuning/search.h"

#include <math.h>

static const char *const fate_names[] = {
    [CHOICE_POLICY] = "mixed", [CHOICE_INLINE] = "inlined", [CHOICE_REFUSE] = "refused"};

void read_goal(const Setting *setting) {
  uint64_t weights[2] = {0};
  Words parts = words_split(setting->text, ",");
  FOR_EACH (part, parts) {
    uint64_t *weight = &weights[parse_choice(setting, strsep(part, "="), "time|size")];
    if (!parse_thousandths(*part ? *part : "1", weight))
      usage_error("%s takes weights such as time=3,size=0.5, not '%s'", setting->spelling, *part);
  }
  double total = (double)(weights[0] + weights[1]);
  if (total == 0) usage_error("%s needs a weight above 0", setting->spelling);
  *(Goal *)setting->field = (Goal){(double)weights[0] / total, (double)weights[1] / total};
}

static json_t *measures_json(double time_ms, double code_bytes) {
  return json_pack("{sf sI}", "time_ms", time_ms, "code_bytes", (json_int_t)code_bytes);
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

// Fresh real runs of both sides, in turn. The search's own times favour the lucky candidate.
static json_t *confirm(Search *search) {
  int count = (int)search->options->confirmations;
  Options real = *search->options;
  if (real.jit == JIT_SIM) real.jit = JIT_GCC;
  const Inlining *sides[] = {search->inlining, inlining_of(search, search->best, NULL)};
  Trial *trials = NEW_ARRAY(Trial, 2 * count);
  for (int i = 0; i < 2 * count; i++)
    trials[i] = (Trial){.options = &real, .source = search->source, .inlining = sides[i % 2]};
  search->runner.parallelism = 1;
  run_trials(&search->runner, trials, 2 * count);
  if (search->runner.status) return json_null();

  json_t *results[2];
  double scores[2] = {0};
  for (int side = 0; side < 2; side++) {
    Samples times = measures_of(trials + side, count, 2, "time_ms");
    results[side] =
        measures_json(median(times), median(measures_of(trials + side, count, 2, "code_bytes")));
    json_object_update_new(results[side], json_pack("{sf sf}", "min_ms", times.items[0], "max_ms",
                                                    times.items[count - 1]));
    if (number_at(results[side], "code_bytes") == 0)
      return json_pack("{ss}", "verdict", "not checked, since the real runs compiled nothing");
    scores[side] = real.goal.time * median(times) / number_at(results[0], "time_ms") +
                   real.goal.size * number_at(results[side], "code_bytes") /
                       number_at(results[0], "code_bytes");
  }
  double gain = scores[0] - scores[1];
  double range = fmax(number_at(results[0], "max_ms") - number_at(results[0], "min_ms"),
                      number_at(results[1], "max_ms") - number_at(results[1], "min_ms"));
  double noise = real.goal.time * fmax(LEAST_NOISE, range / number_at(results[0], "time_ms"));
  const char *verdict = gain > noise    ? "confirmed"
                        : gain < -noise ? "contradicted"
                                        : "within noise";
  return json_pack("{ss si so so sf}", "verdict", verdict, "runs", count, "policy", results[0],
                   "tuned", results[1], "gain", gain);
}

// Sets how a run that follows the file does: that can differ from the best candidate, since a file
// has one entry for all of a function's compilations and clones.
static void try_saved(Search *search, const char *path, const char *text, json_t *report) {
  const char *error;
  Inlining *following = inlining_copy(search->inlining);
  following->overrides = (Overrides){0};
  following->decisions = decisions_parse(source_new(path, text, strlen(text)), &error);
  Trial trial = {search->options, search->source, following, .status = 0};
  run_trials(&search->runner, &trial, 1);
  if (!trial.measures) return;
  json_t *saved =
      measures_json(number_at(trial.measures, "time_ms"), number_at(trial.measures, "code_bytes"));
  json_object_set_new(saved, "file", json_text(path));
  json_object_set_new(report, "saved", saved);
}

// Saves the decisions of one more run of the best candidate. Returns false if writing fails.
static bool save(Search *search, const Options *options, json_t *report) {
  const char *path = options->save_decisions;
  Trial trial = {search->options, search->source, inlining_of(search, search->best, NULL),
                 .recorder = recorder_new(options)};
  run_trials(&search->runner, &trial, 1);
  if (!trial.measures) {
    complain("stopped early, so '%s' was not written", path);
    return true;
  }
  const char *text = text_at(trial.measures, "decisions");
  Saving saving = save_decisions(path, text, is_true_at(trial.measures, "has_decided"));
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
  return json_pack("{si ss so so sb s{sf sf} si si ss so so sf so so}", "version", STUDY_VERSION,
                   "command", "tune", "file", json_text(search->source->path), "inline",
                   json_text(inlining_text(search->inlining)), "simulated", options->jit == JIT_SIM,
                   "goal", "time", options->goal.time, "size", options->goal.size, "site_count",
                   search->sites.count, "runs", search->runs, "ending", ending, "policy",
                   measures_json(start->time_ms, start->code_bytes), "tuned",
                   measures_json(best->time_ms, best->code_bytes), "gain",
                   start->score - best->score, "sites", sites_that_mattered(search), "flags",
                   flags);
}

static void print_ending(const Search *search) {
  const char *sites = counted(search->sites.count, "site"), *runs = counted(search->runs, "run");
  if (search->sites.count == 0)
    puts("No compiled code has a direct call, so there is nothing to decide.");
  else if (search->is_exhaustive)
    printf("Tried every combination of %s in %s: this is the optimum%s.\n", sites, runs,
           search->options->jit == JIT_SIM ? "" : ", within the noise");
  else if (search->runner.status && !search->is_settled)
    printf("Stopped early, after %s: these are the results so far.\n", runs);
  else if (search->is_settled)
    printf("Flipped %s one at a time in %s, until no flip helped. A combination still might.\n",
           sites, runs);
  else
    printf("Flipped %s one at a time, hottest first, and stopped after %s; --budget allows more.\n",
           sites, runs);
}

static void add_row(Table *table, const char *name, const json_t *measures) {
  if (!measures) return;
  table_row(table);
  table_cell(table, "%s", name);
  table_cell(table, "%.1f", number_at(measures, "time_ms"));
  table_cell(table, "%s", with_commas(number_at(measures, "code_bytes")));
}

static void print_sides(const char *title, const json_t *sides) {
  Table table = {.alignment = "lr"};
  table_heading(&table, format_text("%s|time ms|code bytes", title));
  add_row(&table, "policy", json_object_get(sides, "policy"));
  add_row(&table, "tuned", json_object_get(sides, "tuned"));
  add_row(&table, "saved file", json_object_get(sides, "saved"));
  table_print(&table);
}

static void print_sites(const json_t *report) {
  Table table = {.alignment = "llrllr"};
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
  printf("The gain is %.1f%%. The sites that mattered:\n", 100 * number_at(report, "gain"));
  table_print(&table);
  fputs("As flags:", stdout);
  FOR_EACH_JSON (flag, json_object_get(report, "flags"))
    printf(" %s", json_string_value(flag));
  putchar('\n');
}

static void print_tables(const Search *search, const json_t *report) {
  printf("%s, starting from --inline=%s\n", text_at(report, "file"), text_at(report, "inline"));
  print_ending(search);
  print_sides(is_true_at(report, "simulated") ? "simulated" : "search", report);
  if (search->best == search->start)
    puts("Nothing that was tried beats the policy.");
  else
    print_sites(report);
  const json_t *real = json_object_get(report, "confirmation");
  if (json_object_get(real, "gain")) {
    printf("\nIn %s of each, the gain is %.1f%%: %s.\n", counted(int_at(real, "runs"), "real run"),
           100 * number_at(real, "gain"), text_at(real, "verdict"));
    print_sides("median", real);
  } else if (json_is_object(real)) {
    printf("The gain is %s.\n", text_at(real, "verdict"));
  }
}

int command_tune(const Options *options) {
  if (options->jit == JIT_OFF)
    usage_error("--jit=off compiles nothing, so there is nothing to tune");
  refuse_listeners(options);
  Options searching = *options;
  searching.save_decisions = NULL;
  Search search = {&searching, read_program(options->operands.items[0]),
                   inlining_from_options(options), .runs = 0};
  require_sites(search.inlining, search.source);
  search_decisions(&search);
  if (!search.start) return search.runner.status;

  json_t *report = describe(&search);
  bool has_failed = options->save_decisions && !save(&search, options, report);
  bool wants_check = search.best != search.start && options->confirmations;
  json_object_set_new(report, "confirmation", wants_check ? confirm(&search) : json_null());
  if (options->format == FORMAT_JSON)
    print_json(report);
  else if (options->format == FORMAT_CSV)
    print_csv(site_json(&(Site){.call = ""}, CHOICE_POLICY, CHOICE_POLICY),
              json_object_get(report, "sites"));
  else
    print_tables(&search, report);
  return has_failed ? STATUS_FAILED : search.runner.status;
}
