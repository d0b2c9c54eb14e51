// Parses functions and statements by recursive descent. Each function has its grammar rule above
// it. Names are resolved afterwards, because a later assignment or function can change what an
// earlier name means.
#include "interp/syntax/parser.h"

#include "interp/error.h"
#include "interp/syntax/names/assignments.h"
#include "interp/syntax/reader.h"

static void parse_statement(Reader *reader);

// block = "{" {statement} "}"
static Node *parse_block(Reader *reader) {
  uint32_t position = reader->token.start;
  expect(reader, TOKEN_OPEN_BRACE);
  descend(reader);
  int before = reader->pending.count;
  while (!accept_token(reader, TOKEN_CLOSE_BRACE)) {
    if (reader->token.kind == TOKEN_END || reader->token.kind == TOKEN_FUNCTION)
      reject_token(reader, format_text("'}' to close the '{' of line %d",
                                       source_position(reader->source, position).line));
    parse_statement(reader);
  }
  ascend(reader);
  return build(reader, NODE_BLOCK, position, reader->pending.count - before);
}

// condition = "(" expression ")"
// Pushes the expression and returns where it starts.
static uint32_t parse_condition(Reader *reader) {
  expect(reader, TOKEN_OPEN_PAREN);
  uint32_t position = reader->token.start;
  push_node(reader, parse_expression(reader));
  expect(reader, TOKEN_CLOSE_PAREN);
  return position;
}

static Node *parse_if(Reader *reader);

// else = ["else" (block | if)]
static Node *parse_else(Reader *reader) {
  if (!accept_token(reader, TOKEN_ELSE))
    return build(reader, NODE_BLOCK, reader->previous.start, 0);
  if (reader->token.kind != TOKEN_IF) return parse_block(reader);
  uint32_t position = reader->token.start;
  descend(reader);
  push_node(reader, parse_if(reader));
  ascend(reader);
  return build(reader, NODE_BLOCK, position, 1);
}

// if = "if" condition block else
static Node *parse_if(Reader *reader) {
  reader->statement = advance(reader);
  uint32_t position = parse_condition(reader);
  push_node(reader, parse_block(reader));
  push_node(reader, parse_else(reader));
  return build(reader, NODE_IF, position, 3);
}

// The condition has been pushed.
static Node *parse_loop_body(Reader *reader, uint32_t position, Node *step) {
  reader->open_loops++;
  push_node(reader, parse_block(reader));
  reader->open_loops--;
  push_node(reader, step);
  return build(reader, NODE_LOOP, position, 3);
}

// while = "while" condition block
static Node *parse_while(Reader *reader) {
  advance(reader);
  uint32_t position = parse_condition(reader);
  return parse_loop_body(reader, position, build(reader, NODE_BLOCK, position, 0));
}

// An expression that runs for its effect, up to and including `closer`.
static Node *parse_effect(Reader *reader, TokenKind closer) {
  Token first = reader->statement = reader->token;
  // `--i` would be two negations, and silently do nothing.
  if (strncmp(reader->source->text + first.start, "--", 2) == 0)
    reject_token(reader, "a statement");
  push_node(reader, parse_expression(reader));
  expect(reader, closer);
  return build(reader, NODE_EXPRESSION, first.start, 1);
}

// `for` is no keyword: `for(a, b);` is a call. A loop has a semicolon before the parenthesis
// closes, or a block after it.
static bool starts_for_loop(const Source *source, Token token) {
  if (!token_reads(source, token, "for")) return false;
  token = token_after(source, token);
  if (token.kind != TOKEN_OPEN_PAREN) return false;
  for (int open = 1; open > 0 && token.kind != TOKEN_END;) {
    token = token_after(source, token);
    if (token.kind == TOKEN_SEMICOLON) return true;
    open += (token.kind == TOKEN_OPEN_PAREN) - (token.kind == TOKEN_CLOSE_PAREN);
  }
  return token_after(source, token).kind == TOKEN_OPEN_BRACE;
}

// for = "for" "(" [expression] ";" [expression] ";" [expression] ")" block
// The first expression is pushed as a statement of its own.
static Node *parse_for(Reader *reader) {
  advance(reader);
  expect(reader, TOKEN_OPEN_PAREN);
  if (!accept_token(reader, TOKEN_SEMICOLON))
    push_node(reader, parse_effect(reader, TOKEN_SEMICOLON));

  uint32_t position = reader->token.start;
  bool has_test = reader->token.kind != TOKEN_SEMICOLON;
  push_node(reader,
            has_test ? parse_expression(reader) : build_constant(reader, position, VALUE_TRUE));
  expect(reader, TOKEN_SEMICOLON);

  uint32_t step_position = reader->token.start;
  bool has_step = !accept_token(reader, TOKEN_CLOSE_PAREN);
  if (has_step) push_node(reader, parse_effect(reader, TOKEN_CLOSE_PAREN));
  return parse_loop_body(reader, position, build(reader, NODE_BLOCK, step_position, has_step));
}

