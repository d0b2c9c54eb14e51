// Decides what each name in a function stands for: a slot of the frame, a constant or a function.
#pragma once

#include "interp/function.h"

enum { NO_SLOT = -1 };

// What is known about one name while a source is parsed.
typedef struct Name {
  String *symbol;
  int slot; // Of the variable that is in scope, or NO_SLOT.
  bool can_inspect_frames;
} Name;

typedef LIST(Name *) Names;

Name *name_new(String *symbol);

// A function named `true`, `false` or `null` hides that constant from its own source and from later
// ones. These give sets of hidden constants, with a bit for each.
uint8_t constant_hidden_by(const String *function_name);
uint8_t constants_hidden_in(Engine *engine);

// Resolves the READ_LOCAL and WRITE_LOCAL nodes of the body, and sets the target's slots.
void resolve_names(Target *target, Names parameters);
