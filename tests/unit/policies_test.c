// Each policy on call trees that are small enough to work out by hand.
//
// A test lists functions with their sizes in nodes and their bodies, which are padded to those
// sizes. main() calls root(i) for i from 0 to 999, and then root is planned.
#include "jit/trial.h"
#include "profile/inlining_options.h"
#include "profile/policies/arguments.h"
#include "profile/policies/priority_queue.h"
#include "profile/policies/properties.h"
#include "profile/profile.h"
#include "tests/unit/runtime_support.h"

typedef struct Definition {
  const char *name;
  int size;
  const char *body;
} Definition;

static Target *target_named(const char *name) {
  return find_function(engine, intern(engine, name, strlen(name)))->target;
}

static void run_padded(const Definition *definitions, const int *padding) {
  const char *text = "function main() { for (i = 0; i < 1000; i = i + 1) { root(i); } }";
  for (int i = 0; definitions[i].name; i++) {
    text = format_text("%s\nfunction %s(i) { ", text, definitions[i].name);
    for (int node = 0; node < padding[i]; node++)
      text = format_text("%s0;", text);
    text = format_text("%s %s }", text, definitions[i].body);
  }
  assert_int_equal(engine_run(engine, source_new("test.sl", text, strlen(text))), 0);
}

static void run_program(const Definition *definitions) {
  int padding[10] = {0};
  run_padded(definitions, padding);
  for (int i = 0; definitions[i].name; i++) {
    padding[i] = definitions[i].size - node_size(target_named(definitions[i].name)->body);
    assert_true(padding[i] >= 0);
  }
  run_padded(definitions, padding);
}

#define PROGRAM(...) run_program((Definition[]){__VA_ARGS__, {0}})

// An inlined call shows as "callee(its own calls)", any other as "callee[reason]".
static const char *outline(const Call *caller) {
  const char *text = "";
  FOR_EACH (child, caller->children) {
    const Call *call = *child;
    const char *name = call->target ? target_name(call->target) : "?";
    text = call->fate == FATE_INLINED ? format_text("%s %s(%s)", text, name, outline(call))
                                      : format_text("%s %s[%s]", text, name, call->reason);
  }
  return text + (*text == ' ');
}

static Inlining *policy(const char *text) {
  const char *error = NULL;
  Inlining *inlining = inlining_new(text, &error);
  assert_null(error);
  return inlining;
}

static int trial_count;

static TrialResult count_trial(const Plan *plan, const Call *watched) {
  trial_count++;
  return try_plan(plan, watched);
}

// As in a run that has compiled this many nodes.
static Plan *plan_after(const Inlining *inlining, double compiled_nodes) {
  engine->profile = &(Profile){.backend = &(Backend){.try_plan = count_trial}};
  Plan *plan = plan_inlining(inlining, target_named("root"), NULL, compiled_nodes);
  engine->profile = NULL;
  return plan;
}

static Plan *plan_root(const Inlining *inlining) {
  return plan_after(inlining, 0);
}

#define EXPECT(text, expected) assert_string_equal(outline(plan_root(policy(text))->root), expected)

// Makes a function look compiled, with this many nodes in its plan.
static void pretend_compiled(const char *name, int size) {
  Unit *unit = target_named(name)->unit = NEW(Unit);
  unit->compilation = NEW(Compilation);
  unit->compilation->plan = NEW(Plan);
  unit->compilation->plan->size = size;
}

TEST(the_planner_describes_calls_that_ran) {
  PROGRAM(
      {"root", 40, "if (i < 0) { a(i); } if (i < 100) { for (j = 0; j < 5; j = j + 1) { a(1); } }"},
      {"a", 20, "abs(i); b(i); b(i);"}, {"b", 5, ""});
  Plan *plan = plan_root(policy("truffle"));
  assert_string_equal(outline(plan->root), "a(b() b())");
  assert_int_equal(plan->size, 70);
  const Call *a = plan->root->children.items[0], *b = a->children.items[0];
  assert_int_equal(a->count, 500);
  assert_int_equal(count_arguments(plan, a, TRAIT_CONSTANT), 1);
  assert_float_equal(b->local_frequency, 1, 1e-6);
  assert_float_equal(b->frequency, 0.5, 1e-6);
  assert_int_equal(b->loop_depth, 1);
  assert_int_equal(b->depth, 2);

  Plan *loop =
      plan_inlining(policy("none"), plan->root->target, a->site->parent->parent->parent, 0);
  assert_string_equal(outline(loop->root), "a[inlining is off]");
  assert_float_equal(loop->root->children.items[0]->frequency, 1, 1e-6);
}

