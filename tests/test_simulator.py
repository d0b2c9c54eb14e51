"""The simulator's clock, its what-if options, its cost files, and trifle calibrate."""

import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import harness
from harness import needs_gcc

DISTANCES = harness.ROOT / "examples" / "distances.sl"
DEFAULT_COSTS = (harness.ROOT / "jit" / "sim" / "default.costs").read_text()
COST_NAMES = [line.split()[0] for line in DEFAULT_COSTS.splitlines()[1:] if line[0] != "#"]

# 5,000 iterations, each with one call; the last meets a float.
SURPRISED = """
function twice(x) { return x + x; }
function main() {
  for (i = 0; i < 5000; i = i + 1) { twice(i); }
  twice(0.5);
  println(nanoTime());
}"""
EARLY = "--compile-threshold=1000"  # Compiles `twice` before the loop has inlined it.

# Makes 200,000 objects of every kind of part, and does something with each.
KEEPING = """
function make(i) {
  o = new();
  o.name = "n" + i;
  o[o.name] = [i * 3, 0.5, toNumber("1")];
  o.count = function () { i = i + 1; return i; };
  return o;
}
function main() {
  kept = [0];
  for (i = 0; i < 200000; i = i + 1) { o = make(i); %s }
  println(length(kept));
}"""

LARGE_BODY = "x = (x * 3 + 1) % 1001; " * 80 + "return x;"
# Four functions that are hot together, and too large to share a batch.
CROWDED = "".join(
    f"function f{n}(x) {{ {LARGE_BODY} }}\n" for n in range(4)
) + "function main() { for (i = 0; i < 40000; i = i + 1) { f0(i); f1(i); f2(i); f3(i); } }"


class SimulatorTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def only(self, **costs):
        """The flag for a model in which all other costs are 0."""
        lines = [f"{name} {costs.get(name.replace('-', '_'), 0)}\n" for name in COST_NAMES]
        return "--costs=" + str(self.write("only.costs", "trifle costs 2\n" + "".join(lines)))

    def events(self, source, *flags):
        program = source if isinstance(source, Path) else self.write("program.sl", source)
        result = harness.run_with_events("--jit=sim", "--sim-summary", *flags, program)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.events

    def accounts(self, source, *flags):
        return {event["account"]: event["milliseconds"] for event in self.events(source, *flags)
                if event["event"] == "virtual time"}


