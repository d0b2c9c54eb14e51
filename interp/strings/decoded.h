// An optimization: a cache of decoded short strings that are not ASCII, so that indexing is a load.
//
// A short string has no room for codes of its own. So a few that have been indexed lately are kept
// decoded, each in the slot that its address picks. Like the heap, they belong to the process.
#pragma once

#include "interp/strings/layout.h"

enum { DECODED_SLOTS = 32, CODES_PER_SLOT = 128 };
_Static_assert((int)MAX_SHORT_SIZE <= CODES_PER_SLOT, "any short string fits");

extern uint32_t decoded_codes[DECODED_SLOTS][CODES_PER_SLOT];
// The string in each slot, or 0.
Value *decoded_strings(void);

static inline size_t decoded_slot(Value string) {
  return string / GRANULE % DECODED_SLOTS;
}

// The string's codes, or NULL if they are not worth having yet.
const uint32_t *decode_short_string(String *string);
