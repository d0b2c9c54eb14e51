// The parser knows only what it expected. The tokens around that place often tell what the writer
// meant, so each function here recognizes one family of mistakes and gives a hint, or NULL.
#include "interp/syntax/mistakes.h"

#include "interp/interrupt.h"

#include <unistr.h>

enum { MAX_QUOTED_SIZE = 40 };

// A hint for any of some words or symbols, which each have a space on both sides.
typedef struct Habit {
  const char *triggers;
  const char *hint;
} Habit;

static const char object_hint[] = "make an object with 'new()', then assign its properties";

static const char inner_function_hint[] =
    "a function inside another has no name; write 'f = function (x) { ... };'";

// Words that start a statement in other languages.
static const Habit statement_habits[] = {
    {" var let const local auto int long float double bool boolean string String ",
     "variables are not declared; just assign, as in 'x = 1;'"},
    {" elif elsif elseif ", "write 'else if'"},
    {" for foreach ", "a 'for' loop reads 'for (i = 0; i < length(a); i = i + 1) {'"},
    {" do repeat loop ", "write 'while (true) { ... }' and leave it with 'break;'"},
    {" switch match ", "write a chain of 'if' and 'else if'"},
    {" try catch throw raise ",
     "there are no exceptions; return a value that tells of the failure"},
    {" class struct ",
     "a class is an object: set 'Point = new();', then 'Point.move = function (self) { ... };'"},
    {" import require include ", "a program is one file"},
    {" print println echo ", "write 'println(value);'"},
    {NULL, NULL},
};

// Words that come before an operand in other languages.
static const Habit prefix_habits[] = {
    {" new ", object_hint},
    {" not ", "write '!' for 'not'"},
    {" typeof ", "write 'typeOf(value)'"},
    {NULL, NULL},
};

// Two tokens with nothing between them.
static const Habit pair_habits[] = {
    {" === ", "write '==', which never converts its operands"},
    {" !== <> ", "write '!='"},
    {" =< ", "write '<='"},
    {" => ", "write '>=' to compare, or 'function (x) { return ...; }' for a function"},
    {" ** ", "there is no power operator; multiply, or write '1 << n' for a power of two"},
    {" >>> ", "write '>>'; integers are unbounded, so there is no unsigned shift"},
    {" -> ", "write '.' to reach a property"},
    {NULL, NULL},
};

// Tokens that mean something in other languages.
static const Habit token_habits[] = {
    {" ' ` ", "a string goes between double quotes, as in \"text\""},
    {" \u201c \u201d \u201e \u2018 \u2019 ",
     "this is a curly quote; a string goes between straight double quotes, as in \"text\""},
    {" \u00a0 \u202f ", "this is a non-breaking space; write an ordinary space"},
    {" \u200b \u200c \u200d \u2060 \ufeff ", "this character is invisible; delete it"},
    {" \u2013 \u2014 \u2212 ", "this is a typographic dash; write '-'"},
    {" # ", "a comment starts with '//'"},
    {" ? ", "there is no '?:' operator; write 'if' and 'else'"},
    {" ~ ", "write '-x - 1' for '~x', and '!=' for '~='"},
    {" and ", "write '&&'"},
    {" or ", "write '||'"},
    {" mod ", "write '%'"},
    {" in of ", "loop with 'for (i = 0; i < length(a); i = i + 1) {', or test with 'has(o, key)'"},
    {NULL, NULL},
};

static const char *text_at(const Mistake *mistake, Token token) {
  return mistake->source->text + token.start;
}

// The token's text, cut at a character's end if it is long.
static const char *text_of(const Mistake *mistake, Token token) {
  const char *text = text_at(mistake, token);
  int size = (int)(token.end - token.start);
  if (size <= MAX_QUOTED_SIZE) return format_text("%.*s", size, text);
  const char *invalid = (const char *)u8_check((const uint8_t *)text, MAX_QUOTED_SIZE);
  return format_text("%.*s...", invalid ? (int)(invalid - text) : MAX_QUOTED_SIZE, text);
}

static const char *find_habit(const Habit *habits, const char *text) {
  const char *trigger = format_text(" %s ", text);
  while (habits->triggers && !strstr(habits->triggers, trigger))
    habits++;
  return habits->hint;
}

static bool expects(const Mistake *mistake, const char *expected) {
  return strcmp(mistake->expected, expected) == 0;
}

// The token before this one in the statement, or one of the kind TOKEN_END.
static Token token_before(const Mistake *mistake, Token token) {
  Token before = {TOKEN_END, 0, 0};
  for (Token next = mistake->statement; next.start < token.start;
       next = token_after(mistake->source, next))
    before = next;
  return before;
}

