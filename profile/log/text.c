#include "profile/log/text.h"

#include "interp/heap/heap.h"

#include <math.h>
#include <sys/param.h>
#include <unistr.h>

enum { LONGEST_TEXT = 80 };

const char *with_commas(double count) {
  uint64_t whole = (uint64_t)count, thousands = whole / 1000;
  int rest = (int)(whole % 1000);
  return thousands ? format_text("%s,%03d", with_commas((double)thousands), rest)
                   : format_text("%d", rest);
}

const char *counted(double count, const char *noun) {
  return format_text("%s %s%s", with_commas(count), noun, count == 1 ? "" : "s");
}

const char *time_text(double milliseconds) {
  int decimals = milliseconds > 0 ? 2 - (int)floor(log10(milliseconds)) : 0;
  return format_text("%.*f", MAX(0, MIN(decimals, 4)), milliseconds);
}

const char *repeated(char character, int count) {
  return memset(allocate((size_t)count + 1), character, (size_t)count);
}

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

json_t *json_number_or_null(double number) {
  return isfinite(number) ? json_real(number) : json_null();
}
