// trifle sweep: one or two parameters over a range, and the time that each value gives.
#include "cli/inlining.h"
#include "cli/study/commands.h"
#include "cli/study/experiment.h"
#include "cli/study/results.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_AXES = 2, STEPS_ALONE = 9, STEPS_IN_PAIR = 5, BAR_WIDTH = 30 };
// A range whose end is this many times its start goes by equal factors, not equal steps.
enum { GEOMETRIC_SPAN = 20 };

typedef struct Axis {
  const char *key;
  Parameter parameter;
  LIST(double) values;
} Axis;

// NULL if the key names no threshold.
static uint64_t *threshold_field(Options *options, const char *key) {
  if (strcmp(key, "compile-threshold") == 0) return &options->compile_threshold;
  if (strcmp(key, "gcc-threshold") == 0) return &options->gcc_threshold;
  return strcmp(key, "osr-threshold") == 0 ? &options->osr_threshold : NULL;
}

static double read_value(const Axis *axis, const char *text) {
  char *end;
  double value = strtod(text, &end);
  int least = threshold_field(&(Options){0}, axis->key) ? 1 : 0;
  if (end == text || *end || value < least || !parameter_takes(&axis->parameter, value))
    usage_error("--vary: '%s' needs %snumbers from %d to %g, not '%s'", axis->key,
                axis->parameter.is_real ? "" : "whole ", least, MAX_PARAMETER_VALUE, text);
  return value;
}

static void add_value(Axis *axis, double value) {
  FOR_EACH (earlier, axis->values)
    if (*earlier == value) return;
  LIST_ADD(axis->values, value);
}

static void add_range(Axis *axis, double from, double to, int steps) {
  if (from >= to) usage_error("--vary: the range of '%s' must rise", axis->key);
  bool is_geometric = from > 0 && to / from >= GEOMETRIC_SPAN;
  add_value(axis, from);
  for (int step = 1; step < steps - 1; step++) {
    double part = (double)step / (steps - 1);
    double value = is_geometric ? from * pow(to / from, part) : from + (to - from) * part;
    add_value(axis,
              axis->parameter.is_real ? strtod(format_text("%.4g", value), NULL) : round(value));
  }
  add_value(axis, to);
}

// Reads KEY=A..B or KEY=A,B,...
static Axis read_axis(const char *text, const Inlining *inlining, int steps) {
  char *values = format_text("%s", text);
  Axis axis = {.key = strsep(&values, "=")};
  if (!values) usage_error("--vary takes KEY=A..B or KEY=A,B,..., not '%s'", text);
  if (!threshold_field(&(Options){0}, axis.key)) {
    const char *error;
    int index = inlining_find(inlining, axis.key, &error);
    if (index < 0)
      usage_error("%s\n--vary also takes compile-threshold, osr-threshold and gcc-threshold",
                  error);
    axis.parameter = inlining->policy->parameters[index];
  }
  char *dots = strstr(values, "..");
  if (dots) {
    *dots = '\0';
    add_range(&axis, read_value(&axis, values), read_value(&axis, dots + 2), steps);
  }
  while (!dots && values)
    add_value(&axis, read_value(&axis, strsep(&values, ",")));
  return axis;
}

static Variant with_value(Variant base, const Axis *axis, double value) {
  Options *options = NEW(Options);
  *options = *base.options;
  Inlining *inlining = inlining_copy(base.inlining);
  const char *setting = format_text("%s=%.15g", axis->key, value), *error;
  uint64_t *threshold = threshold_field(options, axis->key);
  if (threshold)
    *threshold = (uint64_t)value;
  else if (!inlining_set(inlining, setting, &error))
    usage_error("%s", error);
  return (Variant){base.name ? format_text("%s,%s", base.name, setting) : setting, options,
                   inlining};
}

// Spells out a name such as "budget=100,tiny=5" as numbers under "values".
static void add_values(const json_t *results) {
  FOR_EACH_JSON (result, results) {
    json_t *values = json_object();
    for (char *rest = format_text("%s", text_at(result, "variant")); rest;) {
      const char *key = strsep(&rest, "=");
      json_object_set_new(values, key, json_loads(strsep(&rest, ","), JSON_DECODE_ANY, NULL));
    }
    json_object_set_new(result, "values", values);
  }
}

