// trifle report: one page about a run.
#pragma once

#include "cli/options/options.h"

int command_report(const Options *options);
