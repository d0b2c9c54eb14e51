// Cuts source text into tokens. The lexer has no state: looking ahead is asking for the token
// after another one.
#pragma once

#include "interp/syntax/source.h"

#define KEYWORDS(X)       \
  X(FUNCTION, "function") \
  X(IF, "if")             \
  X(ELSE, "else")         \
  X(WHILE, "while")       \
  X(BREAK, "break")       \
  X(CONTINUE, "continue") \
  X(RETURN, "return")     \
  X(DEBUGGER, "debugger")

#define PUNCTUATION(X) \
  X(OPEN_PAREN, "(")   \
  X(CLOSE_PAREN, ")")  \
  X(SEMICOLON, ";")    \
  X(COMMA, ",")        \
  X(DOT, ".")          \
  X(COLON, ":")        \
  X(OPEN_BRACE, "{")   \
  X(CLOSE_BRACE, "}")  \
  X(OPEN_BRACKET, "[") \
  X(CLOSE_BRACKET, "]")

// From the loosest to the tightest.
typedef enum Precedence {
  PRECEDENCE_NONE,
  PRECEDENCE_OR,
  PRECEDENCE_AND,
  PRECEDENCE_COMPARISON,
  PRECEDENCE_BIT_OR,
  PRECEDENCE_BIT_XOR,
  PRECEDENCE_BIT_AND,
  PRECEDENCE_SHIFT,
  PRECEDENCE_SUM,
  PRECEDENCE_PRODUCT,
  PRECEDENCE_UNARY,
} Precedence;

// The name of the token and of its node kind, the text, and the precedence. All group to the left,
// except the comparisons, which do not chain.
#define BINARY_OPERATORS(X)          \
  X(OR, "||", OR)                    \
  X(AND, "&&", AND)                  \
  X(SHIFT_LEFT, "<<", SHIFT)         \
  X(SHIFT_RIGHT, ">>", SHIFT)        \
  X(EQUAL, "==", COMPARISON)         \
  X(NOT_EQUAL, "!=", COMPARISON)     \
  X(LESS_EQUAL, "<=", COMPARISON)    \
  X(GREATER_EQUAL, ">=", COMPARISON) \
  X(LESS, "<", COMPARISON)           \
  X(GREATER, ">", COMPARISON)        \
  X(BIT_OR, "|", BIT_OR)             \
  X(BIT_XOR, "^", BIT_XOR)           \
  X(BIT_AND, "&", BIT_AND)           \
  X(ADD, "+", SUM)                   \
  X(SUBTRACT, "-", SUM)              \
  X(MULTIPLY, "*", PRODUCT)          \
  X(DIVIDE, "/", PRODUCT)            \
  X(REMAINDER, "%", PRODUCT)

#define SYMBOLS(X) PUNCTUATION(X) BINARY_OPERATORS(X) X(ASSIGN, "=") X(NOT, "!")

typedef enum TokenKind {
  TOKEN_END,
  TOKEN_NAME,
  TOKEN_NUMBER,
  TOKEN_STRING,
  TOKEN_STRAY_CHARACTER,
  TOKEN_MALFORMED_NUMBER,
  TOKEN_UNCLOSED_STRING,
  TOKEN_UNCLOSED_COMMENT,
#define X(id, ...) TOKEN_##id,
  KEYWORDS(X) SYMBOLS(X)
#undef X
      TOKEN_KIND_COUNT
} TokenKind;

typedef struct Token {
  TokenKind kind;
  uint32_t start, end; // Offsets in the source.
} Token;

// The source must be valid UTF-8 with no NUL.
Token first_token(const Source *source);
Token token_after(const Source *source, Token token);

// The text of a keyword or symbol.
const char *token_spelling(TokenKind kind);
// PRECEDENCE_NONE unless it is a binary operator.
Precedence token_precedence(TokenKind kind);
bool token_is_keyword(TokenKind kind);
bool token_reads(const Source *source, Token token, const char *text);
// How many bytes at the start of `text` form a name or keyword.
uint32_t name_size(const char *text);
