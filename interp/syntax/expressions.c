// Parses expressions by precedence climbing. Each function has its grammar rule above it.
#include "interp/engine.h"
#include "interp/syntax/reader.h"
#include "interp/values/number.h"
#include "interp/values/operations.h"

static const NodeKind binary_kinds[TOKEN_KIND_COUNT] = {
#define X(id, ...) [TOKEN_##id] = NODE_##id,
    BINARY_OPERATORS(X)
#undef X
};

// list = [expression {"," expression}]
// Pushes the items and returns their count.
static int parse_list(Reader *reader, TokenKind closer) {
  if (accept_token(reader, closer)) return 0;
  int count = 0;
  do {
    push_node(reader, parse_expression(reader));
    count++;
  } while (accept_token(reader, TOKEN_COMMA));
  if (!accept_token(reader, closer))
    reject_token(reader, format_text("',' or '%s'", token_spelling(closer)));
  return count;
}

static Node *parse_literal(Reader *reader) {
  Token token = advance(reader);
  const char *text = reader->source->text + token.start;
  size_t size = token.end - token.start;
  Value value = token.kind == TOKEN_STRING ? from_cell(intern(reader->engine, text + 1, size - 2))
                                           : parse_number(reader->engine, text, size);
  if (value == VALUE_FAILED) reject(reader, token.start, reader->engine->error.message);
  return build_constant(reader, token.start, value);
}

// primary = NAME | STRING | NUMBER | "(" expression ")" | "[" list "]" | function_expression
static Node *parse_primary(Reader *reader) {
  Token first = reader->token;
  if (first.kind == TOKEN_STRING || first.kind == TOKEN_NUMBER) return parse_literal(reader);
  if (first.kind == TOKEN_FUNCTION) return parse_function_expression(reader);
  if (accept_token(reader, TOKEN_OPEN_BRACKET))
    return build(reader, NODE_ARRAY, first.start, parse_list(reader, TOKEN_CLOSE_BRACKET));
  if (accept_token(reader, TOKEN_OPEN_PAREN)) {
    Node *inner = parse_expression(reader);
    expect(reader, TOKEN_CLOSE_PAREN);
    return inner;
  }
  Node *read = build(reader, NODE_READ_LOCAL, first.start, 0);
  read->unresolved = expect_name(reader, "an expression");
  return read;
}

// The callee and the first `passed` arguments have been pushed.
static Node *parse_arguments(Reader *reader, uint32_t position, int passed) {
  int count = passed + parse_list(reader, TOKEN_CLOSE_PAREN);
  if (count > MAX_PARAMETERS)
    reject(reader, position, format_text("a call takes at most %d arguments", MAX_PARAMETERS));
  return build(reader, NODE_CALL, position, 1 + count);
}

static Node *parse_call(Reader *reader, Node *callee) {
  uint32_t position =
      (reader->previous.kind == TOKEN_NAME ? reader->previous : reader->token).start;
  advance(reader);
  push_node(reader, callee);
  return parse_arguments(reader, position, 0);
}

static Node *build_property(Reader *reader, uint32_t position, Node *receiver, String *name) {
  push_node(reader, receiver);
  Node *node = build(reader, NODE_READ_PROPERTY, position, 1);
  node->property.name = name;
  return node;
}

Node *parse_property(Reader *reader, Node *receiver) {
  bool is_method = advance(reader).kind == TOKEN_COLON;
  String *name = expect_name(reader, is_method ? "a method name" : "a property name")->symbol;
  return build_property(reader, reader->previous.start, receiver, name);
}

// The first argument only holds a place for the receiver; see slots.c.
static Node *parse_method_call(Reader *reader, Node *receiver) {
  Node *method = parse_property(reader, receiver);
  if (!accept_token(reader, TOKEN_OPEN_PAREN)) reject_token(reader, "'(' to call the method");
  push_node(reader, method);
  push_node(reader, build_constant(reader, method->position, VALUE_NULL));
  Node *call = parse_arguments(reader, method->position, 1);
  call->call.is_method = true;
  return call;
}

static bool is_literal_name(const Node *key) {
  if (key->kind != NODE_CONSTANT || !is_string(key->constant)) return false;
  const String *text = as_string(key->constant);
  return text->size > 0 && name_size(text->bytes) == text->size;
}

