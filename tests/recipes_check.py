#!/usr/bin/env python3
"""The long check of the recipes in docs/extending.md and of the solutions to the guide's exercises:
puts their code into a copy of the source, and builds that."""

import re
import subprocess
import tempfile
import unittest

from harness import ROOT, TIMEOUT_SECONDS
from test_guide import copy_with_solutions

# For each block of C on the page: its file, and a pattern that it follows there. None makes a file.
PLACES = [
    ("interp/builtins/builtins.h", r"#define BUILTINS\(X\).*\n"),
    ("interp/builtins/math.c", r"\Z"),
    ("interp/tree/node_kinds.h", r"#define OPERATOR_KINDS\(X\).*\n"),
    ("interp/syntax/lexer.h", r"#define BINARY_OPERATORS\(X\).*\n"),
    ("interp/values/operations.c", r"\nValue binary_operation\((.*\n)+?  switch .*\n"),
    ("profile/splitting.c", r"(?=static bool is_worth_splitting)"),
    ("profile/splitting.c", r"static bool is_worth_splitting\(.*\n"),
    ("profile/policies/shallow.c", None),
    ("profile/listeners/listeners.h", r"#define TRACES\(X\).*\n"),
    ("profile/listeners/guards.c", None),
]

PROGRAM = """\
function pick(flag, a, b) { if (flag) { return a; } return b; }
function inner(x) { return (x <? 3) + hypot(3, 4); }
function outer(x) { return inner(x) + pick(true, 1, 2) + pick(false, 1, 2); }
function main() {
  sum = 0;
  for (i = 0; i < 100; i = i + 1) { sum = sum + outer(i); }
  println(sum);
}
"""


def insert(path, pattern, code):
    text = path.read_text() if pattern else ""
    place = re.search(pattern or "", text)
    assert place, f"{path} has no {pattern}"
    path.write_text(text[:place.end()] + code + text[place.end():])


class RecipesCheck(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.copy = copy_with_solutions(cls.enterClassContext(tempfile.TemporaryDirectory()))
        page = (ROOT / "docs/extending.md").read_text()
        blocks = re.findall(r"(?s)```c\n(.*?)```", page)
        for (name, pattern), code in zip(PLACES, blocks, strict=True):
            assert name in page, f"the page does not name {name}"
            insert(cls.copy / name, pattern, code)
        insert(cls.copy / "profile/policies/policy.h", r"#define POLICIES\(X\)", " X(shallow)")
        (cls.copy / "program.sl").write_text(PROGRAM)
        for step in ["-G Ninja -B build -DTRIFLE_STRICT=ON -DBUILD_TESTING=OFF",
                     "--build build --target trifle"]:
            subprocess.run(["cmake", *step.split()], cwd=cls.copy, check=True)

    def run_program(self, program, output, *flags):
        result = subprocess.run(
            ["build/trifle", program, "--jit=quick", "--log-format=compact", *flags],
            cwd=self.copy, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
        self.assertEqual((result.returncode, result.stdout), (0, output), result.stderr)
        return result.stderr

    def trace(self, *flags):
        return self.run_program("program.sl", "1094.0\n", "--compile-threshold=10", *flags)

    def exercise(self, name, output, flags):
        """The trace under these flags, once the output has proved right in the other tiers."""
        program = f"docs/exercises/{name}.sl"
        for tier in ["--jit=off", "--compile-threshold=2"]:
            self.run_program(program, output, tier)
        return self.run_program(program, output, *flags.split())

    def test_the_builtin_and_the_operator_work_in_each_tier(self):
        self.assertIn("Minimum(generic)", self.trace("--trace-rewrites"))
        self.trace("--jit=off")
        self.trace("--jit=sim")

    def test_the_splitting_rule(self):
        self.assertEqual(len(re.findall("pick <split", self.trace("--trace-splitting"))), 2)

    def test_the_policy(self):
        self.assertIn("too deep", self.trace("--inline=shallow:max-depth=0", "--trace-inlining"))
        self.assertNotIn("too deep", self.trace("--inline=shallow", "--trace-inlining"))

    def test_the_listener(self):
        self.assertRegex(self.trace("--trace-guards"), r"guards +outer: Count \d+")

    def test_a_string_is_repeated(self):
        trace = self.exercise("1-repeat", "ababab\n\n6\n", "--trace-rewrites")
        self.assertIn("Multiply(generic)", trace)

    def test_the_new_operator_speculates(self):
        trace = self.exercise("2-bit-clear", "4000\n8\ntrue\ntrue\n",
                              "--compile-threshold=100 --trace-deopt")
        self.assertRegex(trace, r"(?s)assumed +BitClear\(int\).*became +BitClear\(int, big\)")

    def test_big_integers_split(self):
        trace = self.exercise("3-split-big", "200\n61\n", "--trace-splitting")
        self.assertEqual(trace.count("add <split"), 2)

    def test_only_leaves_are_inlined(self):
        trace = self.exercise("4-leaves", "3998665667000\n",
                              "--inline=leaves --compile-threshold=100 --trace-inlining")
        self.assertRegex(trace, r"inlining +both.*\n.*square .*a leaf.*\n.*cube .*calls others")

    def test_the_difference_is_folded(self):
        trace = self.exercise("5-fold", "2000\n",
                              "--compile-threshold=100 --dump=graph --trace-only=one")
        self.assertIn("return 2 ", trace)
        self.assertEqual(trace.count("guard "), 1)


if __name__ == "__main__":
    unittest.main()
