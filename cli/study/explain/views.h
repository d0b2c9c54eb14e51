// The two ways in which `trifle explain` prints an explanation.
#pragma once

#include "cli/study/explain/explanation.h"
#include "profile/overrides/sites.h"

// [{calls, sites}], for each callee that installed code calls, the most called first.
json_t *callees_left(const json_t *explanation);
// The hottest calls that were not inlined.
void print_summary(const json_t *explanation, const Source *source);
// Every decision on the sites that `subject` names. A bare name stands for the sites in that
// function and for those that call it.
void print_details(const json_t *explanation, const Override *subject, const Targets *program);
