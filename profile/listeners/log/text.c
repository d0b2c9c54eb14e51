#include "profile/listeners/log/text.h"

#include "interp/values/heap.h"

#include <iconv.h>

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
  static const char replacement[] = "\uFFFD";
  size_t left = strlen(text), room = left * strlen(replacement);
  char *copy = allocate_plain(room + 1), *to = copy, *from = (char *)text;
  iconv_t converter = iconv_open("UTF-8", "UTF-8");
  while (iconv(converter, &from, &left, &to, &room) == (size_t)-1) {
    to = stpcpy(to, replacement);
    room -= strlen(replacement);
    from++;
    left--;
  }
  iconv_close(converter);
  *to = '\0';
  return copy;
}

json_t *json_text(const char *text) {
  return json_string(valid_utf8(text));
}
