#include "interp/syntax/mistakes.h"

#include <unistr.h>

const char *explain_mistake(const Mistake *mistake) {
  Token found = mistake->found;
  return format_text("expected %s, found '%.*s'", mistake->expected, (int)(found.end - found.start),
                     mistake->source->text + found.start);
}

const char *find_text_fault(const Source *source, uint32_t *position) {
  const char *text = source->text;
  *position = 0;
  if (source->size > MAX_SOURCE_SIZE)
    return format_text("the source is over the limit of %d MB", MAX_SOURCE_MEGABYTES);
  bool has_wide_mark = strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0;
  bool has_wide_letters =
      source->size >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3];
  if (has_wide_mark || has_wide_letters) return "this looks like UTF-16; save the file as UTF-8";

  *position = (uint32_t)strlen(text);
  const char *invalid = (const char *)u8_check((const uint8_t *)text, *position);
  if (invalid) {
    *position = (uint32_t)(invalid - text);
    return format_text("the byte 0x%02X is not valid UTF-8; save the file as UTF-8",
                       (uint8_t)*invalid);
  }
  return *position < source->size ? "found a NUL byte; a program is plain UTF-8 text" : NULL;
}
