#include "cli/study/results.h"

#include "cli/report/page.h"

#include <math.h>

void add_time_cells(Table *table, const json_t *result) {
  double time = number_at(result, "time_ms");
  double range = number_at(result, "max_ms") - number_at(result, "min_ms");
  table_cell(table, "%.1f", time);
  table_cell(table, "%.1f%%", 100 * range / fmax(time, 1e-6));
  table_cell(table, "%.2f", number_at(result, "ratio"));
}

void add_measure_cells(Table *table, const json_t *result) {
  bool is_counted = json_is_number(json_object_get(result, "calls_left"));
  table_cell(table, "%.1f", number_at(result, "compile_ms"));
  table_cell(table, "%s", with_commas(number_at(result, "code_bytes")));
  table_cell(table, "%s", is_counted ? with_commas(number_at(result, "calls_left")) : "-");
  table_cell(table, "%s", with_commas(number_at(result, "deopts")));
}

const char *standing(const json_t *result) {
  if (is_true_at(result, "best")) return "fastest";
  return is_true_at(result, "within_noise") ? "within noise" : "";
}

static void print_difference(const json_t *program, FILE *stream) {
  const json_t *output = json_object_get(program, "output");
  bool is_certain = json_is_false(json_object_get(output, "same"));
  fprintf(stream,
          is_certain ? "%s: the output DIFFERS at line %d:\n"
                     : "%s: too few runs to tell if the program itself varies, at line %d:\n",
          text_at(program, "file"), int_at(output, "line"));
  FOR_EACH_JSON (side, json_object_get(output, "sides"))
    fprintf(stream, "  %s: %s\n", text_at(side, "variant"), text_at(side, "text"));
}

void print_output_check(const json_t *program) {
  const json_t *output = json_object_get(program, "output");
  int varying = int_at(output, "varying_lines"), steady = int_at(output, "lines") - varying;
  if (!is_true_at(output, "same"))
    print_difference(program, stdout);
  else if (varying == 0)
    printf("%s: the output is the same in every run.\n", text_at(program, "file"));
  else
    printf("%s: the program itself varies between runs, in %s of its output%s.\n",
           text_at(program, "file"), counted(varying, "line"),
           steady ? format_text("; the rest (%s) is the same in every run", counted(steady, "line"))
                  : "");
}

void print_method(const json_t *experiment) {
  int runs = int_at(experiment, "runs");
  if (is_true_at(experiment, "simulated"))
    puts("Times are on the simulator's clock, and repeat exactly.");
  else if (runs == 1)
    puts("Times are from one run each, so the noise is unknown.");
  else
    printf("Times are medians of %s%d runs; the spread is their range. Within noise: that range\n"
           "overlaps the fastest's, or the medians are within 2%%.\n",
           is_true_at(experiment, "complete") ? "" : "up to ", runs);
  if (!is_true_at(experiment, "complete")) puts("Stopped early: these are the results so far.");
}

static void print_rows(const json_t *experiment) {
  json_t *rows = json_array();
  FOR_EACH_JSON (program, json_object_get(experiment, "programs")) {
    FOR_EACH_JSON (result, json_object_get(program, "results")) {
      json_t *row = json_pack("{sO}", "file", json_object_get(program, "file"));
      json_object_update(row, json_object_get(result, "values"));
      json_object_update(row, result);
      json_array_append_new(rows, row);
    }
    if (!is_true_at(json_object_get(program, "output"), "same")) print_difference(program, stderr);
  }
  print_csv(json_array_get(rows, 0), rows);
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