static PropertyValue seen(const Call *call, const char *name) {
  int index = 0;
  while (strcmp(call_properties[index].name, name) != 0)
    assert_true(++index < call_property_count);
  return call->seen[index];
}

TEST(properties_are_recorded_as_they_were_at_the_decision) {
  PROGRAM({"root", 20, "a(i); b(i);"}, {"a", 30, ""}, {"b", 20, ""});
  Inlining *inlining = policy("truffle");
  assert_null(plan_root(inlining)->root->children.items[0]->seen);
  inlining->records_properties = true;
  Call **calls = plan_root(inlining)->root->children.items;
  assert_string_equal(seen(calls[0], "callee").text, "a");
  assert_int_equal(seen(calls[0], "used").number, 20);
  assert_int_equal(seen(calls[1], "used").number, 0);
}

static int trials_for(const char *answer) {
  char path[] = "/tmp/trifle-policy-XXXXXX.sl";
  FILE *file = fdopen(mkstemps(path, strlen(".sl")), "w");
  fprintf(file, "function decide(c) { return \"\" + %s; }", answer);
  fclose(file);
  const Inlining *inlining = policy(path);
  remove(path);
  trial_count = 0;
  assert_null(plan_root(inlining)->error);
  return trial_count;
}

TEST(trials_run_only_when_asked_for_and_only_once) {
  PROGRAM({"root", 20, "a(i); b(i);"}, {"a", 30, ""}, {"b", 20, ""});
  assert_int_equal(trials_for("c.freshArguments + c.children"), 0);
  // The plan as it stands; and each callee, alone and in the plan.
  assert_int_equal(trials_for("c.saved + c.savedChecks + c.argumentKinds"), 5);
}

TEST(a_site_with_too_many_callees_is_indirect) {
  PROGRAM({"root", 30, "[a, b, c, d, e, f, g, h, j][i % 9](i);"}, {"a", 1, ""}, {"b", 1, ""},
          {"c", 1, ""}, {"d", 1, ""}, {"e", 1, ""}, {"f", 1, ""}, {"g", 1, ""}, {"h", 1, ""},
          {"j", 1, ""});
  EXPECT("truffle", "?[indirect call]");
  Plan *plan = plan_after(policy("none"), 0);
  Call *indirect = plan->root->children.items[0];
  assert_false(plan_expand(plan, indirect));
  assert_false(plan_accept(plan, indirect, "a careless policy"));
  plan_refuse_by(plan, indirect, "a careless policy", 0, 1);
  plan_find_calls(plan, indirect);
  assert_true(indirect->margin.needed == 0);
  assert_int_equal(total_overheads(call_savings(plan, indirect)->removed), 0);
  assert_false(returns_fresh(plan, indirect));
  assert_string_equal(outline(plan->root), "?[indirect call]");
}

TEST(truffle_ranks_by_frequency_over_deep_size) {
  // Scores: a 1/60, b 1/50, c 0.1/8. After b the total is 70; a would make it 130, c makes it 78.
  PROGRAM({"root", 20, "a(i); b(i); if (i < 100) { c(i); }"}, {"a", 20, "d(i);"}, {"b", 50, ""},
          {"c", 8, ""}, {"d", 40, ""});
  EXPECT("truffle:max-caller-size=129", "a[totalNodeCount > 129] b() c()");
  EXPECT("truffle:max-caller-size=130", "a(d()) b() c[totalNodeCount > 130]");
  EXPECT("truffle:max-path=2", "a(d[not explored]) b() c()");
}

TEST(truffle_counts_copies_and_refuses_recursion) {
  PROGRAM({"root", 20, "a(i); a(i); a(i); if (i > 900) { root(0); }"}, {"a", 50, ""});
  const char *copies = "a[deepNodeCount * callSites  > 149]";
  EXPECT("truffle:max-caller-size=149",
         format_text("%s %s %s root[recursion]", copies, copies, copies));
  EXPECT("truffle:max-caller-size=150", "a() a() a[totalNodeCount > 150] root[recursion]");
}

