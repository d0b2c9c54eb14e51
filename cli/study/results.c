#include "cli/study/results.h"

#include "cli/report/page.h"

#include <math.h>

static const char *member(const char *prefix, const char *name) {
  return format_text("%s%s", prefix, name);
}

// In a column of its own, which is left out if it stays empty.
static const char *interval_text(const json_t *experiment, const json_t *result,
                                 const char *prefix) {
  const char *verdict = text_at(result, member(prefix, "verdict"));
  if (strcmp(verdict, "fastest") == 0) return verdict;
  bool is_level = strcmp(verdict, "within noise") == 0;
  if (is_true_at(experiment, "simulated")) return is_level ? "tied" : "";
  if (!json_is_number(json_object_get(result, member(prefix, "ratio_low")))) return "?";
  return format_text("%.2f-%.2f%s", number_at(result, member(prefix, "ratio_low")),
                     number_at(result, member(prefix, "ratio_high")),
                     is_level                          ? " ="
                     : strcmp(verdict, "unclear") == 0 ? " ?"
                                                       : "");
}

static void add_time(Table *table, const json_t *experiment, const json_t *result,
                     const char *prefix) {
  table_cell(table, "%s", time_text(number_at(result, *prefix ? member(prefix, "ms") : "time_ms")));
  table_cell(table, "%.2f", number_at(result, member(prefix, "ratio")));
  table_cell(table, "%s", interval_text(experiment, result, prefix));
}

static void add_measures(Table *table, const json_t *result) {
  if (json_object_get(result, "compile_ms"))
    table_cell(table, "%s", time_text(number_at(result, "compile_ms")));
  static const char *const counts[] = {"code_bytes", "calls_left", "deopts", NULL};
  for (const char *const *key = counts; *key && json_object_get(result, *key); key++)
    table_cell(table, "%s",
               json_is_null(json_object_get(result, *key)) ? "-"
                                                           : with_commas(number_at(result, *key)));
}

void print_results(const json_t *experiment, const json_t *results, const char *keys,
                   AddKeys *add_keys, bool has_bars) {
  bool repeats = int_at(experiment, "repeat") > 1;
  const char *ratio = is_true_at(experiment, "simulated") ? "ratio|" : "ratio|95% interval";
  const char *times = repeats ? format_text("first ms|%s|steady ms|%s", ratio, ratio)
                              : format_text("time ms|%s", ratio);
  const char *drawn = repeats ? "steady_ms" : "time_ms";
  Table table = {.keys = words_split(keys, "|").count};
  table.alignment = format_text("%.*s%sr+r+l+lr+r+r+r", table.keys, "lll", repeats ? "r+r+l" : "");
  table_heading(&table, format_text("%s|%s|%s|compile ms|code bytes|calls left|deopts", keys, times,
                                    repeats ? "steady" : "time"));
  double slowest = 1e-6;
  FOR_EACH_JSON (result, results)
    slowest = fmax(slowest, number_at(result, drawn));
  FOR_EACH_JSON (result, results) {
    if (!json_object_get(result, "time_ms")) continue;
    table_row(&table);
    add_keys(&table, experiment, result);
    if (repeats) add_time(&table, experiment, result, "first_");
    add_time(&table, experiment, result, repeats ? "steady_" : "");
    table_add(&table,
              (TableCell){has_bars ? NULL : "", .share = number_at(result, drawn) / slowest});
    add_measures(&table, result);
  }
  if (table.rows.count == 1) say("  Nothing has a time for every program.");
  table_print(&table);
  putchar('\n');
}

// No lines if the output is the same.
static Lines difference_of(const json_t *program) {
  const json_t *output = json_object_get(program, "output");
  Lines lines = {0};
  if (is_true_at(output, "same")) return lines;
  bool is_certain = json_is_false(json_object_get(output, "same"));
  LIST_ADD(lines,
           format_text(is_certain
                           ? "%s: the output DIFFERS at line %d:"
                           : "%s: too few runs to tell if the program itself varies, at line %d:",
                       text_at(program, "file"), int_at(output, "line")));
  FOR_EACH_JSON (side, json_object_get(output, "sides"))
    LIST_ADD(lines, format_text("  %s: %s", text_at(side, "variant"), text_at(side, "text")));
  return lines;
}