class ClockTest(SimulatorTest):
    def test_a_background_run_repeats_to_the_byte(self):
        flags = ["--jit=sim", "--log-format=json", "--sim-summary", "--trace-compilation-details",
                 "--trace-inlining", "--compilation-stats", DISTANCES]
        first, second = harness.run(*flags), harness.run(*flags, "--max-heap=8M")
        self.assertIn("opt done", first.stderr)
        self.assertEqual((first.stdout, first.stderr), (second.stdout, second.stderr))

    def test_listening_does_not_move_the_clock(self):
        self.assertEqual(
            self.accounts(DISTANCES),
            self.accounts(DISTANCES, "--profile-calls", "--specialization-stats", "--trace-ast"))

    def test_nano_time_reads_the_clock(self):
        result = harness.run_source(SURPRISED, "--jit=sim", EARLY, self.only(deopt=1234))
        self.assertEqual(result.stdout, "1234\n")

    def test_each_interpreted_call_is_charged_once(self):
        result = harness.run_source(SURPRISED, "--jit=sim", self.only(interpreted_call=1),
                                    "--compile-threshold=100000", "--osr-threshold=100000")
        self.assertEqual(result.stdout, "5001\n")

    def test_statements_after_an_early_return_are_not_charged(self):
        source = """function f(x) { if (x < 7) { return 0; } return x / 2; }
            function main() { for (i = 0; i < 10; i = i + 1) { f(i); } println(nanoTime()); }"""
        self.assertEqual(harness.run_source(source, "--jit=sim", self.only(divide=1)).stdout, "3\n")

    def test_allocations_that_inlining_removes_are_not_charged(self):
        flags = [self.only(allocate=1000)]
        self.assertLess(self.accounts(DISTANCES, *flags)["total"], 10)  # Only while warming up.
        self.assertAlmostEqual(self.accounts(DISTANCES, *flags, "--inline=none")["total"], 4000,
                               delta=1)

    def test_the_accounts_add_up_and_the_curve_rises(self):
        events = self.events(DISTANCES, "--compiler-speed=10", "--repeat=4")  # Ends long warm.
        *parts, total = [e["milliseconds"] for e in events if e["event"] == "virtual time"]
        self.assertAlmostEqual(sum(parts), total, delta=0.01)
        curve = [event for event in events if event["event"] == "warm-up"]
        self.assertEqual(curve[-1]["until_milliseconds"], total)
        self.assertLess(curve[0]["compiled_percent"], 50)
        self.assertGreater(curve[-1]["compiled_percent"], 99)
        self.assertGreater(curve[-1]["speed"], 2 * curve[0]["speed"])

    def test_each_tier_has_its_own_account(self):
        flags = ["--sync", self.only(node=1, simple=1, quick_code=1)]
        early, late, never = (self.accounts(SURPRISED, *flags, f"--gcc-threshold={threshold}")
                              for threshold in (1000, 2000, 10000))
        self.assertEqual(early["interpreter"], never["interpreter"])
        self.assertEqual(never["GCC's code"], 0)
        # Of the loop's 4,000 compiled iterations, a quarter, a half or all are in quick code.
        self.assertAlmostEqual(early["quick code"] / never["quick code"], 0.25, delta=0.01)
        self.assertAlmostEqual(late["quick code"] / never["quick code"], 0.5, delta=0.01)
        self.assertTrue(0 < late["GCC's code"] < late["quick code"])

    def test_it_needs_no_worker(self):
        alone = shutil.copy(harness.TRIFLE, self.folder)
        result = subprocess.run([alone, "--jit=sim", "--trace-compilation", DISTANCES],
                                capture_output=True, text=True, check=True)
        self.assertIn("opt done", result.stderr)
        self.assertNotIn("opt fail", result.stderr)

    def test_an_interrupt_stops_a_compiled_loop(self):
        program = self.write("endless.sl", "function main() { while (true) { } }")
        command = [harness.TRIFLE, "--jit=sim", "--trace-compilation", program]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
            self.addCleanup(process.kill)
            self.assertIn(b"opt done", process.stderr.readline())
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(harness.TIMEOUT_SECONDS), -signal.SIGINT)

    def test_the_clock_ends_before_it_overflows(self):
        # Each compilation takes days.
        functions = "".join(f"function f{n}(x) {{ {LARGE_BODY} }} " for n in range(60))
        calls = "".join(f"f{n}(1); " for n in range(60))
        source = functions + f"function main() {{ while (true) {{ {calls} }} }}"
        result = harness.run_source(source, "--jit=sim", "--sync", "--gcc-threshold=1",
                                    *harness.THRESHOLDS, "--inline=none", "--compiler-speed=0.001",
                                    self.only(compile_instruction=10**9))
        self.assertEqual(result.returncode, 1)
        self.assertIn("The virtual clock has passed 100 days", result.stderr)


