// Decides what each name in a function stands for: a slot of the frame, a constant or a function.
#pragma once

#include "interp/function.h"

#include <uthash.h>

enum { NO_SLOT = -1 };

// What is known about one name while a source is parsed.
typedef struct Name {
  String *symbol;
  int slot;             // Of the variable that is in scope, or NO_SLOT.
  bool is_defined_here; // Whether this source has a function of the name.
  UT_hash_handle hh;
} Name;

typedef LIST(Name *) Names;

// The table's entry for a symbol, added if need be.
Name *name_for(Name **table, String *symbol);

// Resolves the READ_LOCAL and WRITE_LOCAL nodes of the body, and sets the target's slots.
void resolve_names(Target *target, Names parameters);