#define GRAAL "graal:size-factor=1"

TEST(graal_stops_at_the_first_call_that_does_not_fit) {
  PROGRAM({"root", 20, "a(i); if (i < 500) { b(i); } if (i < 100) { c(i); }"}, {"a", 30, ""},
          {"b", 100, ""}, {"c", 5, ""});
  EXPECT(GRAAL ",InliningInliningBudget=149",
         "a() b[Expanded: inlining budget] c[Expanded: inlining budget]");
  EXPECT(GRAAL ",InliningInliningBudget=150", "a() b() c[Expanded: inlining budget]");
  EXPECT(GRAAL ",InliningExpansionBudget=50",
         "a() b[Cutoff: expansion budget] c[Cutoff: expansion budget]");
  EXPECT(GRAAL ",InliningExpansionBudget=51", "a() b() c[Cutoff: expansion budget]");
  EXPECT(GRAAL ",InliningExpansionBudget=50,trivial-size=5", "a() b[Cutoff: expansion budget] c()");
}

TEST(graal_refuses_what_would_leave_more_calls) {
  // With both calls of b cut off, a saves one call and exposes two.
  PROGRAM({"root", 10, "a(i);"}, {"a", 10, "b(i); b(i);"}, {"b", 10, ""});
  EXPECT(GRAAL ",InliningExpansionBudget=20", "a[Expanded: would add calls]");
  EXPECT(GRAAL ",InliningExpansionBudget=30", "a(b() b[Cutoff: expansion budget])");
}

TEST(each_model_has_its_own_depth_of_recursion) {
  PROGRAM({"root", 20, "if (i % 8 > 0) { root(i - 1); }"});
  EXPECT("graal", "root(root(root[Cutoff: recursion]))");
  EXPECT("hotspot", "root(root[recursive inlining is too deep])");
  EXPECT("v8", "root[because of recursive inlining]");
  EXPECT("default:max-recursion=1,budget=100,min-frequency=0", "root(root[recursion too deep])");
}

static const char *outline_after(const char *text, double compiled_nodes) {
  return outline(plan_after(policy(text), compiled_nodes)->root);
}

#define WEIGHING "default:min-benefit=0.02,ramp=1000,fresh-bonus=1,closure-bonus=3"

TEST(default_asks_for_more_benefit_as_the_run_compiles_more) {
  PROGRAM({"root", 20, "a(i); b(i);"}, {"a", 50, ""}, {"b", 100, ""});
  assert_string_equal(outline_after(WEIGHING, 500), "a() b()");
  assert_string_equal(outline_after(WEIGHING, 600), "a() b[too little benefit]");
  assert_string_equal(outline_after(WEIGHING, 9000), "a() b[too little benefit]");
  assert_float_equal(plan_after(policy(WEIGHING), 800)->root->children.items[1]->margin.needed,
                     0.0125, 1e-6);
  pretend_compiled("a", 200);
  assert_string_equal(outline_after(WEIGHING, 500), "a[too little benefit] b()");
}

TEST(default_counts_allocations_closures_and_trials_as_benefit) {
  PROGRAM({"root", 30, "a(new()); b(i); c(a); d(true);"}, {"a", 100, ""}, {"b", 100, "return [i];"},
          {"c", 200, ""}, {"d", 100, "if (i) { 0; }"});
  assert_string_equal(outline_after(WEIGHING, 1000), "a() b() c() d[too little benefit]");
  assert_string_equal(outline_after(WEIGHING ",saved-bonus=1", 1000), "a() b() c() d()");
  assert_null(strstr(outline_after(WEIGHING ",fresh-bonus=0,closure-bonus=0", 1000), "()"));
}

#define HOTSPOT "hotspot:size-factor=1"

