"""When code moves from one tier to the next."""

import itertools
import json
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, if_gcc, needs_gcc, run, run_with_events

CALLS = """function f(x) { return x + 1; }
    function main() { for (i = 0; i < 20000; i = i + 1) { f(i); } }"""
NO_LOOPS = "--osr-threshold=1000000000"


def events_of(source, name, *flags):
    result = run_with_events("--trace-compilation-details", "--trace-deopt", "--profile-calls",
                             *flags, "-", stdin=source)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return [event for event in result.events if event["event"] == name]


class Thresholds(unittest.TestCase):
    def test_a_function_is_interpreted_exactly_as_often_as_asked(self):
        for threshold in [1, 2, 30, 1000, 2049, 10000]:
            with self.subTest(threshold):
                rows = events_of(CALLS, "calls", NO_LOOPS,
                                 f"--compile-threshold={threshold}")
                self.assertEqual(rows[0]["interpreted"], threshold)

    def test_a_loop_is_interpreted_exactly_as_long_as_asked(self):
        for threshold in [1, 30, 2049, 10000]:
            with self.subTest(threshold):
                rows = events_of(CALLS, "calls", "--compile-threshold=1000000",
                                 f"--osr-threshold={threshold}")
                self.assertEqual(rows[0]["interpreted"], threshold)

    def test_gcc_is_asked_at_its_threshold(self):
        for jit in [*if_gcc("--jit=gcc"), "--jit=sim"]:
            for threshold in [1, 777, 5000]:
                with self.subTest(jit=jit, threshold=threshold):
                    [queued] = events_of(CALLS, "opt queued", jit, NO_LOOPS,
                                         "--compile-threshold=1000", f"--gcc-threshold={threshold}")
                    self.assertEqual(queued["heat"], threshold)

    def test_gcc_is_not_started_in_a_short_run(self):
        flags = ["--jit=sim", "--gcc-threshold=1", "--compiler-speed=1000000"]
        self.assertTrue(events_of(CALLS, "opt queued", *flags))
        self.assertEqual(events_of(CALLS, "opt sent", *flags), [])
        self.assertTrue(events_of(CALLS, "opt sent", *flags, "--call-cost=100000", "--inline=none"))

    def test_by_default_a_plan_waits_until_it_is_worth_its_cost(self):
        def calls_before_compiling(branch_count, *flags):
            """Each call runs one short branch, so more of them make only the plan larger."""
            def branches(low, high):
                if high - low == 1:
                    return f"return x * {low} + 1;"
                middle = (low + high) // 2
                return (f"if (x < {middle}) {{ {branches(low, middle)} }}"
                        f"else {{ {branches(middle, high)} }}")

            source = f"""function f(x) {{ {branches(0, branch_count)} }}
                function main() {{
                  for (i = 0; i < 90000; i = i + 1) {{ f(i % {branch_count}); }}
                }}"""
            [start] = events_of(source, "opt start", "--jit=quick", NO_LOOPS, *flags)
            return start["calls"]

        self.assertGreater(calls_before_compiling(256), 10 * calls_before_compiling(2))
        self.assertEqual(calls_before_compiling(256, "--compile-threshold=1000"), 1000)

    def test_only_compiled_callers_enter_the_code_of_a_trivial_function(self):
        # The loop gets compiled, and the recursion is too short to be.
        source = """function f(x) { return x + 1; }
            function few(n) { if (n > 0) { f(n); few(n - 1); } }
            function main() { for (i = 0; i < 20000; i = i + 1) { f(i); } few(COUNT); }"""

        def calls(count, *flags):
            rows = events_of(source.replace("COUNT", str(count)), "calls", "--inline=none", *flags)
            return next(row for row in rows if row["function"] == "f")

        for jit in ["--jit=quick", "--jit=sim"]:
            with self.subTest(jit):
                self.assertEqual(calls(0, jit, NO_LOOPS)["interpreted"], 20000)
                self.assertLess(calls(0, jit)["interpreted"], 10000)
                self.assertEqual(calls(50, jit)["interpreted"], calls(0, jit)["interpreted"] + 50)

    def test_a_short_loop_is_compiled_only_with_its_function(self):
        def compiled(length, calls):
            source = f"""function f() {{ for (i = 0; i < {length}; i = i + 1) {{ x = i * i; }} }}
                function main() {{ {"f(); " * calls} }}"""
            return [event["loop"] for event in events_of(source, "opt done")]

        self.assertEqual(compiled(50, 500), [False])
        self.assertEqual(compiled(25000, 1), [True])

    def test_functions_that_outgrow_the_cache_are_compiled_sooner(self):
        body = "x = x + 1; " * 100
        names = [f"f{number}" for number in range(200)]
        source = "".join(f"function {name}(x) {{ {body} return x; }}" for name in names)
        calls = "".join(f"{name}(i);" for name in names)
        source += f"function main() {{ for (i = 0; i < 1500; i = i + 1) {{ {calls} }} }}"
        for flags, last in [([], 250), (["--compile-threshold=1000"], 1000)]:
            rows = events_of(source, "calls", "--jit=quick", NO_LOOPS, *flags)
            counts = {row["function"]: row["interpreted"] for row in rows}
            self.assertEqual((counts["f0"], counts["f199"]), (1000, last))

    def test_a_function_that_keeps_changing_is_compiled_in_the_end(self):
        # Each addition meets a float in its turn, long after the one before.
        additions = "".join(f"x = a[{n}] + 1; " for n in range(130))
        source = f"""
            function f(a) {{ {additions} }}
            function main() {{
              a = newArray(131, 0);
              for (i = 0; i < 13100; i = i + 1) {{
                if (i % 100 == 99) {{ a[i / 100] = 0.5; }}
                f(a);
              }}
            }}"""
        flags = ["--jit=quick", "--compile-threshold=10", NO_LOOPS]
        done, invalidated = (events_of(source, name, *flags)
                             for name in ["opt done", "opt invalidated"])
        self.assertEqual(len(done), len(invalidated) + 1)


