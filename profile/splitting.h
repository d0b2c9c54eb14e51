// Splitting gives a call site a clone of its callee, whose nodes have states of their own.
#pragma once

#include "profile/instruments.h"

// Sizes count all the nodes of a function, with those of its function expressions.
typedef struct SplitLimits {
  uint64_t size, clones;               // Of a function that splitting.c clones.
  uint64_t helper_size, helper_clones; // Of one that split_helpers.c clones.
  uint64_t budget;                     // Nodes in all clones together.
  uint64_t levels;                     // How far up the callers a mark may travel.
} SplitLimits;

#define DEFAULT_SPLIT_LIMITS                                                             \
  {                                                                                      \
    .size = 40, .clones = 32, .helper_size = 300, .helper_clones = 256, .budget = 20000, \
    .levels = 4                                                                          \
  }

typedef struct Splitting {
  bool is_marked;     // Each site that calls it is to get a clone.
  bool is_hopeless;   // For an original: one of its clones turned polymorphic all the same.
  Target *cloned_for; // For a clone: the caller that it was made for.
  // For a helper: the function that it is passed for each parameter, or NULL for other values.
  Function **function_arguments;
} Splitting;

void consider_splitting(Profile *profile, const Rewrite *rewrite);
// The frame's target is marked. May give the frame, and the site that it came from, a clone of it.
void split_call(Profile *profile, Frame *frame);

// What the two ways of splitting share.
bool has_room_for_clone(const Profile *profile, const Target *target, uint64_t most_nodes,
                        uint64_t most_clones);
Target *clone_for_site(Profile *profile, Target *callee, Target *caller, Node *site);
void rebind_entry(DirectCall *entry, Target *callee);

// split_helpers.c
// For a rewrite that has given a call node a new callee.
void split_helper(Profile *profile, const Rewrite *link);
// Whether both are one function, or clones of it that are passed the same functions. So `each`
// within `each` is no recursion if it has another closure.
bool is_same_specialization(const Target *one, const Target *other);