static const char *hint_for_string(const Mistake *mistake) {
  Token previous = mistake->previous;
  if (previous.kind == TOKEN_STRING && mistake->source->text[previous.end - 2] == '\\')
    return "a backslash escapes nothing, so a string cannot hold a double quote";
  if (mistake->found.kind != TOKEN_UNCLOSED_STRING) return NULL;
  size_t size = mistake->found.end - mistake->found.start;
  if (memmem(text_at(mistake, mistake->found), size, "\u201d", strlen("\u201d")))
    return "a curly quote does not end a string; write a straight '\"'";
  return "end it with '\"' on the same line";
}

static const char *hint_for_number(const Mistake *mistake) {
  Token found = mistake->found;
  const char *text = text_at(mistake, found);
  if (found.kind == TOKEN_MALFORMED_NUMBER)
    return text[0] == '0' ? "numbers are decimal, with no leading zero or prefix"
                          : "a number cannot run into letters, nor a name start with a digit";
  bool lacks_whole = found.kind == TOKEN_DOT && text[1] >= '0' && text[1] <= '9';
  bool lacks_fraction = mistake->previous.kind == TOKEN_DOT &&
                        token_before(mistake, mistake->previous).kind == TOKEN_NUMBER;
  if (lacks_whole || lacks_fraction) return "a float has digits on both sides of its point: '0.5'";
  return NULL;
}

// The variable that an operator applies to, or "x" if its operand is anything more.
static const char *operand_name(const Mistake *mistake, Token operand) {
  bool is_variable = operand.kind == TOKEN_NAME &&
                     token_before(mistake, operand).kind != TOKEN_DOT &&
                     token_after(mistake->source, operand).kind != TOKEN_DOT &&
                     token_after(mistake->source, operand).kind != TOKEN_OPEN_BRACKET;
  return is_variable ? text_of(mistake, operand) : "x";
}

// For `++` or `--` that starts at `first`.
static const char *hint_for_step(const Mistake *mistake, Token first) {
  if (first.kind != TOKEN_ADD && first.kind != TOKEN_SUBTRACT) return NULL;
  const char *signs = text_at(mistake, first);
  if (signs[1] != signs[0]) return NULL;
  Token operand = token_before(mistake, first);
  if (first.start == mistake->found.start)
    operand = token_after(mistake->source, token_after(mistake->source, first));
  const char *name = operand_name(mistake, operand);
  return format_text("there is no '%.2s'; write '%s = %s %c 1'", signs, name, name, signs[0]);
}

static const char *hint_for_increment(const Mistake *mistake) {
  // The parser stops at the start of `++i`, inside `i++`, and after `i--`.
  const char *hint = hint_for_step(mistake, mistake->found);
  if (!hint) hint = hint_for_step(mistake, mistake->previous);
  return hint ? hint : hint_for_step(mistake, token_before(mistake, mistake->previous));
}

static const char *hint_for_operator(const Mistake *mistake) {
  Token found = mistake->found;
  Token previous = mistake->previous;
  if (!expects(mistake, "an expression")) {
    bool is_chain = token_precedence(found.kind) == PRECEDENCE_COMPARISON &&
                    mistake->statement.kind != TOKEN_FUNCTION;
    return is_chain ? "comparisons do not chain; write 'a < b && b < c'" : NULL;
  }
  if (previous.end != found.start) return NULL;
  const char *symbol = text_of(mistake, previous);
  const char *pair = format_text("%s%s", symbol, text_of(mistake, found));
  const char *hint = find_habit(pair_habits, pair);
  if (hint || found.kind != TOKEN_ASSIGN || !token_precedence(previous.kind)) return hint;
  const char *name = operand_name(mistake, token_before(mistake, previous));
  return format_text("there is no '%s'; write '%s = %s %s ...'", pair, name, name, symbol);
}

static const char *hint_for_word(const Mistake *mistake) {
  // Such a word parses as a name or a call, so the parser stops at the word or soon after.
  bool is_near_start = mistake->found.start == mistake->statement.start ||
                       mistake->previous.start == mistake->statement.start ||
                       mistake->found.kind == TOKEN_OPEN_BRACE;
  const char *hint = find_habit(token_habits, text_of(mistake, mistake->found));
  if (!hint) hint = find_habit(prefix_habits, text_of(mistake, mistake->previous));
  if (hint || !is_near_start) return hint;
  return find_habit(statement_habits, text_of(mistake, mistake->statement));
}