class Takeover(unittest.TestCase):
    @needs_gcc
    def test_a_running_loop_moves_to_the_code_of_gcc(self):
        # The one call of `sum` that is compiled starts in quick code, and is left from GCC's.
        source = """
            function sum(n, last) {
              s = 0;
              for (i = 1; i <= n; i = i + 1) { s = s + [i, last][i / 5000]; }
              return s;
            }
            function main() { sum(3, 0); if (sum(5000, 0.5) != 12497500.5) { wrong(); } }"""
        for flags in [["--compile-threshold=2", NO_LOOPS], ["--osr-threshold=10"]]:
            for threshold, tier in [(2000, "gcc"), (20000, "quick")]:
                with self.subTest(flags=flags, threshold=threshold):
                    exits = events_of(source, "deopt", "--sync", f"--gcc-threshold={threshold}",
                                      *flags)
                    self.assertEqual([exit["tier"] for exit in exits], [tier])


class CallsOfSeveralClosures(unittest.TestCase):
    """Without splitting, a site inlines bodies that the closure at hand never enters."""

    def check(self, source):
        expected = run("--jit=off", "-", stdin=source)
        result = run("--jit=quick", "--no-split", "--compile-threshold=50", "-", stdin=source,
                     env={"TRIFLE_VERIFY": "1"})
        self.assertEqual((result.returncode, result.stderr, result.stdout),
                         (0, "", expected.stdout))

    def test_two_closures_meet_before_a_site_that_knows_a_third(self):
        bodies = ["n", "n + 1", "n * a + b"]
        # The order of their addresses must not matter.
        for order in itertools.permutations(range(3)):
            choices = "".join(
                f"if (which == {i}) {{ return function () {{ return {bodies[i]}; }}; }}"
                for i in order)
            with self.subTest(order):
                self.check("function make(which, n) { a = n + 1; b = n + 2;" + choices + """}
                    function call(f) { return f(); }
                    function either(i) {
                      f = null;
                      if (i % 2 == 0) { f = make(0, i); } else { f = make(1, i); }
                      return call(f);
                    }
                    function main() {
                      sum = 0;
                      for (i = 0; i < 3000; i = i + 1) { sum = sum + either(i) + call(make(2, i)); }
                      println(sum);
                    }""")

    def test_a_captured_float_is_not_taken_for_a_box(self):
        # Enough loads make the compiler forget the closure's target, and not yet its last capture.
        for count in range(30, 50):
            loads = " + ".join(f"a[{i}]" for i in range(count))
            with self.subTest(count):
                self.check("""
                    function adder(p, q, r, x) { return function () { return p + q + r + x; }; }
                    function counter(p, q, r) {
                      c = 0;
                      return function (n) { if (n == 1) { p; q; r; } return c = c + 1; };
                    }
                    function call(f) { return f(); }
                    function hot(o, a, i) {
                      f = adder(1, 2, 3, i * 0.5);
                      o.f = f;
                      return """ + loads + """ + call(f);
                    }
                    function main() {
                      o = new(); o.f = o; a = newArray(60, 1); g = counter(1, 2, 3); sum = 0;
                      for (i = 0; i < 300; i = i + 1) { sum = sum + call(g) + hot(o, a, i); }
                      println(sum);
                    }""")


class Studies(unittest.TestCase):
    ORDERS = ROOT / "examples/orders.sl"

    def study(self, command, *arguments):
        result = run(command, "--format=json", *arguments)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return json.loads(result.stdout)

    def test_two_copies_of_a_policy_disagree_nowhere(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in ["a.sl", "b.sl"]:
            (folder / name).write_text((ROOT / "examples/policies/greedy.sl").read_text())
        [program] = self.study("compare", ROOT / "bench/solver.sl", "--runs=1",
                               f"--inline={folder}/a.sl", f"--inline={folder}/b.sl",
                               *if_gcc("--gcc-threshold=10"), "--", "usual", "1")["programs"]
        self.assertEqual(program["disagreements"], [])
        first, second = ([result[key] for key in ["compilations", "calls_left", "deopts"]]
                         for result in program["results"])
        self.assertEqual(first, second)

    def test_explain_describes_a_plain_run(self):
        explained = self.study("explain", self.ORDERS, "--inline=hotspot")["compilations"]
        events = run_with_events("--trace-compilation", "--inline=hotspot", self.ORDERS).events
        self.assertEqual([(found["root"] + " <opt>", found["size"]) for found in explained],
                         [(event["subject"], event["deep_size"]) for event in events
                          if event["event"] == "opt done"])

    def test_sweep_varies_each_threshold(self):
        for name in ["compile-threshold", "osr-threshold", "gcc-threshold"]:
            with self.subTest(name):
                [program] = self.study("sweep", self.ORDERS, "--jit=sim", "--sync",
                                       f"--vary={name}=10,100000000")["programs"]
                first, second = program["results"]
                self.assertNotEqual(first["compile_ms"], second["compile_ms"])
