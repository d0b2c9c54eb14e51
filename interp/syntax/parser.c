// Parses functions and statements by recursive descent. Each function has its grammar rule above
// it. Names are resolved afterwards, because a later assignment or function can change what an
// earlier name means.
#include "interp/syntax/parser.h"

#include "interp/constants.h"
#include "interp/engine.h"
#include "interp/syntax/reader.h"

static void parse_statement(Reader *reader);

static bool starts_named_function(const Reader *reader) {
  return reader->token.kind == TOKEN_FUNCTION &&
         token_after(reader->source, reader->token).kind != TOKEN_OPEN_PAREN;
}

// block = "{" {statement} "}"
static Node *parse_block(Reader *reader) {
  uint32_t position = reader->token.start;
  expect(reader, TOKEN_OPEN_BRACE);
  descend(reader);
  int before = reader->pending.count;
  while (!accept_token(reader, TOKEN_CLOSE_BRACE)) {
    if (reader->token.kind == TOKEN_END || starts_named_function(reader))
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
// closes, other than in a function expression, or a block after it.
static bool starts_for_loop(const Source *source, Token token) {
  if (!token_reads(source, token, "for")) return false;
  token = token_after(source, token);
  if (token.kind != TOKEN_OPEN_PAREN) return false;
  for (int open = 1, braces = 0; open > 0 && token.kind != TOKEN_END;) {
    token = token_after(source, token);
    if (token.kind == TOKEN_SEMICOLON && braces <= 0) return true;
    braces += (token.kind == TOKEN_OPEN_BRACE) - (token.kind == TOKEN_CLOSE_BRACE);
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

static void count_parameters(const Definition *definition, int change) {
  FOR_EACH (name, definition->parameters)
    (*name)->open_parameters += change;
}

// signature = parameters block
static void parse_signature(Reader *reader, Definition *definition) {
  definition->outer = reader->definition;
  definition->parameters = parse_parameters(reader);
  int open_loops = reader->open_loops;
  reader->open_loops = 0;
  reader->open_functions++;
  reader->definition = definition;
  count_parameters(definition, 1);
  definition->body = parse_block(reader);
  count_parameters(definition, -1);
  reader->definition = definition->outer;
  reader->open_functions--;
  reader->open_loops = open_loops;
}

// function_expression = "function" signature
Node *parse_function_expression(Reader *reader) {
  Token statement = reader->statement;
  Definition *definition = NEW(Definition);
  definition->position = advance(reader).start;
  definition->number = ++reader->definition->expression_count;
  if (reader->open_functions == MAX_FUNCTION_DEPTH)
    reject(reader, definition->position,
           format_text("functions nest deeper than the limit of %d", MAX_FUNCTION_DEPTH));
  parse_signature(reader, definition);
  reader->statement = statement;
  push_node(reader, definition->body);
  Node *node = build(reader, NODE_CLOSURE, definition->position, 1);
  node->definition = definition;
  return node;
}

// definition = NAME signature
static Definition *parse_definition(Reader *reader) {
  Definition *definition = NEW(Definition);
  definition->position = reader->token.start;
  Name *name = expect_name(reader, "a function name");
  if (!name->defined_at) name->defined_at = definition->position;
  definition->name = name->symbol;
  parse_signature(reader, definition);
  return definition;
}

// function = "function" definition
static Definition *parse_function(Reader *reader) {
  expect(reader, TOKEN_FUNCTION);
  reader->may_inspect_frames = false;
  Definition *definition = parse_definition(reader);
  reader->hidden_literals |= literal_hidden_by(definition->name);
  // Lazy parsing must not hide a function expression, or a name such as `stacktrace`: the engine
  // has to know of both before anything runs.
  if (definition->position > EAGER_SOURCE_SIZE && !reader->may_inspect_frames &&
      !definition->expression_count) {
    discard_tree(definition->body);
    definition->body = NULL;
  }
  return definition;
}

static bool starts_setting(const Reader *reader) {
  Token token = reader->token;
  while (token.kind == TOKEN_NAME) {
    token = token_after(reader->source, token);
    if (token.kind != TOKEN_DOT) return token.kind == TOKEN_ASSIGN;
    token = token_after(reader->source, token);
    if (token_is_keyword(token.kind)) return true; // For the message that the word is reserved.
  }
  return false;
}

static Node *parse_constant(Reader *reader, const Node *read) {
  Name *name = read->unresolved;
  if (name->is_constant)
    note_misuse(reader, read->position,
                format_text("the constant '%s' is set twice", name->symbol->bytes));
  name->is_constant = true;
  advance(reader);
  push_node(reader, parse_expression(reader));
  Node *node = build(reader, NODE_SET_CONSTANT, read->position, 1);
  node->unresolved = name;
  return node;
}

// Such as "Square$area" for `Square.area`.
static const char *name_after(const Node *read) {
  if (read->kind == NODE_READ_LOCAL) return read->unresolved->symbol->bytes;
  return format_text("%s$%s", name_after(read->children[0]), read->property.name->bytes);
}

// setting = NAME {"." NAME} "=" expression ";"
static Node *parse_setting(Reader *reader) {
  uint32_t position = reader->token.start;
  if (reader->source->is_from_string)
    note_misuse(reader, position, "only a program's file may have settings");
  Node *read = build(reader, NODE_READ_LOCAL, position, 0);
  read->unresolved = expect_name(reader, "a name");
  while (reader->token.kind == TOKEN_DOT)
    read = parse_property(reader, read);

  Definition *place = reader->definition = NEW(Definition);
  Node *write = read->child_count ? parse_assignment(reader, read) : parse_constant(reader, read);
  reader->definition = NULL;
  expect(reader, TOKEN_SEMICOLON);
  const char *name = place->expression_count ? name_after(read) : "";
  place->name = intern(reader->engine, name, strlen(name));
  const Node *value = write->children[write->child_count - 1];
  if (value->kind == NODE_CLOSURE) value->definition->name = place->name;
  push_node(reader, write);
  return build(reader, NODE_EXPRESSION, position, 1);
}

// Like note_misuse(), for those that are not found in source order.
static void note_if_first(Reader *reader, uint32_t position, const char *message) {
  if (position < reader->misuse_position) reader->misuse = NULL;
  note_misuse(reader, position, message);
}

static void check_constant(Reader *reader, const Name *name) {
  const char *text = name->symbol->bytes;
  if (name->defined_at)
    note_if_first(reader, name->defined_at,
                  format_text("'%s' is a constant, so a function cannot have that name", text));
  if (name->assigned_at)
    note_if_first(reader, name->assigned_at,
                  format_text("'%s' is a constant, and cannot be assigned; keep state that changes "
                              "in a property, as in 'State.%s = ...' after 'State = new();'",
                              text, text));
}

// Declares none unless the whole source is free of errors.
static void declare_constants(Reader *reader) {
  FOR_EACH (entry, reader->names->entries) {
    const Name *name = as_cell(entry->value);
    if (name->is_constant || find_constant(reader->engine, name->symbol))
      check_constant(reader, name);
  }
  if (reader->misuse) reject(reader, reader->misuse_position, reader->misuse);
  FOR_EACH (entry, reader->names->entries) {
    const Name *name = as_cell(entry->value);
    if (name->is_constant) declare_constant(reader->engine, name->symbol);
  }
}

static Target *make_target(Reader *reader, Function *function, Definition *definition) {
  Target *target = target_new(reader->engine, function);
  target->source = reader->source;
  target->position = definition->position;
  target->parameter_count = definition->parameters.count;
  target->hidden_literals = reader->hidden_literals;
  if (definition->body) resolve_names(target, definition);
  return target;
}

// The settings run as the statements of one function. They wait on the reader's stack.
static Target *gather_settings(Reader *reader) {
  uint32_t position = reader->pending.items[0]->position;
  Definition definition = {.position = position,
                           .body = build(reader, NODE_BLOCK, position, reader->pending.count)};
  Function *function = function_new(intern(reader->engine, SETTINGS_NAME, strlen(SETTINGS_NAME)));
  return function->target = make_target(reader, function, &definition);
}

// program = (function | setting) {function | setting}
static void parse_program(Reader *reader, Targets *targets) {
  uint32_t position;
  const char *fault = find_text_fault(reader->source, &position);
  if (fault) reject(reader, position, fault);

  // Each Definition was allocated among its nodes, which lazy parsing may have freed. Keeping a
  // copy instead lets that whole page of the heap be used again.
  LIST(Definition) definitions = {0};
  reader->token = first_token(reader->source);
  do {
    reader->statement = reader->token;
    if (starts_setting(reader))
      push_node(reader, parse_setting(reader));
    else
      LIST_ADD(definitions, *parse_function(reader));
  } while (reader->token.kind != TOKEN_END);
  declare_constants(reader);

  Engine *engine = reader->engine;
  *targets = (Targets){0};
  FOR_EACH (definition, definitions)
    LIST_ADD(*targets, make_target(reader, function_named(engine, definition->name), definition));
  if (reader->pending.count) engine->settings = gather_settings(reader);
}

bool parse_source(Engine *engine, Source *source, Targets *targets) {
  Reader reader = {.engine = engine, .source = source, .names = dictionary_new()};
  reader.hidden_literals = literals_hidden_in(engine);
  if (setjmp(reader.on_error)) return false;
  parse_program(&reader, targets);
  return true;
}

// The text has been checked, so nothing is rejected.
void parse_again(Target *target) {
  Reader reader = {.engine = target->engine, .source = target->source, .names = dictionary_new()};
  reader.token = token_after(reader.source, (Token){.end = target->position});
  resolve_names(target, parse_definition(&reader));
}
