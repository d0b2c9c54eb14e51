// What the trees show about a call's arguments and result, at far less cost than a trial.
#pragma once

#include "profile/plan.h"

typedef enum Trait {
  TRAIT_CONSTANT = 1, // Known at compile time. For a closure, that is its function.
  TRAIT_FRESH = 2,    // An object, array or closure that is made in this compilation.
  TRAIT_FUNCTION = 4, // A closure, or a function by its name.
} Trait;

// The arguments with this trait, supposing that the undecided calls that they come through will be
// inlined.
int count_arguments(Plan *plan, const Call *call, Trait trait);
// Those calls, as far as it is their results that the arguments come from. One may be listed twice.
CallList find_suppliers(Plan *plan, const Call *call);
// Whether the callee returns something that it has made, on some path that has run.
bool returns_fresh(Plan *plan, Call *call);
