// Shows quick code to people.
#pragma once

#include "jit/quick/quick.h"

// Its instructions in the assembler's syntax, or a line that says why there are none.
const char *list_instructions(QuickCode code);
