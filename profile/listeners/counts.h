// Counts by name, for the tables that rank things.
#pragma once

#include "profile/profile.h"

#include <uthash.h>

// A table is a pointer to its first row; NULL is the empty table.
typedef struct CountRow {
  const char *name;
  uint64_t count;
  CallTally calls;        // In the call table only,
  uint64_t invalidations; // as is this.
  UT_hash_handle hh;
} CountRow;

// The row of this name, added if need be.
CountRow *row_named(CountRow **table, const char *name);
// Largest count first, then by name. `hh.next` leads from one row to the next.
void sort_rows(CountRow **table);

void add_calls(CountRow *row, const CallTally *tally);
// Adds each function's calls in all tiers, after profile_count_calls(). A name's row takes in its
// clones, and all its definitions.
void add_call_counts(CountRow **table, const Profile *profile);
