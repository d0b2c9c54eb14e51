// trifle sweep: one or two numbers over a range, and the time that each value gives.
//
// Each policy and each --variant makes a series of points. A policy that lacks a varied parameter
// has no points for it, and so serves as a level to compare with.
#include "cli/commands.h"
#include "cli/inlining.h"
#include "cli/study/experiment.h"
#include "cli/study/results.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_AXES = 2, STEPS_ALONE = 9, STEPS_IN_PAIR = 5 };
// A range whose end is this many times its start goes by equal factors, not equal steps.
enum { GEOMETRIC_SPAN = 20 };

typedef struct Axis {
  const char *key;
  const Options *options;
  const Option *option; // NULL for a policy's parameter.
  Parameter parameter;
  LIST(double) values;
} Axis;

static bool can_vary(const Option *option) {
  return option->name && is_numeric(option) && shapes_engine(option);
}

static const Options *with_option(const Options *options, const Axis *axis, const char *value) {
  return options_with(options, format_text("--%s=%s", axis->key, shell_word(value)));
}

static double read_value(const Axis *axis, const char *text) {
  if (axis->option) return number_in(with_option(axis->options, axis, text), axis->option);
  char *end;
  double value = strtod(text, &end);
  if (end == text || *end || !parameter_takes(&axis->parameter, value))
    usage_error("--vary: '%s' needs %snumbers from 0 to %g, not '%s'", axis->key,
                axis->parameter.is_real ? "" : "whole ", MAX_PARAMETER_VALUE, text);
  return value;
}

static double rounded(const Axis *axis, double value) {
  if (axis->option && has_decimals(axis->option)) return round(value * 1000) / 1000;
  return axis->parameter.is_real ? strtod(format_text("%.4g", value), NULL) : round(value);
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
    add_value(axis, rounded(axis, value));
  }
  add_value(axis, to);
}

// A parameter hides an option of the same name, such as max-depth, unless the key has its dashes.
static void find_key(Axis *axis, const char *key, Variants series) {
  const char *error = NULL;
  axis->key = key + strspn(key, "-");
  for (int i = series.count - 1; i >= 0; i--) {
    const Inlining *inlining = series.items[i].inlining;
    int index = inlining_find(inlining, key, &error);
    if (index < 0) continue;
    axis->parameter = inlining->policy->parameters[index];
    return;
  }
  Words names = {0};
  FOR_EACH_OPTION (option) {
    if (!can_vary(option)) continue;
    if (strcmp(option->name, axis->key) == 0) axis->option = option;
    words_add(&names, strdup(option->name));
  }
  if (!axis->option)
    usage_error("%s\n--vary also takes the engine's numeric options, such as compile-threshold%s",
                error, did_you_mean(names, "", axis->key));
}

// Reads KEY=A..B or KEY=A,B,...
static Axis read_axis(const char *text, const Options *options, Variants series, int steps) {
  char *values = format_text("%s", text), *key = strsep(&values, "=");
  Axis axis = {.options = options};
  if (!values) usage_error("--vary takes KEY=A..B or KEY=A,B,..., not '%s'", text);
  find_key(&axis, key, series);
  char *dots = strstr(values, "..");
  if (dots) {
    *dots = '\0';
    add_range(&axis, read_value(&axis, values), read_value(&axis, dots + 2), steps);
  }
  while (!dots && values)
    add_value(&axis, read_value(&axis, strsep(&values, ",")));
  if (axis.option)
    warn_of_futile_settings(with_option(options, &axis, format_text("%.15g", axis.values.items[0])),
                            options->setting_count);
  return axis;
}

// Its name lists its values, such as "budget=100,tiny=5".
static Variant with_value(Variant point, const Axis *axis, double value) {
  const char *text = format_text("%.15g", value), *error;
  const char *setting = format_text("%s=%s", axis->key, text);
  point.name = *point.name ? format_text("%s,%s", point.name, setting) : setting;
  point.labels = json_deep_copy(point.labels);
  json_object_set_new(json_object_get(point.labels, "values"), axis->key,
                      json_loads(text, JSON_DECODE_ANY, NULL));
  if (axis->option) {
    point.options = with_option(point.options, axis, text);
    point.flags = format_text("%s --%s", point.flags, setting);
    return point;
  }
  Inlining *inlining = inlining_copy(point.inlining);
  if (!inlining_set(inlining, setting, &error)) usage_error("%s", error);
  point.inlining = inlining;
  point.flags = format_text("%s --inline=%s", point.flags, shell_word(inlining_text(inlining)));
  return point;
}

