"""How closures and methods are split, inlined and compiled, and how the tools name them."""

import re
import tempfile
import unittest
from pathlib import Path

import harness

HELPERS = """\
function times(count, action) { for (i = 0; i < count; i = i + 1) { action(i); } }
function each(items, action) { times(length(items), function (i) { action(items[i]); }); }
function sum(items, term) { s = 0; each(items, function (x) { s = s + term(x); }); return s; }
"""
NESTED = HELPERS + """\
function grid(rows) {
  return sum(rows, function (row) { return sum(row, function (x) { return x * x; }); });
}
function main() {
  total = 0;
  rows = [[1, 2], [3, 4]];
  for (i = 0; i < 50000; i = i + 1) { total = total + grid(rows); }
}
"""
SHAPES = """\
SCALE = 3;
Shape = new();
Shape.create = function (class, side) { self = new(class); self.side = side; return self; };
Square = new(Shape);
Square.area = function (self) { return self.side * SCALE; };
function measure(shape) { return shape:area(); }
function main() {
  square = Square:create(2);
  for (i = 0; i < 5000; i = i + 1) { measure(square); }
}
"""
FUNCTIONS_ONLY = ["--jit=quick", "--compile-threshold=100", "--osr-threshold=1000000000"]


def run(source, *flags):
    result = harness.run_source(source, *flags)
    assert result.returncode == 0, result.stderr
    return re.sub(" +", " ", result.stderr).replace("[trifle] ", "")


def last_graph(source, function, *flags):
    trace = run(source, "--dump=graph", f"--trace-only={function}", *flags)
    assert "dump graph" in trace
    return trace.split("dump graph")[-1]


class Closures(unittest.TestCase):
    def test_helpers_within_helpers_are_no_recursion_and_leave_nothing(self):
        tree = run(NESTED, "--trace-call-tree", "--trace-only=main").split("opt call tree")[-1]
        layers = ["sum", "each", "times", "each$1", "sum$1"]
        self.assertEqual(re.findall(r"^call (\S+)", tree, re.MULTILINE),
                         ["grid", *layers, "grid$1", *layers, "grid$1$1"])
        self.assertNotRegex(last_graph(NESTED, "main"), "= (allocate|call) ")

    def test_every_policy_can_inline_a_closure(self):
        for policy in ["default", "truffle", "graal", "hotspot", "v8"]:
            with self.subTest(policy):
                trace = run(NESTED, "--trace-inlining", f"--inline={policy}")
                self.assertIn("inline success grid$1$1 ", trace)

    def test_a_thousand_closures_of_one_expression_are_one_callee(self):
        source = """function adder(n) { return function (x) { return x + n; }; }
                    function main() { for (i = 0; i < 1000; i = i + 1) { adder(i)(1); } }"""
        states = re.findall(r"\|To Call\((.*?)\)", run(source, "--jit=off", "--trace-rewrites"))
        self.assertEqual(states, ["direct adder", "direct adder$1"])

    def test_only_a_variable_that_is_assigned_after_its_capture_has_a_box(self):
        source = """function make(a, b) { c = a; f = function () { return a + b + c; }; b = 1; }
                    function main() { for (i = 0; i < 200; i = i + 1) { make(1, 2); } }"""
        tree = run(source, "--trace-ast", *FUNCTIONS_ONLY)
        self.assertEqual(re.findall(r"WriteLocal (\w+)\n.*NewBox", tree), ["b"])

    def test_a_recursion_that_wraps_its_closure_is_not_cloned_at_each_level(self):
        source = """function down(n, then) {
                      if (n == 0) { return then(0); }
                      return down(n - 1, function (x) { return then(x + 1); });
                    }
                    function main() { down(500, function (x) { return x; }); }"""
        self.assertEqual(run(source, "--jit=off", "--trace-splitting").count("split down"), 1)


class Methods(unittest.TestCase):
    def test_a_call_is_one_shape_check_and_a_constant_is_folded(self):
        graph = last_graph(SHAPES, "measure", *FUNCTIONS_ONLY)
        self.assertEqual(re.findall(r"= (load\S*|call)", graph), ["load-32", "load"])

    def test_a_shared_constructor_allocates_nothing_where_its_class_is_known(self):
        source = """Base = new();
                    Base.create = function (class, n) { o = new(class); o.n = n; return o; };
                    Base.get = function (self) { return self.n; };
                    Last = new(Base);
                    function use(class, n) { return class:create(n):get(); }
                    function hot(n) { return use(Last, n); }
                    function main() {
                      for (i = 0; i < 12; i = i + 1) { use(new(Base), i); }
                      for (i = 0; i < 5000; i = i + 1) { hot(i); }
                    }"""
        graph = last_graph(source, "hot", "--no-split", *FUNCTIONS_ONLY)
        self.assertNotRegex(graph, "= (allocate|call) ")


class Names(unittest.TestCase):
    def test_an_override_names_a_function_expression(self):
        for site in ["Square$area", "measure:Square$area", "6:40"]:
            with self.subTest(site):
                trace = run(SHAPES, "--trace-inlining", f"--never-inline={site}", *FUNCTIONS_ONLY)
                self.assertIn("inline failed Square$area ", trace)

    def test_a_decisions_file_names_one(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "decisions")
            run(SHAPES, f"--save-decisions={path}", *FUNCTIONS_ONLY)
            stale = "function Shape$create\n  inline Square$aera 3:1\n"
            path.write_text(path.read_text().replace("inline Square$", "refuse Square$") + stale)
            trace = run(SHAPES, f"--decisions={path}", "--trace-inlining", *FUNCTIONS_ONLY)
        self.assertIn("inline failed Square$area ", trace)
        self.assertEqual(re.findall("entry ignored: (.*)", trace),
                         ["there is no function 'Square$aera'"])

    def test_a_policy_may_have_settings_and_sees_the_name(self):
        with tempfile.TemporaryDirectory() as folder:
            policy = Path(folder, "policy.sl")
            policy.write_text("""REFUSE = function (call) { return "not " + call.callee; };
                                 function decide(call, p) { return REFUSE(call); }""")
            trace = run(SHAPES, f"--inline={policy}", "--trace-inlining", *FUNCTIONS_ONLY)
        self.assertIn("not Square$area", trace)

    def test_the_report_lists_them(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "p.sl").write_text(SHAPES)
            harness.run("report", "p.sl", "-o", "page.html", cwd=folder)
            page = Path(folder, "page.html").read_text()
        self.assertRegex(page, r'"name": ?"Square\$area", ?"line": ?5')


if __name__ == "__main__":
    unittest.main()