TEST(hotspot_limits_size_by_heat) {
  PROGRAM({"root", 40,
           "if (i < 250) { a(i); b(i); } if (i < 249) { c(i); d(i); } if (i < 8) { d(i); e(i); }"},
          {"a", 326, ""}, {"b", 325, ""}, {"c", 36, ""}, {"d", 35, ""}, {"e", 6, ""});
  EXPECT(HOTSPOT, "a[hot method too big] b() c[too big] d() d[low call site frequency] e()");
  pretend_compiled("b", 2501);
  pretend_compiled("c", 626);
  pretend_compiled("d", 625);
  EXPECT(HOTSPOT ",code-factor=1",
         "a[hot method too big] b[already compiled into a big method] "
         "c[already compiled into a medium method] d() d[low call site frequency] e()");
}

TEST(hotspot_goes_depth_first) {
  // The cold a comes first, and with b it takes the caller to 60 bytes.
  PROGRAM({"root", 20, "if (i < 100) { a(i); } c(i);"}, {"a", 10, "b(i);"}, {"b", 30, ""},
          {"c", 10, ""});
  EXPECT(HOTSPOT ",DesiredMethodLimit=70", "a(b()) c[size > DesiredMethodLimit]");
  EXPECT(HOTSPOT ",DesiredMethodLimit=71", "a(b()) c()");
  EXPECT(HOTSPOT ",MaxInlineLevel=0", "a(b[inlining too deep]) c()");
}

TEST(hotspot_takes_accessors_at_any_depth) {
  PROGRAM({"root", 20, "o = new(); o.x = 1; a(o);"}, {"a", 10, "get(i);"},
          {"get", 3, "return i.x;"});
  EXPECT(HOTSPOT ",MaxInlineLevel=0", "a(get())");
}

TEST(hotspot_needs_two_callees_or_a_dominant_one) {
  PROGRAM(
      {"root", 50, "[a, b][i % 2](i); f = a; if (i < 50) { f = b; } if (i > 949) { f = c; } f(i);"},
      {"a", 5, ""}, {"b", 5, ""}, {"c", 5, ""});
  EXPECT(HOTSPOT, "a() b() b[virtual call] a() c[virtual call]");
}

#define V8 "v8:size-factor=1"

TEST(v8_spends_its_budget_on_the_most_frequent) {
  // The small e goes in at once: 27. Then b: 427. Then a needs 427 + 1.2 * 412 = 921.
  PROGRAM(
      {"root", 50,
       "if (i < 900) { a(i); } b(i); if (i < 150) { c(i); } d(i); e(i); if (i < 149) { e(i); }"},
      {"a", 412, ""}, {"b", 400, ""}, {"c", 100, ""}, {"d", 461, ""}, {"e", 27, ""});
  const char *rest = "d[exceeds bytecode limit] e() e[frequency too low]";
  EXPECT(V8, format_text("a[cumulative budget used up] b() c() %s", rest));
  EXPECT(V8 ",max-inlined-bytecode-size-cumulative=921",
         format_text("a() b() c[cumulative budget used up] %s", rest));
}

TEST(v8_takes_a_site_whole_and_the_later_of_equals) {
  PROGRAM({"root", 20, "c(i); [a, b][i % 2](i);"}, {"a", 10, ""}, {"b", 40, ""}, {"c", 50, ""});
  EXPECT(V8 ",max-inlined-bytecode-size-cumulative=60", "c[cumulative budget used up] a() b()");
  pretend_compiled("b", 41);
  EXPECT(V8 ",max-inlined-bytecode-size-cumulative=60",
         "c() a[cumulative budget used up] b[cumulative budget used up]");
}

TEST(v8_holds_small_callees_only_to_the_absolute_budget) {
  PROGRAM({"root", 20, "a(i); a(i); a(i);"}, {"a", 20, ""});
  EXPECT(V8 ",max-inlined-bytecode-size-cumulative=0,max-inlined-bytecode-size-absolute=40",
         "a() a() a[absolute budget used up]");
}

static void check_plan(const Call *caller, int *size) {
  *size += caller->size;
  assert_true(caller->is_expanded && caller->depth <= MAX_PLAN_DEPTH);
  FOR_EACH (call, caller->children) {
    assert_int_not_equal((*call)->fate, FATE_UNDECIDED);
    assert_non_null((*call)->reason);
    if ((*call)->fate == FATE_INLINED) check_plan(*call, size);
  }
}

