// Inlining decisions as data, and as a text file that people can edit:
//
//   trifle decisions 1
//   function run
//     inline mix 26:16
//       inline mod 11:10
//     refuse fib 26:30  # over budget
//   loop main 35:10
//
// They form one tree for each compiled function or loop, like its plan. Clones share their
// original's tree, and a later compilation's decision replaces an earlier one's.
#pragma once

#include "interp/engine.h"
#include "profile/plan.h"

#include <uthash.h>

typedef LIST(const char *) Notes;

typedef struct Decision Decision;
struct Decision {
  const char *name;  // Of the callee; for a root, of the function compiled.
  Position position; // Of the site, or of a root's loop; line 0 for a whole function.
  Ruling ruling;
  const char *comment; // What follows the '#' on its line.
  Notes notes;         // The lines of comment above it; for the file itself, those at its end.
  bool is_from_file;
  bool was_used;
  Decision *children; // A uthash table in order of arrival: follow `hh.next`.
  UT_hash_handle hh;
};

// The roots are its children.
typedef Decision Decisions;

// Adds a plan's decisions, and returns whether it has any. Other entries stay as they are.
bool decisions_record(Decisions *decisions, const Plan *plan);
// The entry for a call whose parent's entry is already set, or NULL.
const Decision *decision_for(const Decisions *decisions, const Call *call);

// On failure, returns NULL and a message with the line in `error`.
Decisions *decisions_parse(Source *source, const char **error);
void decisions_print(const Decisions *decisions, FILE *stream);
// After a run, prints a line for each entry that went unused and does not fit the program.
void decisions_report_stale(const Decisions *decisions, Engine *engine, FILE *stream);
