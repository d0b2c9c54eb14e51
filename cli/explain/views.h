// The two ways in which `trifle explain` prints an explanation.
#pragma once

#include "cli/explain/cures.h"
#include "cli/explain/explanation.h"
#include "profile/overrides.h"

// The hottest calls that were not inlined, which are those of callees_left().
void print_summary(const json_t *explanation, const json_t *callees, const Source *source);
// Every decision on the sites that `subject` names. A bare name stands for the sites in that
// function and for those that call it.
void print_details(const json_t *explanation, const Override *subject, const Targets *program);

// Two numbers with words between them, in these many digits, or more if they would look equal.
const char *told_apart(double one, const char *words, double other, int digits);