TEST(extreme_parameters_stay_within_the_caps) {
  PROGRAM({"root", 20, "a(i % 4);"}, {"a", 30, "if (i > 0) { b(i - 1); a(i - 1); b(i - 1); }"},
          {"b", 30, "if (i > 0) { a(i - 1); b(i - 1); a(i - 1); }"});
  for (const Policy *const *builtin = builtin_policies; *builtin; builtin++) {
    for (int round = 0; round < 40; round++) {
      Inlining *inlining = policy((*builtin)->name);
      for (int i = 0; i < (*builtin)->parameter_count; i++)
        if (random_below(4)) inlining->values[i] = random_below(3) ? MAX_PARAMETER_VALUE : 0;
      Plan *plan = plan_root(inlining);
      int size = 0;
      check_plan(plan->root, &size);
      assert_int_equal(size, plan->size);
      assert_true(size <= MAX_PLAN_SIZE);
    }
  }
  Plan *greedy = plan_root(policy(HOTSPOT ",MaxRecursiveInlineLevel=1e9,MaxInlineLevel=1e9"));
  assert_non_null(strstr(outline(greedy->root), "[hard cap of 100 levels]"));
  assert_non_null(strstr(outline(greedy->root), "[hard cap of 6000 nodes]"));
}

TEST(overrides_win_under_every_policy) {
  PROGRAM({"root", 20, "if (i < 1) { a(i); } b(i);"}, {"a", 900, "b(i);"}, {"b", 3, ""});
  for (const Policy *const *builtin = builtin_policies; *builtin; builtin++) {
    const char *error;
    Inlining *inlining = policy((*builtin)->name);
    LIST_ADD(inlining->overrides, override_new("a", true, &error));
    LIST_ADD(inlining->overrides, override_new("b", true, &error));
    LIST_ADD(inlining->overrides, override_new("root:b", false, &error));
    assert_string_equal(outline(plan_root(inlining)->root), "a(b()) b[forbidden]");
  }
}

TEST(the_queue_gives_priorities_in_falling_order) {
  PriorityQueue queue = {0};
  Call *calls = NEW_ARRAY(Call, 500);
  for (int i = 0; i < 500; i++) {
    calls[i].frequency = random_below(50);
    priority_queue_add(&queue, &calls[i], calls[i].frequency);
  }
  const Call *last = priority_queue_take(&queue);
  for (int i = 1; i < 500; i++) {
    const Call *next = priority_queue_take(&queue);
    assert_true(next->frequency < last->frequency ||
                (next->frequency == last->frequency && next > last));
    last = next;
  }
  assert_null(priority_queue_take(&queue));
}

RUN_TESTS(WITH_ENGINE(the_planner_describes_calls_that_ran),
          WITH_ENGINE(properties_are_recorded_as_they_were_at_the_decision),
          WITH_ENGINE(trials_run_only_when_asked_for_and_only_once),
          WITH_ENGINE(a_site_with_too_many_callees_is_indirect),
          WITH_ENGINE(truffle_ranks_by_frequency_over_deep_size),
          WITH_ENGINE(truffle_counts_copies_and_refuses_recursion),
          WITH_ENGINE(graal_stops_at_the_first_call_that_does_not_fit),
          WITH_ENGINE(graal_refuses_what_would_leave_more_calls),
          WITH_ENGINE(each_model_has_its_own_depth_of_recursion),
          WITH_ENGINE(default_asks_for_more_benefit_as_the_run_compiles_more),
          WITH_ENGINE(default_counts_allocations_closures_and_trials_as_benefit),
          WITH_ENGINE(hotspot_limits_size_by_heat), WITH_ENGINE(hotspot_goes_depth_first),
          WITH_ENGINE(hotspot_takes_accessors_at_any_depth),
          WITH_ENGINE(hotspot_needs_two_callees_or_a_dominant_one),
          WITH_ENGINE(v8_spends_its_budget_on_the_most_frequent),
          WITH_ENGINE(v8_takes_a_site_whole_and_the_later_of_equals),
          WITH_ENGINE(v8_holds_small_callees_only_to_the_absolute_budget),
          WITH_ENGINE(extreme_parameters_stay_within_the_caps),
          WITH_ENGINE(overrides_win_under_every_policy),
          WITH_ENGINE(the_queue_gives_priorities_in_falling_order))
