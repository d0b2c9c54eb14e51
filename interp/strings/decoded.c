// The cache of decoded short strings; see decoded.h.
#include "interp/strings/decoded.h"

#include <unistr.h>

// Finding one character costs about as much as decoding this many bytes.
enum { BYTES_PER_SEARCH = 16 };

uint32_t decoded_codes[DECODED_SLOTS][CODES_PER_SLOT];

Value *decoded_strings(void) {
  static Value *strings; // A root, or another string could come to have a dead one's address.
  return LIKELY(strings) ? strings : (strings = allocate_root(DECODED_SLOTS * sizeof(Value)));
}

const uint32_t *decode_short_string(String *string) {
  static uint8_t searches[DECODED_SLOTS];
  size_t slot = decoded_slot(from_cell(string));
  Value *holder = &decoded_strings()[slot];
  if (*holder == from_cell(string)) return decoded_codes[slot];
  if (searches[slot]++ <= string->size / BYTES_PER_SEARCH) return NULL;
  searches[slot] = 0;
  const uint8_t *bytes = (const uint8_t *)string->bytes, *end = bytes + string->size;
  for (uint32_t *code = decoded_codes[slot]; bytes < end; code++)
    bytes += u8_mbtouc(code, bytes, (size_t)(end - bytes));
  *holder = from_cell(string);
  return decoded_codes[slot];
}