class ModelTest(SimulatorTest):
    def paid(self, cost, source, *flags):
        """How often the program pays a cost."""
        return round(1000 * self.accounts(source, self.only(**{cost: 1000}), *flags)["total"])

    def test_only_a_branch_with_no_pattern_is_a_surprise(self):
        source = """function f() { return println; }
            function main() {
              x = 1;
              for (i = 0; i < 20000; i = i + 1) {
                x = x * 48271 %% 2147483647;
                if (%s) { f()(""); }
              }
            }"""
        for flags in [[], ["--osr-threshold=100000"]]:
            self.assertLess(self.paid("surprise", source % "i % 2 == 0", *flags), 100)
            self.assertLess(self.paid("surprise", source % "i % 7 < 3", *flags), 100)
            self.assertAlmostEqual(self.paid("surprise", source % "x % 2 == 0", *flags), 10000,
                                   delta=1000)

    def test_a_callee_or_a_loops_end_can_be_one_too(self):
        source = """function a() {} function b() {}
            function main() {
              x = 1;
              for (i = 0; i < 20000; i = i + 1) { x = x * 48271 %% 2147483647; %s }
            }"""
        for step in ["[a, b][N % 2]();", "for (k = N % 2; k < 3; k = k + 1) {}"]:
            self.assertLess(self.paid("surprise", source % step.replace("N", "i")), 100)
            self.assertGreater(self.paid("surprise", source % step.replace("N", "x")), 9000)

    def test_each_side_of_a_condition_is_a_branch_of_its_own(self):
        source = """function main() {
              x = 1;
              for (i = 0; i < 20000; i = i + 1) {
                x = x * 48271 % 2147483647;
                if (x % 2 == 0 || println(true)) { }
              }
            }"""
        for flags in [[], ["--osr-threshold=100000"]]:
            self.assertAlmostEqual(self.paid("surprise", source, *flags), 10000, delta=1000)

    def test_a_right_side_is_charged_only_if_it_runs(self):
        source = """function main() {
              for (i = 0; i < 5000; i = i + 1) { if (i & 7 == 0 && sqrt(i) > 9.0) { } }
            }"""
        compiled = self.paid("divide", source) - self.paid("divide", source.replace("5000", "2600"))
        self.assertEqual(compiled, 2400 / 8)

    def test_a_conditional_move_is_no_surprise_even_behind_an_inlined_predicate(self):
        source = """function isEven(x) { return x & 1 == 0; }
            function main() {
              x = n = 1;
              for (i = 0; i < 50000; i = i + 1) {
                x = x * 48271 % 2147483647;
                if (isEven(x)) { n = x; }
              }
              println(n);
            }"""
        self.assertGreater(self.paid("surprise", source, "--osr-threshold=100000"), 20000)
        self.assertLess(self.paid("surprise", source), 3000)

    def test_a_loop_stalls_only_on_a_chain_between_its_iterations(self):
        source = """function main() {
              x = y = 0.5;
              for (i = 0; i < 100000; i = i + 1) { y = y + 1.0; x = ((%s * 0.5) * 0.5) * 0.5; }
              println(x + y);
            }"""
        chained, free = (self.paid("stall", source % name) / 100000 for name in "xy")
        self.assertAlmostEqual(chained, 7.5, delta=1)  # Three multiplications take nine cycles.
        self.assertLess(free, 2)

    def test_a_surprise_costs_more_while_much_is_live(self):
        source = """function main() {
              kept = newArray(%d, 0);
              x = 1;
              for (i = 0; i < 20000; i = i + 1) {
                x = x * 48271 %% 2147483647;
                if (x %% 2 == 0) { println(kept[0]); }
              }
            }"""
        self.assertEqual(self.paid("far_surprise", source % 50000), 0)
        self.assertGreater(self.paid("far_surprise", source % 1000000), 8000)

    def test_what_follows_a_loop_is_charged_only_if_it_runs(self):
        source = """function f(x) { while (x < 7) { return 0; } return x / 2; }
            function main() { for (i = 0; i < 10; i = i + 1) { f(i); } }"""
        self.assertEqual(self.paid("divide", source), 3)

    def test_code_that_outgrows_the_cache_is_fetched_again(self):
        def fetched(count):
            functions = "".join(f"function f{n}(x) {{ {LARGE_BODY} }}" for n in range(count))
            calls = "".join(f"f{n}(i);" for n in range(count))
            source = f"{functions} function main() {{ for (i = 0; i < 99; i = i + 1) {{{calls}}} }}"
            return self.paid("uncached_node", source) / count
        self.assertGreater(fetched(20), 50 * fetched(2))

    def test_collecting_costs_what_is_kept(self):
        dropped, kept = (self.paid("survivor_byte", KEEPING % step)
                         for step in ["kept[0] = o;", "push(kept, o);"])
        self.assertGreater(kept, 10_000_000)
        self.assertLess(dropped, kept / 100)

    def test_live_data_survives_only_once(self):
        source = """function main() {
              kept = newArray(40000, null);
              for (i = 0; i < 400000; i = i + 1) { kept[%s] = [i, i, i]; }
              println(length(kept));
            }"""
        still, replaced = (self.paid("survivor_byte", source % place)
                           for place in ["(i - 40000 >> 63) & i", "i % 40000"])
        self.assertAlmostEqual(still, 40000 * 64, delta=500_000)
        self.assertGreater(replaced, 4 * still)

    def test_the_real_collector_does_not_move_the_clock(self):
        source = KEEPING % "if (i % 90 == 0) { push(kept, o); }"
        self.assertEqual(self.accounts(source),
                         self.accounts(source, "--max-heap=24M", "--specialization-stats"))

    def test_the_same_decisions_in_another_order_take_the_same_time(self):
        source = """function a(x) { if (x % 3 == 0) { println(""); } }
            function b(x) { if (x % 5 == 0) { println(""); } }
            function main() {
              x = 1;
              for (i = 0; i < 20000; i = i + 1) {
                x = x * 48271 % 2147483647;
                if (x % 2 == 0) { a(x); }
                b(x);
              }
            }"""
        self.assertEqual(self.accounts(source, "--inline=hotspot"),
                         self.accounts(source, "--inline=graal"))

    def test_a_large_array_costs_by_its_size(self):
        source = "function main() { newArray(%d, 0); for (i = 0; i < 2; i = i + 1) {} }"
        small, large = (self.paid("buffer_byte", source % size) for size in (1000, 101000))
        self.assertEqual(large - small, 800000)


