// What the two halves of the parser, for statements and for expressions, share: a place in the
// tokens, a way to build nodes, and a way to give up.
#pragma once

#include "interp/objects/dictionary.h"
#include "interp/syntax/mistakes.h"
#include "interp/syntax/scope.h"

#include <setjmp.h>

enum { RECENT_NAMES = 32 };

typedef struct Reader {
  Engine *engine;
  Source *source;
  Token token; // The next one to read.
  Token previous;
  Token statement;                  // The first token of the current statement or function.
  Dictionary *names;                // From a text to its Name.
  Name *recent_names[RECENT_NAMES]; // A cache in front of it.
  uint8_t hidden_literals;
  bool may_inspect_frames; // Whether the current function mentions a name that can.
  LIST(Node *) pending;    // A stack of nodes that wait for their parent.
  int nesting;
  int open_loops, open_functions;
  Definition *definition; // The innermost function or the setting that is being parsed.
  // The first error that is no syntax error, such as a `break` outside a loop. It is reported only
  // if the rest of the source parses.
  const char *misuse;
  uint32_t misuse_position;
  jmp_buf on_error;
} Reader;

// Both fail with the engine's error set, and jump to `on_error`.
_Noreturn void reject(Reader *reader, uint32_t position, const char *message);
_Noreturn void reject_token(Reader *reader, const char *expected);
void note_misuse(Reader *reader, uint32_t position, const char *message);

Token advance(Reader *reader);
bool accept_token(Reader *reader, TokenKind kind);
void expect(Reader *reader, TokenKind kind);
Name *expect_name(Reader *reader, const char *expected);

// These bracket each recursion, to bound the parser's own stack.
void descend(Reader *reader);
static inline void ascend(Reader *reader) {
  reader->nesting--;
}

static inline void push_node(Reader *reader, Node *node) {
  LIST_ADD(reader->pending, node);
}

// A node whose children are the last `child_count` nodes pushed, which it pops.
Node *build(Reader *reader, NodeKind kind, uint32_t position, int child_count);
Node *build_constant(Reader *reader, uint32_t position, Value value);

Node *parse_expression(Reader *reader);
Node *parse_function_expression(Reader *reader);
// Parses the name of a property, and builds the node that reads it.
Node *parse_property(Reader *reader, Node *receiver);
// `read` has been parsed, and the next token is "=".
Node *parse_assignment(Reader *reader, Node *read);
