// Prints the parts of an experiment that compare and sweep show alike.
#pragma once

#include "cli/options/options.h"
#include "cli/output/data.h"
#include "cli/output/screen.h"

// Names a result's row in a table, with a cell for each of the heading's keys.
typedef void AddKeys(Table *table, const json_t *experiment, const json_t *result);
// Prints those results that have a time. `keys` is as for table_heading().
void print_results(const json_t *experiment, const json_t *results, const char *keys,
                   AddKeys *add_keys, bool has_bars);

// Prints what the check of a program's output found.
void print_output_check(const json_t *program);
// Prints how the times were taken, and whether runs are missing.
void print_method(const json_t *experiment);
// Prints it as JSON or CSV if the options ask for that, and else with `print_tables`. Writes the
// page that -o names, and returns false if that fails.
bool present_experiment(const Options *options, json_t *experiment,
                        void (*print_tables)(const json_t *experiment));
