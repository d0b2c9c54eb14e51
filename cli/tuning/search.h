// Searches for inlining decisions that serve a goal better than a policy's.
//
// What it changes is a whole site, as --force-inline and --never-inline do with LINE:COLUMN.
#pragma once

#include "cli/tuning/goal.h"

typedef enum Choice { CHOICE_POLICY, CHOICE_INLINE, CHOICE_REFUSE } Choice;

typedef struct Site {
  Position position;
  const char *call; // Such as "run > fib".
  double calls;     // An estimate, in all tiers.
  double effect;    // How much worse the score was without its change.
} Site;

// One set of choices, and how it did.
typedef struct Candidate {
  LIST(Choice) choices; // By site. Any further sites are left to the policy.
  Series series;
  double score;  // By the goal, where the policy's own is 1.
  json_t *fates; // By "LINE:COLUMN", a counted job's sites: one for each callee.
} Candidate;

// Set the first four fields.
typedef struct Search {
  const Options *options;
  Source *source;
  const Inlining *inlining;
  Goal goal;

  Runner runner;
  LIST(Site) sites;        // In the order in which they were found.
  Candidate *start, *best; // NULL if the first run failed.
  int runs;
  bool is_exhaustive; // It tried every combination.
  bool is_settled;    // No single change improves on the best.
} Search;

void search_decisions(Search *search);

// CHOICE_POLICY if the site was inlined in some places and refused in others, or never compiled.
Choice fate_in(const Candidate *candidate, const Site *site);
// The policy with the candidate's choices as overrides, which are added to `flags` if it is given.
const Inlining *inlining_of(const Search *search, const Candidate *candidate, json_t *flags);
