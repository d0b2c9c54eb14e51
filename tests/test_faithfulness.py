"""Counts decide, and the clock never does: every back end makes the same decisions, line for line.

The benchmarks run for a part of one round. With TRIFLE_LONG=1 they run two whole rounds, under
every built-in policy.
"""

import difflib
import os
import re
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

import harness

sys.path.insert(0, str(harness.ROOT / "bench"))
from runner import programs  # noqa: E402

IS_LONG = os.environ.get("TRIFLE_LONG") == "1"
POLICIES = ["default", "none", "truffle", "graal", "hotspot", "v8"] if IS_LONG else ["default"]
CUT = programs.TWO_ROUNDS if IS_LONG else programs.Cut(rounds=1, divisor=20)
TRACES = ["--trace-inlining", "--trace-splitting", "--trace-compilation-details",
          "--trace-rewrites"]
COUNTING = ["--profile-calls"]
# What GCC does, and when, is no decision.
PROMOTION = re.compile(r"\[trifle\] opt (queued|sent|promoted|unqueued) .*\n")
# The simulator estimates the sizes, and its graphs have no instructions that count calls.
MACHINE_FIGURES = re.compile(r"\|(Tier|Time|CodeSize|GraalNodes) [^|]*")

QUICK, SIMULATED, DEFAULT = ["--jit=quick"], ["--jit=sim"], []
# GCC's code arrives whenever it does, or at once.
RACING = harness.if_gcc(["--gcc-threshold=10"])
WAITING = harness.if_gcc(["--sync", "--gcc-threshold=3000"])


def decisions(source, flags, stdin, words=()):
    # A program that reads the clock may act on what it reads.
    source = source.replace(b"nanoTime()", b"0")
    result = harness.run_source(source, "--log=/dev/stderr", *TRACES, *flags, stdin=stdin,
                                words=words)
    # Machine code recurses deeper before it overflows, so the calls are not compared then.
    log = result.stderr.partition("Resource exhausted: Stack overflow")[0]
    return MACHINE_FIGURES.sub("", PROMOTION.sub("", log)).splitlines(True)


def input_of(program):
    path = program.with_suffix(".in")
    return path.read_bytes() if path.exists() else ""


def runs_of(pattern, flags):
    return [(program.name, program.read_bytes(), flags, input_of(program))
            for program in sorted(harness.ROOT.glob(pattern))]


class FaithfulnessTest(unittest.TestCase):
    def check(self, runs, *others):
        """Compares the quick tier with the others.

        A run is a name, a source, flags, an input and perhaps words.
        """
        def compare(run):
            _, source, flags, *rest = run
            expected = decisions(source, QUICK + flags, *rest)
            differences = [
                difflib.unified_diff(expected, decisions(source, other + flags, *rest),
                                     "quick", " ".join(other), n=1) for other in others]
            return ("".join(line for lines in differences for line in list(lines)[:20]),
                    any("opt done" in line for line in expected))

        with ThreadPoolExecutor(max_workers=2) as pool:
            outcomes = list(pool.map(compare, runs))
        for run, (difference, _) in zip(runs, outcomes):
            with self.subTest(program=run[0], flags=run[2]):
                if difference:
                    self.fail("the traces differ:\n" + difference)
        self.assertTrue(any(has_compiled for _, has_compiled in outcomes))

    def test_cases(self):
        self.check(runs_of("tests/cases/*/*.sl", harness.THRESHOLDS + COUNTING), SIMULATED, *RACING)

    def test_examples(self):
        self.check(runs_of("examples/*.sl", COUNTING), SIMULATED, DEFAULT, *WAITING)

    def test_examples_with_no_counters_and_with_more_collections(self):
        self.check(runs_of("examples/*.sl", []), SIMULATED, DEFAULT, ["--max-heap=16M"])

    def test_benchmarks(self):
        self.check([(program.name, program.path("sl").read_bytes(),
                     [f"--inline={policy}", *COUNTING], "", program.words(CUT))
                    for program in programs.small() for policy in POLICIES],
                   SIMULATED, *RACING)

    def test_counting_operations_hides_no_shape_from_the_compiler(self):
        # Only what the condition has shown lets `usable` rely on the field `size`.
        source = b"""
            function sizeOf(o) { return o.size; }
            function make(i) { o = new(); o["key" + i] = 1; o.size = i; return o; }
            function usable(o, wanted) {
              if (!(wanted && o.key20 > 0)) { return 0; }
              return sizeOf(o);
            }
            function main() {
              for (i = 0; i < 12; i = i + 1) { sizeOf(make(i)); }
              o = make(20);
              for (i = 0; i < 5000; i = i + 1) { usable(o, i % 2 == 0); }
              o.size = "large";
            }"""
        self.check([("usable", source, ["--no-split", "--specialization-stats"], "")], SIMULATED)

    def test_a_write_that_an_exit_finishes_teaches_the_same(self):
        # Only that write stores a float. What it teaches shows in the size of the next graph.
        source = """
            function put(items, x) { items[0] = x + 1; }
            function main() {
              for (i = 0; i < 400; i = i + 1) { x = i; if (i == 50) { x = 0.5; } put([0], x); }
            }"""
        flags = ["--compile-threshold=20", "--osr-threshold=1000", "--trace-compilation"]
        quick, simulated = (
            re.findall(r"GraalNodes([^|]*)", harness.run_source(source, *jit, *flags).stderr)
            for jit in [QUICK, SIMULATED])
        self.assertEqual(len(quick), 2)
        self.assertEqual(quick, simulated)

    def test_recursion_that_outgrows_the_first_share_of_the_stack(self):
        # The variables that live across the call make its frames large, in every tier.
        names = [f"v{index}" for index in range(24)]
        source = f"""
            function down(n) {{
              if (n == 0) {{ return 0; }}
              {" ".join(f"{name} = n ^ {index};" for index, name in enumerate(names))}
              return (down(n - 1) + {" + ".join(names)}) & 255;
            }}
            function main() {{ for (i = 0; i < 3; i = i + 1) {{ down(49000); }} }}"""
        self.check([("down", source.encode(), ["--max-depth=50000", *COUNTING], "")],
                   SIMULATED, DEFAULT, *WAITING)