static Variants along(Variants points, const Axis *axis) {
  Variants combined = {0};
  const char *error;
  FOR_EACH (point, points) {
    if (!axis->option && inlining_find(point->inlining, axis->key, &error) < 0)
      LIST_ADD(combined, *point);
    else
      FOR_EACH (value, axis->values)
        LIST_ADD(combined, with_value(*point, axis, *value));
  }
  return combined;
}

// Also adds the varied keys to `keys`.
static Variants points_of(const Options *options, Variants series, json_t *keys) {
  int axis_count = options->varied.count;
  int steps = options->steps ? (int)options->steps : axis_count == 1 ? STEPS_ALONE : STEPS_IN_PAIR;
  Variants points = {0};
  FOR_EACH (base, series)
    LIST_ADD(points, (Variant){"", base->flags, base->options, base->inlining,
                               json_pack("{so s{}}", "series", json_text(base->name), "values")});
  const char *earlier_key = "";
  FOR_EACH (text, options->varied) {
    Axis axis = read_axis(*text, options, series, steps);
    if (strcmp(axis.key, earlier_key) == 0) usage_error("--vary names '%s' twice", axis.key);
    earlier_key = axis.key;
    json_array_append_new(keys, json_text(axis.key));
    points = along(points, &axis);
  }
  FOR_EACH (point, points)
    if (series.count > 1)
      point->name = format_text("%s%s%s", text_at(point->labels, "series"), *point->name ? " " : "",
                                point->name);
  return points;
}

static json_t *sweep_parameters(const Options *options, int *status) {
  if (options->varied.count < 1 || options->varied.count > MAX_AXES)
    usage_error(
        "'trifle sweep' needs one or two of --vary KEY=A..B; 'trifle policies' lists the keys");
  Variants series = variants_of(options, options->policies.count ? options->policies
                                                                 : words_split("default", ""));
  json_t *keys = json_array();
  json_t *experiment = run_experiment(options, points_of(options, series, keys), status);
  json_object_set_new(experiment, "varied", keys);
  if (series.count == 1)
    json_object_set_new(experiment, "policy", json_text(inlining_text(series.items[0].inlining)));
  return experiment;
}

static void add_keys(Table *table, const json_t *experiment, const json_t *result) {
  if (!json_object_get(experiment, "policy")) table_cell(table, "%s", text_at(result, "series"));
  FOR_EACH_JSON (key, json_object_get(experiment, "varied")) {
    json_t *value = json_object_get(json_object_get(result, "values"), json_string_value(key));
    table_cell(table, "%s", value ? format_text("%.15g", json_number_value(value)) : "-");
  }
}

static void print_best(const json_t *results, const char *title, const char *verdict_key) {
  const char *best = NULL;
  int rivals = 0;
  FOR_EACH_JSON (result, results) {
    const char *verdict = text_at(result, verdict_key);
    if (strcmp(verdict, "fastest") == 0)
      best = text_at(result, "variant");
    else
      rivals += *verdict && strcmp(verdict, "slower") != 0;
  }
  if (best)
    say("%s: %s%s", title, best,
        rivals ? format_text(", with %s not shown to be slower", counted(rivals, "other")) : "");
}

// The curve runs down the page, one bar for each value.
static void plot(const json_t *experiment, const json_t *results) {
  const char *keys = json_object_get(experiment, "policy") ? "" : "|policy";
  FOR_EACH_JSON (key, json_object_get(experiment, "varied"))
    keys = format_text("%s|%s", keys, json_string_value(key));
  print_results(experiment, results, keys + 1, add_keys, true);
  if (int_at(experiment, "repeat") == 1) return print_best(results, "Best", "verdict");
  print_best(results, "Best first run", "first_verdict");
  print_best(results, "Best steady state", "steady_verdict");
}

static void print_tables(const json_t *experiment) {
  const json_t *programs = json_object_get(experiment, "programs");
  FOR_EACH_JSON (program, programs)
    if (json_array_size(json_object_get(program, "results"))) print_output_check(program);
  size_t count = json_array_size(programs);
  const char *policy = text_at(experiment, "policy");
  say("Under %s%s%s:", *policy ? "--inline=" : "each policy", policy,
      count > 1 ? format_text(", as geometric means of %zu programs", count) : "");
  plot(experiment, count > 1 ? json_object_get(experiment, "variants")
                             : json_object_get(json_array_get(programs, 0), "results"));
  print_method(experiment);
}

int command_sweep(const Options *options) {
  int status;
  json_t *experiment = sweep_parameters(options, &status);
  return present_experiment(options, experiment, print_tables) ? status : STATUS_FAILED;
}