class WhatIfTest(SimulatorTest):
    def test_call_cost(self):
        flags = ["--inline=none", self.only()]
        calls = self.accounts(SURPRISED, *flags, "--call-cost=1000")["calls"]
        self.assertEqual(calls, 4.0)  # The loop is compiled after 1,000 of its 5,000 iterations.

    def test_deopt_cost(self):
        accounts = self.accounts(SURPRISED, EARLY, "--deopt-cost=2500000")
        self.assertEqual(accounts["deoptimization"], 2.5)

    def test_compiler_speed(self):
        slow, fast = (self.accounts(SURPRISED, "--sync", "--gcc-threshold=100",
                                    f"--compiler-speed={speed}")["waiting"] for speed in (0.5, 2))
        self.assertGreater(fast, 0)
        self.assertAlmostEqual(slow, 4 * fast, delta=0.01)

    def test_more_threads_warm_up_sooner(self):
        one, four = (self.accounts(CROWDED, "--inline=none", "--gcc-threshold=100",
                                   self.only(quick_code=10, compile_batch=100000000),
                                   f"--compiler-threads={count}") for count in (1, 4))
        self.assertLess(four["quick code"], 0.8 * one["quick code"])

    def test_queue_order(self):
        # Both wait for GCC to start, by when only the second is still running.
        source = f"""
            function brief(x) {{ {LARGE_BODY} }}
            function busy(x) {{ {LARGE_BODY} }}
            function main() {{
              for (i = 0; i < 1500; i = i + 1) {{ brief(i); }}
              for (i = 0; i < 60000; i = i + 1) {{ busy(i); }}
            }}"""
        for order, first in ("first-come", "brief"), ("hottest-first", "busy"):
            events = self.events(source, f"--queue-order={order}", "--trace-compilation",
                                 "--gcc-threshold=100", "--inline=none", "--osr-threshold=1000000",
                                 self.only(quick_code=10))
            promoted = [event["function"] for event in events if event["event"] == "opt promoted"]
            self.assertEqual(promoted[0], first, order)

    def test_wrong_values_are_refused(self):
        for flag in ["--compiler-speed=0", "--compiler-threads=65", "--call-cost=-1",
                     "--call-cost=1e3", "--deopt-cost=0.0001", "--call-cost=100001"]:
            result = harness.run("--jit=sim", flag, DISTANCES)
            self.assertEqual(result.returncode, 2, flag)
            self.assertIn(flag.split("=")[0] + " takes", result.stderr)


