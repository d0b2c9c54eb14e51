#include "profile/listeners/log/text.h"

#include "interp/values/heap.h"

#include <unistr.h>

enum { LONGEST_TEXT = 80 };

static bool starts_character(char byte) {
  return (byte & 0xc0) != 0x80;
}

const char *padding(const char *text, int width) {
  for (; *text; text++)
    width -= starts_character(*text);
  return format_text("%*s", width > 0 ? width : 0, "");
}

const char *shorten_text(const char *text) {
  for (int size = 0, count = 0; text[size]; size++)
    if (starts_character(text[size]) && ++count > LONGEST_TEXT)
      return format_text("%.*s...", size, text);
  return text;
}

const char *valid_utf8(const char *text) {
  for (const char *bad; (bad = (const char *)u8_check((const uint8_t *)text, strlen(text)));)
    text = format_text("%.*s\uFFFD%s", (int)(bad - text), text, bad + 1);
  return text;
}

json_t *json_text(const char *text) {
  return json_string(valid_utf8(text));
}
