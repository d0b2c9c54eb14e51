// Checks the parser's trees, written out as nested lists. A variable shows as `name@slot`, with a
// `?` where it may be unset, and a function as `&name`.
#include "interp/engine.h"
#include "interp/syntax/lexer.h"
#include "interp/values/operations.h"

#include <stdarg.h>

// cmocka has a macro named like the engine's fail(), so it comes last.
#include <cmocka.h>

static Engine *engine;

static const char *show(const Target *target, const Node *node) {
  const char *text = node_kinds[node->kind].symbol;
  switch (node->kind) {
  case NODE_CONSTANT: return string_text(as_string(display(engine, node->constant)));
  case NODE_FUNCTION: return format_text("&%s", as_function(node->constant)->name->bytes);
  case NODE_EXPRESSION: return show(target, node->children[0]);
  case NODE_READ_LOCAL:
  case NODE_READ_MAYBE_UNSET:
    return format_text("%s@%d%s", target->slot_names[node->slot]->bytes, node->slot,
                       node->kind == NODE_READ_LOCAL ? "" : "?");
  case NODE_WRITE_LOCAL:
    text = format_text("%s@%d=", target->slot_names[node->slot]->bytes, node->slot);
    break;
  case NODE_READ_PROPERTY:
  case NODE_WRITE_PROPERTY: text = format_text(".%s", node->property.name->bytes); break;
  case NODE_CALL: text = "call"; break;
  case NODE_ARRAY: text = "array"; break;
  default: break;
  }
  for (uint32_t i = 0; i < node->child_count; i++)
    text = format_text("%s%s%s", text, *text ? " " : "", show(target, node->children[i]));
  return format_text(node->kind == NODE_BLOCK ? "{%s}" : "(%s)", text);
}

static Target *parse(const char *text) {
  Targets targets;
  if (!parse_source(engine, source_new("test.sl", text, strlen(text)), &targets))
    fail_msg("%s", engine->error.message);
  return targets.items[0];
}

static Target *parse_body(const char *body) {
  return parse(format_text("function f(a, b, c) { %s }", body));
}

static void assert_tree(const char *body, const char *expected) {
  Target *target = parse_body(body);
  assert_string_equal(show(target, target->body), format_text("{%s}", expected));
}

static void each_keyword_and_symbol_is_one_token(void **state) {
  (void)state;
  for (TokenKind kind = 0; kind < TOKEN_KIND_COUNT; kind++) {
    const char *text = token_spelling(kind);
    if (!text) continue;
    Token token = first_token(source_new("test.sl", text, strlen(text)));
    assert_int_equal(token.kind, kind);
    assert_int_equal(token.end, strlen(text));
  }
}

static void operators_bind_by_precedence(void **state) {
  (void)state;
  assert_tree("1 || 2 && 3 == 4 | 5 ^ 6 & 7 << 8 + 9 * !a;",
              "(|| 1 (&& 2 (== 3 (| 4 (^ 5 (& 6 (<< 7 (+ 8 (* 9 (! a@0))))))))))");
  assert_tree("1 % 2 - 3 >> 4 & 5 ^ 6 | 7 < 8 && 9 || a;",
              "(|| (&& (< (| (^ (& (>> (- (% 1 2) 3) 4) 5) 6) 7) 8) 9) a@0)");
  assert_tree("1 - 2 - 3 / 4 / 5;", "(- (- 1 2) (/ (/ 3 4) 5))");
}

static void minus_folds_only_into_numbers(void **state) {
  (void)state;
  assert_tree("a--1; -2.5; -0.0; -a.x; -\"s\";", "(- a@0 -1) -2.5 -0.0 (- (.x a@0)) (- s)");
}

static void assignment_takes_all_it_can(void **state) {
  (void)state;
  assert_tree("2 * a = 3 + 4;", "(* 2 (a@0= (+ 3 4)))");
  assert_tree("a.x = b[1] = c;", "(.x a@0 ([] b@1 1 c@2))");
  assert_tree("a = 1 == 2 == b;", "(== (a@0= (== 1 2)) b@1)");
}

static void suffixes_follow_any_factor(void **state) {
  (void)state;
  assert_tree("a = (b).x; [1, 2][0]; (a)(b)();",
              "(a@0= (.x b@1)) ([] (array 1 2) 0) (call (call a@0 b@1))");
  assert_tree("a[\"k\"]; a[\"1\"]; a[\"k k\"];", "(.k a@0) ([] a@0 1) ([] a@0 k k)");
}

static void statements_have_fixed_shapes(void **state) {
  (void)state;
  assert_tree("debugger; return;", "(return NULL)");
  assert_tree("if (a) { 1; } else if (b) { 2; }", "(if a@0 {1} {(if b@1 {2} {})})");
  assert_tree("for (;;) { break; }", "(while true {(break)} {})");
  assert_tree("for (1; 2; 3) { 4; }", "1 (while 2 {4} {3})");
  assert_tree("for(a, (b)); for.x;", "(call &for a@0 b@1) (.x &for)");
}