void print_output_check(const json_t *program) {
  const json_t *output = json_object_get(program, "output");
  int varying = int_at(output, "varying_lines"), steady = int_at(output, "lines") - varying;
  Lines difference = difference_of(program);
  FOR_EACH (line, difference)
    say("%s", *line);
  if (difference.count) return;
  if (varying == 0)
    say("%s: the output is the same in every run.", text_at(program, "file"));
  else
    say("%s: the program itself varies between runs, in %s of its output%s.",
        text_at(program, "file"), counted(varying, "line"),
        steady ? format_text("; the rest (%s) is the same in every run", counted(steady, "line"))
               : "");
}

void print_method(const json_t *experiment) {
  int runs = int_at(experiment, "runs"), repeat = int_at(experiment, "repeat");
  size_t lost = json_array_size(json_object_get(experiment, "lost"));
  if (is_true_at(experiment, "simulated"))
    say("Times are on the simulator's clock, and repeat exactly.");
  else if (runs == 1)
    say("Times are from one run each, so the noise is unknown.");
  else
    say("Times are medians of %s%d runs. After an interval, = means within 5%% of the fastest, "
        "and ? means too noisy to tell; raise --runs.",
        is_true_at(experiment, "complete") && !lost ? "" : "up to ", runs);
  if (repeat > 1)
    say("Steady is the median of the last %d of %d calls of main.", repeat / 2, repeat);
  const json_t *warming = json_object_get(experiment, "warming_up");
  if (json_array_size(warming))
    say("Code was still being made by then in %s; raise --repeat.",
        json_array_size(warming) == 1 ? json_string_value(json_array_get(warming, 0))
                                      : counted((double)json_array_size(warming), "program"));
  if (lost) say("Lost %s: these are the results of the others.", counted((double)lost, "run"));
  if (!is_true_at(experiment, "complete")) say("Stopped early: these are the results so far.");
}

// Its values come after the file, and its series last, so that the other columns keep their places.
static json_t *row_for(const json_t *experiment, const json_t *program, json_t *result) {
  json_t *row = json_pack("{sO}", "file", json_object_get(program, "file"));
  FOR_EACH_JSON (key, json_object_get(experiment, "varied"))
    json_object_set_new(row, json_string_value(key), json_null());
  json_object_update(row, json_object_get(result, "values"));
  json_object_update(row, result);
  json_object_del(row, "series");
  json_object_set(row, "series", json_object_get(result, "series"));
  return row;
}

static void print_rows(const json_t *experiment) {
  json_t *rows = json_array();
  FOR_EACH_JSON (program, json_object_get(experiment, "programs")) {
    FOR_EACH_JSON (result, json_object_get(program, "results"))
      json_array_append_new(rows, row_for(experiment, program, result));
    Lines difference = difference_of(program);
    FOR_EACH (line, difference)
      complain("%s", *line);
  }
  print_csv(stdout, json_array_get(rows, 0), rows);
}

static bool has_results(const json_t *experiment) {
  FOR_EACH_JSON (program, json_object_get(experiment, "programs"))
    if (json_array_size(json_object_get(program, "results"))) return true;
  return false;
}

bool present_experiment(const Options *options, json_t *experiment,
                        void (*print_tables)(const json_t *experiment)) {
  // The page comes first, since printing to a closed pipe ends the process.
  bool is_written = !options->output_path || !has_results(experiment) ||
                    write_page(options, experiment, !is_true_at(experiment, "complete"));
  if (options->format == FORMAT_JSON)
    print_json(experiment);
  else if (options->format == FORMAT_CSV)
    print_rows(experiment);
  else if (has_results(experiment))
    print_tables(experiment);
  return is_written;
}
