#include "profile/log/terminal.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unictype.h>
#include <unistd.h>
#include <unistr.h>
#include <uniwidth.h>

#define END_COLOUR "\033[0m"

enum { WIDEST = 10000 };

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value ? value : "";
}

static int width_behind(int descriptor) {
  struct winsize size = {0};
  ioctl(descriptor, TIOCGWINSZ, &size);
  long width = size.ws_col ? size.ws_col : strtol(variable("COLUMNS"), NULL, 10);
  if (width <= 0 || width > WIDEST) return DEFAULT_WIDTH;
  return width < NARROWEST_WIDTH ? NARROWEST_WIDTH : (int)width;
}

// The process itself stays in the C locale, so that numbers read and print alike everywhere.
static bool is_locale_utf8(void) {
  locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
  if (!locale) return false;
  bool is_utf8 = strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;
  freelocale(locale);
  return is_utf8;
}

Terminal terminal_behind(FILE *stream) {
  bool is_present = isatty(fileno(stream));
  return (Terminal){
      .stream = stream,
      .is_present = is_present,
      .width = width_behind(fileno(stream)),
      .has_colour = is_present && !*variable("NO_COLOR") && strcmp(variable("TERM"), "dumb") != 0,
      .is_utf8 = is_locale_utf8(),
  };
}

Terminal terminal_or_plain(FILE *stream) {
  return isatty(fileno(stream)) ? terminal_behind(stream)
                                : (Terminal){stream, .width = UNLIMITED_WIDTH};
}

const char *coloured(Terminal terminal, Colour colour, const char *text) {
  if (!terminal.has_colour || !colour || !*text) return text;
  return format_text("\033[%dm%s" END_COLOUR, colour, text);
}

static bool can_show(Terminal terminal, ucs4_t code) {
  if (code < 0x80) return code >= ' ' && code != 0x7f;
  return terminal.is_utf8 && uc_is_print(code) && !uc_is_property_bidi_control(code);
}

const char *printable(Terminal terminal, const char *text) {
  if (!text) return "";
  if (terminal.width == UNLIMITED_WIDTH) return text;
  char *shown = allocate_plain(strlen("\\xff") * strlen(text) + 1), *end = shown;
  for (int size; *text; text += size) {
    ucs4_t code;
    size = u8_strmbtouc(&code, (const uint8_t *)text);
    if (size > 0 && can_show(terminal, code)) {
      end = mempcpy(end, text, (size_t)size);
    } else if (size > 1) {
      end += sprintf(end, code > 0xffff ? "\\U%08x" : "\\u%04x", code);
    } else {
      end += *text == '\n' ? sprintf(end, "\\n") : sprintf(end, "\\x%02x", (unsigned char)*text);
      size = 1;
    }
  }
  *end = '\0';
  return shown;
}

// A character, or a change of colour.
typedef struct Glyph {
  int size, width;
} Glyph;

static Glyph glyph_at(const char *text) {
  if (text[0] == '\033' && text[1] == '[') {
    int size = 2 + (int)strspn(text + 2, "0123456789;");
    if (text[size] == 'm') return (Glyph){size + 1, 0};
  }
  ucs4_t code;
  int size = u8_strmbtouc(&code, (const uint8_t *)text);
  if (size <= 0) return (Glyph){1, 1};
  int width = uc_width(code, "UTF-8");
  return (Glyph){size, width > 0 ? width : 0};
}

const char *end_of_fit(const char *text, int width) {
  for (int used = 0; *text;) {
    Glyph glyph = glyph_at(text);
    if (used && glyph.width && used + glyph.width > width) break;
    used += glyph.width;
    text += glyph.size;
  }
  return text;
}

int display_width(const char *text) {
  int width = 0;
  for (Glyph glyph; *text; text += glyph.size) {
    glyph = glyph_at(text);
    width += glyph.width;
  }
  return width;
}

const char *filling(const char *text, int width) {
  int lack = width - display_width(text);
  return format_text("%*s", lack > 0 ? lack : 0, "");
}

static const char *end_of_line(const char *text, int width, int next_width) {
  const char *end = end_of_fit(text, width), *word = end;
  if (!*end || *end == ' ') return end;
  while (word > text && word[-1] != ' ')
    word--;
  bool starts_line = word <= text + strspn(text, " ");
  bool fits_next_line = end_of_fit(word, next_width) >= word + strcspn(word, " ");
  return fits_next_line && !starts_line ? word : end;
}

static int trimmed_size(const char *start, const char *end) {
  while (end > start && end[-1] == ' ')
    end--;
  return (int)(end - start);
}

// The sequence that started the colour which a line ends in, or "".
static const char *open_colour(const char *line) {
  const char *last = strrchr(line, '\033');
  if (!last || strncmp(last, END_COLOUR, strlen(END_COLOUR)) == 0) return "";
  return format_text("%.*s", glyph_at(last).size, last);
}

Lines wrap_text(const char *text, int first_width, int width) {
  Lines lines = {0};
  const char *colour = "";
  do {
    const char *end = end_of_line(text, lines.count ? width : first_width, width);
    const char *line = format_text("%s%.*s", colour, trimmed_size(text, end), text);
    colour = open_colour(line);
    LIST_ADD(lines, *colour ? format_text("%s" END_COLOUR, line) : line);
    text = end + strspn(end, " ");
  } while (*text);
  return lines;
}

void print_wrapped(FILE *stream, int width, int indent, const char *text) {
  if (indent > width / 2) indent = width / 2;
  int margin = 0;
  do {
    const char *end = end_of_line(text, width - margin, width - indent);
    fprintf(stream, "%*s%.*s\n", margin, "", trimmed_size(text, end), text);
    text = end + strspn(end, " ");
    margin = indent;
  } while (*text);
}

void print_hanging(Terminal terminal, const char *start, const char *margin, const char *text) {
  int width = terminal.width;
  Lines lines = wrap_text(text, width - display_width(start), width - display_width(margin));
  for (int i = 0; i < lines.count; i++)
    print_line(terminal, format_text("%s%s", i ? margin : start, lines.items[i]));
}

void print_line(Terminal terminal, const char *line) {
  fprintf(terminal.stream, "%.*s\n", trimmed_size(line, strchr(line, '\0')), line);
}