// return = "return" [expression] ";"
static Node *parse_return(Reader *reader) {
  uint32_t position = advance(reader).start;
  bool has_value = reader->token.kind != TOKEN_SEMICOLON;
  push_node(reader,
            has_value ? parse_expression(reader) : build_constant(reader, position, VALUE_NULL));
  expect(reader, TOKEN_SEMICOLON);
  return build(reader, NODE_RETURN, position, 1);
}

// jump = ("break" | "continue") ";"
static Node *parse_jump(Reader *reader, NodeKind kind) {
  uint32_t position = advance(reader).start;
  if (reader->open_loops == 0)
    note_misuse(reader, position, format_text("%s used outside of loop", node_kinds[kind].symbol));
  expect(reader, TOKEN_SEMICOLON);
  return build(reader, kind, position, 0);
}

// statement = if | while | for | return | jump | "debugger" ";" | expression ";"
// Pushes what it parses.
static void parse_statement(Reader *reader) {
  reader->statement = reader->token;
  switch (reader->token.kind) {
  case TOKEN_IF: push_node(reader, parse_if(reader)); break;
  case TOKEN_WHILE: push_node(reader, parse_while(reader)); break;
  case TOKEN_RETURN: push_node(reader, parse_return(reader)); break;
  case TOKEN_BREAK: push_node(reader, parse_jump(reader, NODE_BREAK)); break;
  case TOKEN_CONTINUE: push_node(reader, parse_jump(reader, NODE_CONTINUE)); break;
  case TOKEN_DEBUGGER:
    advance(reader);
    expect(reader, TOKEN_SEMICOLON);
    break;
  default:
    push_node(reader, starts_for_loop(reader->source, reader->token)
                          ? parse_for(reader)
                          : parse_effect(reader, TOKEN_SEMICOLON));
  }
}

// parameters = "(" [NAME {"," NAME}] ")"
static Names parse_parameters(Reader *reader) {
  Names parameters = {0};
  expect(reader, TOKEN_OPEN_PAREN);
  if (accept_token(reader, TOKEN_CLOSE_PAREN)) return parameters;
  do {
    if (parameters.count == MAX_PARAMETERS)
      reject(reader, reader->token.start,
             format_text("a function takes at most %d parameters", MAX_PARAMETERS));
    LIST_ADD(parameters, expect_name(reader, "a parameter name"));
  } while (accept_token(reader, TOKEN_COMMA));
  if (!accept_token(reader, TOKEN_CLOSE_PAREN)) reject_token(reader, "',' or ')'");
  return parameters;
}

typedef struct Definition {
  Name *name;
  uint32_t position;
  Names parameters;
  Node *body;
} Definition;

// definition = NAME parameters block
static Definition parse_definition(Reader *reader) {
  Definition definition = {.position = reader->token.start};
  definition.name = expect_name(reader, "a function name");
  definition.parameters = parse_parameters(reader);
  definition.body = parse_block(reader);
  return definition;
}

// function = "function" definition
static Definition parse_function(Reader *reader) {
  reader->statement = reader->token;
  expect(reader, TOKEN_FUNCTION);
  reader->may_inspect_frames = false;
  Definition definition = parse_definition(reader);
  reader->hidden_constants |= constant_hidden_by(definition.name->symbol);
  // Whether frames are inspected must be known before anything runs.
  if (definition.position > EAGER_SOURCE_SIZE && !reader->may_inspect_frames)
    definition.body = NULL;
  return definition;
}

static void give_body(Target *target, const Definition *definition) {
  target->body = definition->body;
  resolve_names(target, definition->parameters);
  mark_unset_reads(target);
}

static Target *make_target(Reader *reader, const Definition *definition) {
  Engine *engine = reader->engine;
  Target *target = target_new(engine, function_named(engine, definition->name->symbol));
  target->source = reader->source;
  target->position = definition->position;
  target->parameter_count = definition->parameters.count;
  target->hidden_constants = reader->hidden_constants;
  if (definition->body) give_body(target, definition);
  return target;
}

// program = function {function}
static void parse_program(Reader *reader, Targets *targets) {
  uint32_t position;
  const char *fault = find_text_fault(reader->source, &position);
  if (fault) reject(reader, position, fault);

  LIST(Definition) definitions = {0};
  reader->token = first_token(reader->source);
  do
    LIST_ADD(definitions, parse_function(reader));
  while (reader->token.kind != TOKEN_END);
  if (reader->misuse) reject(reader, reader->misuse_position, reader->misuse);

  *targets = (Targets){0};
  FOR_EACH (definition, definitions)
    LIST_ADD(*targets, make_target(reader, definition));
}

bool parse_source(Engine *engine, Source *source, Targets *targets) {
  Reader reader = {.engine = engine, .source = source, .names = dictionary_new()};
  reader.hidden_constants = constants_hidden_in(engine);
  if (setjmp(reader.on_error)) return false;
  parse_program(&reader, targets);
  return true;
}

// The text has been checked, so nothing is rejected.
void parse_again(Target *target) {
  Reader reader = {.engine = target->engine, .source = target->source, .names = dictionary_new()};
  reader.token = token_after(reader.source, (Token){.end = target->position});
  Definition definition = parse_definition(&reader);
  give_body(target, &definition);
}