class CostFileTest(SimulatorTest):
    def test_files_as_people_save_them(self):
        expected = self.accounts(SURPRISED, EARLY, "--deopt-cost=7000")
        clean = "trifle costs 1\n\ndeopt 7000 # slow\n"
        for text in [clean, "\ufeff" + clean.replace("\n", "\r\n"), clean.replace("\n", "\r"),
                     "# mine\n trifle\tcosts 1\ndeopt\t7000."]:
            costs = self.write("my.costs", text)
            self.assertEqual(self.accounts(SURPRISED, EARLY, f"--costs={costs}"), expected)

    def test_a_file_of_version_1_keeps_its_costs_and_gets_the_newer_ones(self):
        old = (harness.ROOT / "tests/released/default.costs").read_text().splitlines()[2:]
        given = dict(line.split()[:2] for line in old)
        defaults = dict(line.split()[:2] for line in DEFAULT_COSTS.splitlines()[2:])
        self.assertLess(given.keys(), defaults.keys())
        parts = {part: given[whole] for part, whole in [
            ("multiply", "simple"), ("store", "memory"), ("branch", "check"),
            ("helper", "runtime"), ("lookup", "runtime"), ("concatenate", "runtime")]}
        lines = [f"{name} {cost}\n" for name, cost in {**defaults, **parts, **given}.items()]
        same = self.write("same.costs", "trifle costs 2\n" + "".join(lines))
        released = harness.ROOT / "tests/released/default.costs"
        self.assertEqual(self.accounts(KEEPING % "push(kept, o);", f"--costs={released}"),
                         self.accounts(KEEPING % "push(kept, o);", f"--costs={same}"))

    def test_a_file_that_lacks_the_newer_costs_keeps_its_own(self):
        older = harness.ROOT / "tests/version-2.costs"
        given, defaults = (dict(line.split()[:2] for line in text.splitlines()[2:])
                           for text in (older.read_text(), DEFAULT_COSTS))
        self.assertLess(given.keys(), defaults.keys())
        lines = [f"{name} {cost}\n" for name, cost in {**defaults, **given}.items()]
        same = self.write("same.costs", "trifle costs 2\n" + "".join(lines))
        self.assertEqual(self.accounts(DISTANCES, f"--costs={older}"),
                         self.accounts(DISTANCES, f"--costs={same}"))
        self.assertNotEqual(self.accounts(DISTANCES, f"--costs={older}"), self.accounts(DISTANCES))

    def test_mistakes_are_named(self):
        for text, message in [
            ("", "starts with 'trifle costs 2'"),
            ("call 1", ":1: a cost model starts with"),
            ("trifle costs 3", "this is version 3"),
            ("trifle costs 1\ncal 1", ":2: unknown cost 'cal'; did you mean 'call'?"),
            ("trifle costs 1\ncall 1\ncall 2", ":3: 'call' is given twice"),
            ("trifle costs 1\ncall 1,5", "'call' takes one number"),
            ("trifle costs 1\ncall 1 ns", "'call' takes one number"),
            ("trifle costs 1\ncall 100001", "from 0 to 100000"),
            ("trifle costs 1".encode("utf-16"), "save it as UTF-8"),
        ]:
            for command in [], ["compare"], ["tune"]:
                costs = self.write("my.costs", text)
                result = harness.run(*command, "--jit=sim", f"--costs={costs}", DISTANCES)
                self.assertEqual(result.returncode, 2, (text, command))
                self.assertEqual(result.stderr.count(message), 1, result.stderr)


@needs_gcc
class CalibrateTest(SimulatorTest):
    def test_it_writes_a_model_that_the_simulator_reads(self):
        costs = self.folder / "my.costs"
        result = harness.run("calibrate", self.write("short.sl", SURPRISED), "-o", costs)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("median error", result.stdout)
        names = [line.split()[0] for line in costs.read_text().splitlines()[2:]]
        self.assertEqual(names, COST_NAMES)
        self.assertGreater(self.accounts(SURPRISED, f"--costs={costs}")["total"], 0)

    def test_a_failure_keeps_the_old_file(self):
        costs = self.write("my.costs", "old")
        for source, message in [("function main() {}", "GCC compiled nothing"),
                                ("function main() { f(); }", "Undefined function: f")]:
            result = harness.run("calibrate", self.write("bad.sl", source), "-o", costs)
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stderr)
            self.assertEqual(costs.read_text(), "old")

    def test_it_needs_an_output(self):
        self.assertEqual(harness.run("calibrate").returncode, 2)
