// Prints the parts of an experiment that compare and sweep show alike.
#pragma once

#include "cli/options.h"
#include "cli/output/data.h"
#include "cli/output/table.h"

#define TIME_HEADING "time ms|spread|ratio"
#define MEASURE_HEADING "compile ms|code bytes|calls left|deopts"
// Add the cells under these headings to a table's last row.
void add_time_cells(Table *table, const json_t *result);
void add_measure_cells(Table *table, const json_t *result);
// "fastest", "within noise" or nothing.
const char *standing(const json_t *result);

// Prints what the check of a program's output found.
void print_output_check(const json_t *program);
// Prints how the times were taken, and whether runs are missing.
void print_method(const json_t *experiment);
// Prints it as JSON or CSV if the options ask for that, and else with `print_tables`. Writes the
// page that -o names, and returns false if that fails.
bool present_experiment(const Options *options, json_t *experiment,
                        void (*print_tables)(const json_t *experiment));
