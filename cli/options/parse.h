// What the parser shares with the checks and the help.
#pragma once

#include "cli/options/options.h"

#include <argp.h>

#define ALL_GROUPS GROUP_COUNT

// argp's own form of the rows that a command takes: those of one group, or with ALL_GROUPS, all.
struct argp_option *argp_options(const Command *command, Group group);
// Adds options that shape the engine. Any other word is wrong usage.
void parse_engine_options(Options *options, int argc, char **argv);
// Drops the command's name from the operands. Warns, or ends with a usage error.
void check_command_line(Options *options);