static const char *hint_for_top_level(const Mistake *mistake) {
  if (!expects(mistake, "'function'")) return NULL;
  Token found = mistake->found;
  Token name = token_after(mistake->source, found);
  if (found.kind == TOKEN_NAME && name.kind == TOKEN_NAME &&
      token_after(mistake->source, name).kind == TOKEN_OPEN_PAREN)
    return "a function starts with 'function', as in 'function f(a) {'";
  if (found.kind == TOKEN_END) return "the program is empty; start with 'function main() { }'";
  if (found.kind == TOKEN_CLOSE_BRACE) return "this '}' closes nothing";
  if (found.kind == TOKEN_SEMICOLON) return "no ';' follows a function";
  if (found.kind != TOKEN_NAME && !token_is_keyword(found.kind)) return NULL;
  if (token_reads(mistake->source, found, "class") || token_reads(mistake->source, found, "import"))
    return NULL;
  return "statements go inside a function, such as 'function main() { ... }'; outside, only set "
         "constants, as in 'LIMIT = 10;'";
}

static const char *hint_for_structure(const Mistake *mistake) {
  TokenKind found = mistake->found.kind;
  TokenKind previous = mistake->previous.kind;
  bool starts_statement = mistake->found.start == mistake->statement.start;
  if (expects(mistake, "'{'")) return "a body always goes in braces, even a single statement";
  if (expects(mistake, "'('") && previous == TOKEN_FUNCTION) return inner_function_hint;
  if (expects(mistake, "'(' to call the method"))
    return "':' only calls a method, as in 'o:f(x)'; read a property with '.'";
  if (expects(mistake, "'('") && token_is_keyword(previous))
    return "a condition goes in parentheses";
  if (token_is_keyword(found) && strstr(mistake->expected, " name"))
    return "this word is reserved; choose another";
  if (found == TOKEN_FUNCTION && strstr(mistake->expected, "'}'")) return inner_function_hint;
  if (!expects(mistake, "an expression")) return NULL;
  if (found == TOKEN_ELSE) return "'else' must come right after the '}' of an 'if'";
  if (found == TOKEN_SEMICOLON && starts_statement) return "remove this ';'";
  if (found == TOKEN_OPEN_BRACE && starts_statement)
    return "a block belongs to an 'if', a loop or a function";
  if (found == TOKEN_OPEN_BRACE) return object_hint;
  if (previous == TOKEN_COMMA && (found == TOKEN_CLOSE_PAREN || found == TOKEN_CLOSE_BRACKET))
    return "remove the last ','";
  return NULL;
}

static const char *hint_for_semicolon(const Mistake *mistake) {
  if (!expects(mistake, "';'")) return NULL;
  int line = source_position(mistake->source, mistake->previous.start).line;
  if (source_position(mistake->source, mistake->found.start).line == line &&
      mistake->found.kind != TOKEN_CLOSE_BRACE)
    return NULL;
  return format_text("write ';' after '%s' on line %d", text_of(mistake, mistake->previous), line);
}

static const char *hint_for_character(const Mistake *mistake) {
  bool is_foreign =
      mistake->found.kind == TOKEN_STRAY_CHARACTER && mistake->found.end - mistake->found.start > 1;
  return is_foreign ? "outside strings and comments, a program is ASCII" : NULL;
}

static const char *describe_found(const Mistake *mistake) {
  Token found = mistake->found;
  if (found.kind == TOKEN_END) return "the end of the source";
  if (found.kind == TOKEN_UNCLOSED_STRING) return "a string that is not closed";
  if (found.kind == TOKEN_UNCLOSED_COMMENT) return "a comment that no '*/' closes";
  if (found.kind == TOKEN_STRING) return "a string";
  ucs4_t first;
  u8_strmbtouc(&first, (const uint8_t *)text_at(mistake, found));
  if (first < ' ' || first > '~') return format_text("the character U+%04X", first);
  return first == '\'' ? "a single quote" : format_text("'%s'", text_of(mistake, found));
}

const char *explain_mistake(const Mistake *mistake) {
  // The more particular come first.
  static const char *(*const hints[])(const Mistake *) = {
      hint_for_string,    hint_for_number,    hint_for_increment,
      hint_for_operator,  hint_for_top_level, hint_for_word,
      hint_for_character, hint_for_structure, hint_for_semicolon,
  };
  const char *message =
      format_text("expected %s, found %s", mistake->expected, describe_found(mistake));
  for (size_t i = 0; i < sizeof hints / sizeof *hints; i++) {
    const char *hint = hints[i](mistake);
    if (hint) return format_text("%s: %s", message, hint);
  }
  return message;
}

const char *find_text_fault(const Source *source, uint32_t *position) {
  ABANDONABLE;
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