static void slots_are_in_frame_order(void **state) {
  (void)state;
  assert_tree("if (a) { x = 1; } y = z = 2;", "(if a@0 {(x@5= 1)} {}) (y@3= (z@4= 2))");
  assert_tree("if (a) { x = 1; } else { x = 2; } x;", "(if a@0 {(x@3= 1)} {(x@4= 2)}) &x");
  assert_tree("for (; a; s = 1) { x = 2; } y = s;",
              "(while a@0 {(x@5= 2)} {(s@3= 1)}) (y@4= s@3?)");
  assert_tree("if (a) { } else if (x = b) { } x;", "(if a@0 {} {(if (x@3= b@1) {} {})}) &x");
  Target *twins = parse("function f(a, a) { a; }");
  assert_string_equal(show(twins, twins->body), "{a@1}");
}

static void constants_yield_to_the_programs_names(void **state) {
  (void)state;
  assert_tree("true; false; null;", "true false NULL");
  assert_tree("true = 1; true;", "(true@3= 1) true@3");
  Target *target = parse("function f() { null; } function null() { }");
  assert_string_equal(show(target, target->body), "{&null}");
  assert_tree("null;", "NULL");
  const char *text = "function null() { }";
  assert_true(engine_load(engine, source_new("test.sl", text, strlen(text)), NULL));
  assert_tree("null;", "&null");
}

// Whether `x` may be unset after the statements. The last assignment puts it in scope throughout.
static bool may_be_unset(const char *statements) {
  return parse_body(format_text("%s b(x); x = 0;", statements))->has_unset_reads;
}

static void reads_are_checked_unless_every_path_assigns(void **state) {
  (void)state;
  assert_false(may_be_unset("x = 1;"));
  assert_false(may_be_unset("if (a) { x = 1; } else if (b) { x = 2; } else { x = 3; }"));
  assert_false(may_be_unset("if (a) { return; } else { x = 1; }"));
  assert_false(may_be_unset("if (a) { x = 1; } else { return; }"));
  assert_false(may_be_unset("while (x = a) { }"));
  assert_false(may_be_unset("(x = a) || b;"));
  assert_false(may_be_unset("while (a) { if (b) { x = 1; } else { continue; } x; } x = 1;"));

  assert_true(may_be_unset(""));
  assert_true(may_be_unset("x = x + 1;"));
  assert_true(may_be_unset("if (a) { x = 1; }"));
  assert_true(may_be_unset("if (a) { y = 1; } else { x = 1; }"));
  assert_true(may_be_unset("if (a) { x = 1; return; }"));
  assert_true(may_be_unset("if (a) { x = 1; } else { x; x = 1; }"));
  assert_true(may_be_unset("while (a) { x = 1; }"));
  assert_true(may_be_unset("a && (x = b);"));
  assert_true(may_be_unset("for (; a; x) { if (b) { continue; } x = 1; } x = 1;"));
}

static void each_call_has_its_own_position(void **state) {
  (void)state;
  const char *text = "function f(a) { a.g(1)[2](3); }";
  const Node *outer = parse(text)->body->children[0]->children[0];
  const Node *index = outer->children[0];
  assert_string_equal(text + outer->position, "(3); }");
  assert_string_equal(text + index->position, "[2](3); }");
  assert_string_equal(text + index->children[0]->position, "g(1)[2](3); }");
}

static void naming_a_frame_inspector_is_noticed(void **state) {
  (void)state;
  const char *names[] = {"stacktrace", "helloEqualsWorld", "eval", "defineFunction"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    engine->inspects_frames = false;
    parse_body(format_text("a.%s; %s = 1;", names[i], names[i]));
    assert_false(engine->inspects_frames);
    parse_body(format_text("a = %s;", names[i]));
    assert_true(engine->inspects_frames);
  }
}

static int make_engine(void **state) {
  (void)state;
  engine = engine_new(DEFAULT_MAX_DEPTH);
  return 0;
}

static int free_engine(void **state) {
  (void)state;
  engine_free(engine);
  return 0;
}

static int run_all(void *context) {
  (void)context;
#define TEST(name) cmocka_unit_test_setup_teardown(name, make_engine, free_engine)
  const struct CMUnitTest tests[] = {
      TEST(each_keyword_and_symbol_is_one_token),
      TEST(operators_bind_by_precedence),
      TEST(minus_folds_only_into_numbers),
      TEST(assignment_takes_all_it_can),
      TEST(suffixes_follow_any_factor),
      TEST(statements_have_fixed_shapes),
      TEST(slots_are_in_frame_order),
      TEST(constants_yield_to_the_programs_names),
      TEST(reads_are_checked_unless_every_path_assigns),
      TEST(each_call_has_its_own_position),
      TEST(naming_a_frame_inspector_is_noticed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(void) {
  return with_guest_stack(DEFAULT_MAX_DEPTH, run_all, NULL);
}
