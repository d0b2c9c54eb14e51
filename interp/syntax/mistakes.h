// Puts syntax errors into words. Nothing here decides whether a program parses.
#pragma once

#include "interp/syntax/lexer.h"

typedef struct Mistake {
  Source *source;
  const char *expected; // Such as "';'" or "an expression".
  Token found;
  Token previous;
  Token statement; // The first token of the statement or function.
} Mistake;

// What was expected and found and, for a habit from another language, what to write instead.
const char *explain_mistake(const Mistake *mistake);

// Why the source is not text that the lexer can read, and where; or NULL.
const char *find_text_fault(const Source *source, uint32_t *position);