static json_t *sweep_parameters(const Options *options, int *status) {
  int axis_count = options->varied.count;
  if (axis_count < 1 || axis_count > MAX_AXES)
    usage_error(
        "'trifle sweep' needs one or two of --vary KEY=A..B; 'trifle policies' lists the keys");
  if (options->policies.count > 1) usage_error("'trifle sweep' takes one --inline");
  int steps = options->steps ? (int)options->steps : axis_count == 1 ? STEPS_ALONE : STEPS_IN_PAIR;
  const Inlining *inlining = inlining_from_options(options);

  Variants variants = {0};
  LIST_ADD(variants, (Variant){NULL, options, inlining});
  const char *earlier_key = "";
  FOR_EACH (text, options->varied) {
    Axis axis = read_axis(*text, inlining, steps);
    if (strcmp(axis.key, earlier_key) == 0) usage_error("--vary names '%s' twice", axis.key);
    earlier_key = axis.key;
    Variants combined = {0};
    FOR_EACH (variant, variants)
      FOR_EACH (value, axis.values)
        LIST_ADD(combined, with_value(*variant, &axis, *value));
    variants = combined;
  }

  json_t *experiment = run_experiment(options, variants, status);
  json_object_set_new(experiment, "policy", json_text(inlining_text(inlining)));
  add_values(json_object_get(experiment, "variants"));
  FOR_EACH_JSON (program, json_object_get(experiment, "programs"))
    add_values(json_object_get(program, "results"));
  return experiment;
}

static void add_point(Table *table, const json_t *result, double slowest, bool has_measures) {
  const char *key;
  json_t *value;
  table_row(table);
  json_object_foreach(json_object_get(result, "values"), key, value) {
    table_cell(table, "%.15g", json_number_value(value));
  }
  add_time_cells(table, result);
  if (has_measures) add_measure_cells(table, result);
  char bar[BAR_WIDTH + 1] = "";
  memset(bar, '=', (size_t)ceil(BAR_WIDTH * (number_at(result, "time_ms") / slowest)));
  table_cell(table, "%s%s%s", bar, *standing(result) ? " " : "", standing(result));
}

// The curve runs down the page, one bar for each value.
static void plot(const json_t *results, bool has_measures) {
  json_t *keys = json_object_get(json_array_get(results, 0), "values"), *value;
  const char *heading = "", *key;
  json_object_foreach(keys, key, value) {
    heading = format_text("%s%s|", heading, key);
  }
  int numbers = (int)json_object_size(keys) + (has_measures ? 7 : 3);
  Table table = {.alignment = format_text("%.*sl", numbers, "rrrrrrrrr")};
  table_heading(&table, format_text("%s" TIME_HEADING "%s|time", heading,
                                    has_measures ? "|" MEASURE_HEADING : ""));
  double slowest = 1e-6;
  const char *best = NULL;
  int as_good = 0;
  FOR_EACH_JSON (result, results)
    slowest = fmax(slowest, number_at(result, "time_ms"));
  FOR_EACH_JSON (result, results) {
    if (json_object_get(result, "time_ms")) add_point(&table, result, slowest, has_measures);
    if (is_true_at(result, "best")) best = text_at(result, "variant");
    as_good += is_true_at(result, "within_noise");
  }
  table_print(&table);
  if (best)
    printf("\nBest: %s%s\n", best,
           as_good ? format_text(", with %s within noise", counted(as_good, "other")) : "");
}

static void print_tables(const json_t *experiment) {
  const json_t *programs = json_object_get(experiment, "programs");
  FOR_EACH_JSON (program, programs)
    if (json_array_size(json_object_get(program, "results"))) print_output_check(program);
  size_t count = json_array_size(programs);
  printf("Under --inline=%s%s:\n", text_at(experiment, "policy"),
         count > 1 ? format_text(", as geometric means of %zu programs", count) : "");
  if (count > 1)
    plot(json_object_get(experiment, "variants"), false);
  else
    plot(json_object_get(json_array_get(programs, 0), "results"), true);
  print_method(experiment);
}

int command_sweep(const Options *options) {
  int status;
  json_t *experiment = sweep_parameters(options, &status);
  return present_experiment(options, experiment, print_tables) ? status : STATUS_FAILED;
}