static Node *parse_index(Reader *reader, Node *receiver) {
  uint32_t position = advance(reader).start;
  Node *key = parse_expression(reader);
  expect(reader, TOKEN_CLOSE_BRACKET);
  if (is_literal_name(key))
    return build_property(reader, position, receiver, as_string(key->constant));
  push_node(reader, receiver);
  push_node(reader, key);
  return build(reader, NODE_READ_INDEX, position, 2);
}

// Whether the name is a constant may show only later in the source.
static void note_assigned_name(Reader *reader, Name *name, uint32_t position) {
  if (!name->open_parameters && !name->assigned_at) name->assigned_at = position;
  if (!reader->open_functions)
    note_misuse(reader, position,
                "there are no variables outside a function; give each constant its own setting");
}

// The write takes the read's operands, and the value after them.
Node *parse_assignment(Reader *reader, Node *read) {
  bool is_parenthesized = reader->previous.kind == TOKEN_CLOSE_PAREN;
  advance(reader);
  NodeKind kind = read->kind == NODE_READ_LOCAL      ? NODE_WRITE_LOCAL
                  : read->kind == NODE_READ_PROPERTY ? NODE_WRITE_PROPERTY
                  : read->kind == NODE_READ_INDEX    ? NODE_WRITE_INDEX
                                                     : read->kind;
  if (is_parenthesized || kind == read->kind) {
    note_misuse(reader, reader->token.start, "invalid assignment target");
    return parse_expression(reader);
  }
  if (kind == NODE_WRITE_LOCAL) note_assigned_name(reader, read->unresolved, read->position);
  for (uint32_t i = 0; i < read->child_count; i++)
    push_node(reader, read->children[i]);
  push_node(reader, parse_expression(reader));
  Node *write = build(reader, kind, read->position, (int)read->child_count + 1);
  if (kind == NODE_WRITE_LOCAL) write->unresolved = read->unresolved;
  if (kind == NODE_WRITE_PROPERTY) write->property.name = read->property.name;
  return write;
}

// factor = primary {"(" list ")" | "." NAME | "[" expression "]" | ":" NAME "(" list ")"}
//          ["=" expression]
static Node *parse_factor(Reader *reader) {
  Node *node = parse_primary(reader);
  for (;;) {
    switch (reader->token.kind) {
    case TOKEN_OPEN_PAREN: node = parse_call(reader, node); break;
    case TOKEN_DOT: node = parse_property(reader, node); break;
    case TOKEN_COLON: node = parse_method_call(reader, node); break;
    case TOKEN_OPEN_BRACKET: node = parse_index(reader, node); break;
    case TOKEN_ASSIGN: return parse_assignment(reader, node);
    default: return node;
    }
  }
}

// unary = ("-" | "!") unary | factor
static Node *parse_unary(Reader *reader) {
  Token sign = reader->token;
  if (!accept_token(reader, TOKEN_SUBTRACT) && !accept_token(reader, TOKEN_NOT))
    return parse_factor(reader);
  descend(reader);
  Node *operand = parse_unary(reader);
  ascend(reader);
  NodeKind kind = sign.kind == TOKEN_NOT ? NODE_NOT : NODE_NEGATE;
  if (kind == NODE_NEGATE && operand->kind == NODE_CONSTANT && !is_string(operand->constant))
    return build_constant(reader, sign.start,
                          unary_operation(reader->engine, kind, operand->constant));
  push_node(reader, operand);
  return build(reader, kind, sign.start, 1);
}

// binary = unary {OPERATOR unary}, for the operators that bind tighter than `floor`
static Node *parse_binary(Reader *reader, Precedence floor) {
  descend(reader);
  uint32_t start = reader->token.start;
  Node *left = parse_unary(reader);
  Precedence ceiling = PRECEDENCE_UNARY;
  for (;;) {
    Precedence precedence = token_precedence(reader->token.kind);
    if (precedence <= floor || precedence > ceiling) break;
    NodeKind kind = binary_kinds[advance(reader).kind];
    push_node(reader, left);
    push_node(reader, parse_binary(reader, precedence));
    left = build(reader, kind, start, 2);
    // Comparisons do not chain.
    ceiling = precedence == PRECEDENCE_COMPARISON ? PRECEDENCE_AND : precedence;
  }
  ascend(reader);
  return left;
}

Node *parse_expression(Reader *reader) {
  return parse_binary(reader, PRECEDENCE_NONE);
}
