// Finds what a misspelt name was meant to be.
#pragma once

// The candidate with the fewest edits from `wanted`, ignoring case; NULL if none is near.
const char *nearest_name(const char *wanted, const char *const *candidates, int count);
// The same for a single edit. In a name of one or two letters, only the case may differ.
const char *name_one_slip_from(const char *wanted, const char *const *candidates, int count);
