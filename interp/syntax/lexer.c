// Text that is no token becomes a token of its own kind, which the parser never expects; so all
// syntax errors are found in one place, in source order.
#include "interp/syntax/lexer.h"

#include <assert.h>
#include <unistr.h>

const char *token_spelling(TokenKind kind) {
  static const char *const spellings[TOKEN_KIND_COUNT] = {
#define X(id, text, ...) [TOKEN_##id] = text,
      KEYWORDS(X) SYMBOLS(X)
#undef X
  };
  return spellings[kind];
}

Precedence token_precedence(TokenKind kind) {
  static const Precedence precedences[TOKEN_KIND_COUNT] = {
#define X(id, text, precedence) [TOKEN_##id] = PRECEDENCE_##precedence,
      BINARY_OPERATORS(X)
#undef X
  };
  return precedences[kind];
}

bool token_is_keyword(TokenKind kind) {
#define X(id, text) kind == TOKEN_##id ||
  return KEYWORDS(X) false;
#undef X
}

inline bool token_reads(const Source *source, Token token, const char *text) {
  size_t size = token.end - token.start;
  return strlen(text) == size && memcmp(source->text + token.start, text, size) == 0;
}

static bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

static bool is_blank(char c) {
  return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f';
}

static bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

uint32_t name_size(const char *text) {
  uint32_t size = 0;
  while (starts_name(text[size]) || (size > 0 && is_digit(text[size])))
    size++;
  return size;
}

static uint32_t skip_digits(const char *text, uint32_t at) {
  while (is_digit(text[at]))
    at++;
  return at;
}

static uint32_t skip_until(const char *text, uint32_t at, const char *stops) {
  return at + (uint32_t)strcspn(text + at, stops);
}

// Stops at a comment that is never closed.
static uint32_t skip_blanks(const char *text, uint32_t at) {
  for (;;) {
    while (is_blank(text[at]))
      at++;
    if (text[at] != '/') return at;
    if (text[at + 1] == '/') {
      at = skip_until(text, at, "\r\n");
      continue;
    }
    const char *close = text[at + 1] == '*' ? strstr(text + at + 2, "*/") : NULL;
    if (!close) return at;
    at = (uint32_t)(close + 2 - text);
  }
}

static Token scan_word(const Source *source, uint32_t start) {
  Token token = {TOKEN_NAME, start, start + name_size(source->text + start)};
#define X(id, text) \
  if (token_reads(source, token, text)) token.kind = TOKEN_##id;
  KEYWORDS(X)
#undef X
  return token;
}

static Token scan_number(const char *text, uint32_t start) {
  uint32_t end = skip_digits(text, start);
  bool has_leading_zero = text[start] == '0' && end > start + 1;
  if (text[end] == '.' && is_digit(text[end + 1])) end = skip_digits(text, end + 1);
  if (text[end] == 'e' || text[end] == 'E') {
    uint32_t exponent = end + 1 + (text[end + 1] == '+' || text[end + 1] == '-');
    if (is_digit(text[exponent])) end = skip_digits(text, exponent);
  }
  uint32_t letters = name_size(text + end);
  return (Token){has_leading_zero || letters ? TOKEN_MALFORMED_NUMBER : TOKEN_NUMBER, start,
                 end + letters};
}

static Token scan_string(const char *text, uint32_t start) {
  uint32_t end = skip_until(text, start + 1, "\"\r\n");
  if (text[end] != '"') return (Token){TOKEN_UNCLOSED_STRING, start, end};
  return (Token){TOKEN_STRING, start, end + 1};
}

// Tries the longest symbols first, so that "<=" is not read as "<" and "=".
static Token scan_symbol(const char *text, uint32_t start) {
  enum { LONGEST = 3 };
#pragma GCC unroll LONGEST
  for (uint32_t size = LONGEST; size > 0; size--) {
#define X(id, symbol, ...)                                                   \
  static_assert(sizeof(symbol) - 1 <= LONGEST, "raise LONGEST for " symbol); \
  if (sizeof(symbol) - 1 == size && text[start] == (symbol)[0] &&            \
      strncmp(text + start, symbol, size) == 0)                              \
    return (Token){TOKEN_##id, start, start + size};
    SYMBOLS(X)
#undef X
  }
  uint32_t size = (uint32_t)u8_strmblen((const uint8_t *)text + start);
  return (Token){TOKEN_STRAY_CHARACTER, start, start + size};
}

static Token scan(const Source *source, uint32_t from) {
  const char *text = source->text;
  uint32_t start = skip_blanks(text, from);
  if (start == source->size) return (Token){TOKEN_END, start, start};
  if (starts_name(text[start])) return scan_word(source, start);
  if (is_digit(text[start])) return scan_number(text, start);
  if (text[start] == '"') return scan_string(text, start);
  if (text[start] == '/' && text[start + 1] == '*')
    return (Token){TOKEN_UNCLOSED_COMMENT, start, source->size};
  return scan_symbol(text, start);
}

Token first_token(const Source *source) {
  bool has_shebang = strncmp(source->text, "#!", 2) == 0;
  return scan(source, has_shebang ? skip_until(source->text, 0, "\r\n") : 0);
}

Token token_after(const Source *source, Token token) {
  return scan(source, token.end);
}
