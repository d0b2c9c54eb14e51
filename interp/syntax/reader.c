#include "interp/syntax/reader.h"

#include "interp/engine.h"
#include "interp/error.h"
#include "interp/interrupt.h"
#include "interp/syntax/parser.h"

void reject(Reader *reader, uint32_t position, const char *message) {
  Position place = source_position(reader->source, position);
  const char *excerpt = source_excerpt(reader->source, position);
  fail(reader->engine, "Error(s) parsing script:\n-- line %d col %d: %s\n%.*s", place.line,
       place.column, message, (int)strlen(excerpt) - 1, excerpt);
  longjmp(reader->on_error, 1);
}

void reject_token(Reader *reader, const char *expected) {
  Mistake mistake = {reader->source, expected, reader->token, reader->previous, reader->statement};
  // The end of the text is shown after the last token, not on a blank line.
  uint32_t position = reader->token.kind == TOKEN_END ? reader->previous.end : reader->token.start;
  reject(reader, position, explain_mistake(&mistake));
}

void note_misuse(Reader *reader, uint32_t position, const char *message) {
  if (reader->misuse) return;
  reader->misuse = message;
  reader->misuse_position = position;
}

Token advance(Reader *reader) {
  Engine *engine = reader->engine;
  if (UNLIKELY(engine->interrupted) && engine->catcher) throw_interrupt(engine);
  reader->previous = reader->token;
  reader->token = token_after(reader->source, reader->token);
  return reader->previous;
}

bool accept_token(Reader *reader, TokenKind kind) {
  if (reader->token.kind != kind) return false;
  advance(reader);
  return true;
}

void expect(Reader *reader, TokenKind kind) {
  if (!accept_token(reader, kind)) reject_token(reader, format_text("'%s'", token_spelling(kind)));
}

static Name *find_name(Reader *reader, const char *bytes, uint32_t size) {
  String *text = string_new(bytes, size);
  const Value *known = dictionary_find(reader->names, from_cell(text));
  Name *name = known ? as_cell(*known) : name_new(intern(reader->engine, text->bytes, text->size));
  if (!known) dictionary_add(reader->names, from_cell(name->symbol), from_cell(name));
  return name;
}

// Most names were read a moment ago. A small cache finds those without making a string of the text.
Name *expect_name(Reader *reader, const char *expected) {
  if (!accept_token(reader, TOKEN_NAME)) reject_token(reader, expected);
  const char *bytes = reader->source->text + reader->previous.start;
  uint32_t size = reader->previous.end - reader->previous.start;
  Name **name =
      &reader->recent_names[((uint32_t)bytes[0] * 5 + (uint32_t)bytes[size - 1] * 3 + size) %
                            RECENT_NAMES];
  if (!*name || (*name)->symbol->size != size || memcmp((*name)->symbol->bytes, bytes, size) != 0)
    *name = find_name(reader, bytes, size);
  reader->may_inspect_frames |= (*name)->can_inspect_frames;
  return *name;
}

static void check_depth(Reader *reader, uint32_t depth, uint32_t position) {
  if (depth <= MAX_TREE_DEPTH) return;
  reject(reader, position,
         format_text("this nests deeper than the limit of %d levels, where each link in a chain "
                     "of operators or 'else if' counts; split it into several statements",
                     MAX_TREE_DEPTH));
}

void descend(Reader *reader) {
  check_depth(reader, (uint32_t)++reader->nesting, reader->token.start);
}

// Until its target is defined, a node's `index` holds the height of its subtree.
Node *build(Reader *reader, NodeKind kind, uint32_t position, int child_count) {
  Node *node = node_new(kind, position, (uint32_t)child_count);
  reader->pending.count -= child_count;
  uint32_t height = 0;
  for (int i = 0; i < child_count; i++) {
    Node *child = reader->pending.items[reader->pending.count + i];
    node->children[i] = child;
    if (child->index > height) height = child->index;
  }
  node->index = height + 1;
  check_depth(reader, node->index, position);
  return node;
}

Node *build_constant(Reader *reader, uint32_t position, Value value) {
  Node *node = build(reader, NODE_CONSTANT, position, 0);
  node->constant = keep_value(value);
  return node;
}
