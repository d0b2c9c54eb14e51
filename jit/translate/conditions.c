// Conditions become jumps, not booleans. A first reading needs only test_value().
//
// The jumps reach through `&&`, `||`, `!` and the returns of an inlined predicate. So in
// `if (i >= 0 && i < n) { a[i]; }`, what both tests have shown is still known at `a[i]`. An outcome
// that the interpreter never saw becomes an exit.
#include "jit/translate/conditions.h"

#include "jit/translate/instrumentation.h"

int share_of(uint64_t part, uint64_t whole) {
  int share = whole ? (int)((double)part * CERTAIN / (double)whole) : CERTAIN / 2;
  return share < 1 ? 1 : share >= CERTAIN ? CERTAIN - 1 : share;
}

static void decide_test(Builder *b, const Test *test, Ref condition) {
  branch_unless(b, condition, test->if_false, test->share);
  jump_to(b, test->if_true);
}

// A loop ends sooner or later, so it does not speculate that it will not.
static bool has_seen(const Node *node, const Node *child, bool outcome) {
  bool is_profiled =
      child == node->children[0] && node->kind != NODE_LOOP && node->kind != NODE_NOT;
  return !is_profiled || node->state & (outcome ? SAW_TRUE : SAW_FALSE);
}

// Takes the child's value off the stack, and jumps on it.
static void test_value(Builder *b, Node *node, const Test *test) {
  if (!is_reachable(b)) return;
  begin_acting(b, node, test->node);
  require_kind(b, peek(b, 0), KIND_BOOL, OR_EXIT);
  Ref condition = as_condition(b, peek(b, 0));
  if (!has_seen(node, test->node, false)) require(b, condition, OR_EXIT);
  if (!has_seen(node, test->node, true)) require(b, negation(b, condition), OR_EXIT);
  pop(b);
  decide_test(b, test, condition);
}

static void test_child(Builder *b, Node *node, Test test);

// No path falls through.
static void test_logical(Builder *b, const Test *test) {
  Node *node = test->node;
  Label undecided = {0};
  // Only the whole has a profile, so the left half gets a guess.
  if (node->kind == NODE_AND)
    test_child(b, node,
               (Test){node->children[0], &undecided, test->if_false, (test->share + CERTAIN) / 2});
  else
    test_child(b, node, (Test){node->children[0], test->if_true, &undecided, test->share / 2});
  arrive_at(b, &undecided);
  test_child(b, node, (Test){node->children[1], test->if_true, test->if_false, test->share});
}

// Sends on the paths that have found this outcome. If the node has never seen it they must exit
// instead, and for that they need it as a value on the stack.
static void pass_outcome(Builder *b, Node *node, const Test *test, Label *arrived, bool outcome) {
  Label *onward = outcome ? test->if_true : test->if_false;
  if (has_seen(node, test->node, outcome)) return forward_paths(arrived, onward);
  arrive_at(b, arrived);
  push(b, constant_bool(b, outcome));
  test_value(b, node, test);
}

// Counts a `!` that has become jumps. The paths stay apart, so a listener changes nothing known.
static void count_on_paths(Builder *b, const Node *node, const Label *label) {
  if (!b->profile->instruments.counts_operations) return;
  for (const State *path = label->first; path; path = path->next) {
    b->state.block = path->block;
    add_to_counter(b, fixed_address(b, operation_counter(b->profile, node)), 1);
  }
  b->state.block = NO_BLOCK;
}

// Evaluates `test.node`, a child of `node` that must be a boolean. No path falls through.
static void test_child(Builder *b, Node *node, Test test) {
  if (!is_reachable(b)) return;
  Node *child = test.node;
  Label if_true = {0}, if_false = {0};
  Test inner = {child, &if_true, &if_false, test.share}, *outer = b->scope->test;
  if (child->kind == NODE_AND || child->kind == NODE_OR) {
    test_logical(b, &inner);
  } else if (child->kind == NODE_NOT && child->state == SAW_BOOL) {
    test_child(b, child, (Test){child->children[0], &if_false, &if_true, CERTAIN - test.share});
    count_on_paths(b, child, &if_true);
    count_on_paths(b, child, &if_false);
  } else {
    b->scope->test = &inner;
    translate_expression(b, child);
    b->scope->test = outer;
    test_value(b, node, &test);
  }
  pass_outcome(b, node, &test, &if_true, true);
  pass_outcome(b, node, &test, &if_false, false);
}

void translate_condition(Builder *b, Node *node, Label *if_false, int share) {
  Label if_true = {0};
  test_child(b, node, (Test){node->children[CONDITION], &if_true, if_false, share});
  arrive_at(b, &if_true);
}

// As a value. The right operand needs no jump of its own.
void translate_logical(Builder *b, Node *node) {
  Label undecided = {0}, decided = {0}, done = {0};
  bool is_and = node->kind == NODE_AND;
  test_child(b, node,
             (Test){node->children[0], is_and ? &undecided : &decided,
                    is_and ? &decided : &undecided, CERTAIN / 2});
  arrive_at(b, &undecided);
  translate_expression(b, node->children[1]);
  if (is_reachable(b)) {
    begin_acting(b, node, node->children[1]);
    require_kind(b, peek(b, 0), KIND_BOOL, OR_EXIT);
  }
  jump_to(b, &done);
  arrive_at(b, &decided);
  push(b, constant_bool(b, !is_and));
  arrive_at(b, &done);
}

bool return_logical_by_jumping(Builder *b, Node *expression) {
  const Test *result = b->scope->result;
  if (!result || (expression->kind != NODE_AND && expression->kind != NODE_OR)) return false;
  Label if_true = {0}, if_false = {0};
  test_logical(b, &(Test){expression, &if_true, &if_false, result->share});
  for (int outcome = 0; outcome < 2; outcome++) {
    arrive_at(b, outcome ? &if_true : &if_false);
    b->state.stack.count = b->scope->base;
    jump_to(b, outcome ? result->if_true : result->if_false);
  }
  return true;
}

bool return_value_by_jumping(Builder *b, Ref value) {
  if (!b->scope->result || instruction_at(b, value)->representation != BOOL) return false;
  decide_test(b, b->scope->result, value);
  return true;
}
