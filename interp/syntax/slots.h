// Gives each variable its place: a slot of the frame, a box, or a capture of the closure.
#pragma once

#include "interp/syntax/scope.h"

// Sets the body and the slots of the definition's target, and of the function expressions in it.
// Every use of a name must have its Variable by now.
void assign_slots(const Definition *definition);
