"""With --sync, the simulator must make the decisions that libgccjit makes, line for line.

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
          "--trace-rewrites", "--profile-calls"]
# The simulator estimates the first two, and its graphs have no instructions that count calls.
MACHINE_FIGURES = re.compile(r"\|(Time|CodeSize|GraalNodes) [^|]*")


def decisions(source, jit, flags, stdin, words=()):
    # A program that reads the clock may act on what it reads.
    source = source.replace(b"nanoTime()", b"0")
    result = harness.run_source(source, f"--jit={jit}", "--log=/dev/stderr", *TRACES, *flags,
                                stdin=stdin, words=words)
    # Machine code recurses deeper before it overflows, so the calls are not compared then.
    log = result.stderr.partition("Resource exhausted: Stack overflow")[0]
    return MACHINE_FIGURES.sub("", log).splitlines(True)


def input_of(program):
    path = program.with_suffix(".in")
    return path.read_bytes() if path.exists() else ""


class FaithfulnessTest(unittest.TestCase):
    def check(self, runs):
        """Each run is a name, a source, flags, an input and perhaps words."""
        def compare(run):
            real, simulated = (decisions(run[1], jit, *run[2:]) for jit in ("gcc", "sim"))
            difference = difflib.unified_diff(real, simulated, "gcc", "sim", n=1)
            return "".join(list(difference)[:20]), any("opt done" in line for line in real)

        with ThreadPoolExecutor(max_workers=2) as pool:
            outcomes = list(pool.map(compare, runs))
        for run, (difference, _) in zip(runs, outcomes):
            with self.subTest(program=run[0], flags=run[2]):
                if difference:
                    self.fail("the traces differ:\n" + difference)
        self.assertTrue(any(has_compiled for _, has_compiled in outcomes))

    def check_programs(self, pattern, flags):
        self.check([(program.name, program.read_bytes(), flags, input_of(program))
                    for program in sorted(harness.ROOT.glob(pattern))])

    def test_cases(self):
        self.check_programs("tests/cases/*/*.sl", harness.EAGER)

    def test_examples(self):
        self.check_programs("examples/*.sl", ["--sync"])

    def test_benchmarks(self):
        self.check([(program.name, program.path("sl").read_bytes(),
                     ["--sync", f"--inline={policy}"], "", program.words(CUT))
                    for program in programs.small() for policy in POLICIES])
