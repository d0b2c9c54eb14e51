// Definite assignment: finds the reads that may come before their variable's first assignment.
// Only those pay for a check when they run.
#pragma once

#include "interp/function.h"

// Turns each such READ_LOCAL into READ_MAYBE_UNSET, and sets the target's `has_unset_reads`.
void mark_unset_reads(Target *target);
