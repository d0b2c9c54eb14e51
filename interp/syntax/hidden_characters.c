#include "interp/syntax/hidden_characters.h"

#include <unictype.h>
#include <uniname.h>
#include <unistr.h>

static const char *character_label(ucs4_t character) {
  char name[UNINAME_MAX];
  return unicode_character_name(character, name) ? format_text("U+%04X (%s)", character, name)
                                                 : format_text("U+%04X", character);
}

static const char *character_problem(ucs4_t character) {
  if (character == ' ' || character == '\t') return NULL;
  if (uc_is_general_category(character, UC_SPACE_SEPARATOR))
    return format_text("%s is not an ordinary space; write one", character_label(character));
  if (uc_is_general_category(character, uc_general_category_or(UC_OTHER, UC_SEPARATOR)) ||
      uc_is_property_default_ignorable_code_point(character))
    return format_text("the character %s is invisible; delete it", character_label(character));
  return NULL;
}

const char *hidden_character_problem(Source *source) {
  if (memchr(source->text, '\0', source->size))
    return format_text("%s: it holds NUL bytes, as UTF-16 does; save it as UTF-8", source->path);
  for (int line = 1; line <= source_line_count(source); line++) {
    const uint8_t *text = (const uint8_t *)source_line(source, line);
    for (int column = 1; *text && *text != '#'; column++) {
      ucs4_t character;
      int size = u8_strmbtouc(&character, text);
      const char *problem = size < 0 ? format_text("the byte 0x%02X is not valid UTF-8", *text)
                                     : character_problem(character);
      if (problem) return format_text("%s:%d:%d: %s", source->path, line, column, problem);
      text += size;
    }
  }
  return NULL;
}
